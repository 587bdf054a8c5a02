<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="24" columns="8" objectalignment="bottom">
 <image source="tiles.png" width="128" height="48"/>
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,16 0,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4" type="brick">
  <properties>
   <property name="becomes" type="int" value="0"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5" type="prize">
  <properties>
   <property name="becomes" type="int" value="7"/>
   <property name="coins" type="int" value="1"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="7" type="ice">
  <properties>
   <property name="friction" type="float" value="0.02"/>
   <property name="material_id" type="int" value="1"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="8" type="belt">
  <properties>
   <property name="solid" type="bool" value="true"/>
   <property name="surface_speed" type="float" value="-20"/>
  </properties>
  <animation>
   <frame tileid="8" duration="100"/>
   <frame tileid="9" duration="100"/>
   <frame tileid="10" duration="100"/>
   <frame tileid="11" duration="100"/>
  </animation>
 </tile>
 <tile id="12" type="spikes">
  <properties>
   <property name="hit_interval" type="float" value="1"/>
   <property name="role" value="hit"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="9" width="14" height="7"/>
  </objectgroup>
 </tile>
 <tile id="13" type="ledge">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="16" height="4"/>
  </objectgroup>
 </tile>
 <tile id="14" type="crate">
  <properties>
   <property name="body_type" value="dynamic"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="15" type="plank">
  <properties>
   <property name="body_type" value="dynamic"/>
   <property name="damping" type="float" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="16" height="4"/>
  </objectgroup>
 </tile>
 <tile id="16" type="coin">
  <animation>
   <frame tileid="16" duration="120"/>
   <frame tileid="17" duration="120"/>
   <frame tileid="18" duration="120"/>
   <frame tileid="19" duration="120"/>
  </animation>
 </tile>
 <tile id="21" type="crawler">
  <properties>
   <property name="body_type" value="kinematic"/>
   <property name="hit_interval" type="float" value="1"/>
   <property name="mover_snap_distance" type="float" value="2"/>
   <property name="role" value="solid, hit"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="9" width="12" height="7"/>
  </objectgroup>
 </tile>
 <tile id="22" type="safe">
  <properties>
   <property name="body_type" value="dynamic"/>
   <property name="mass" type="float" value="2000"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
</tileset>
