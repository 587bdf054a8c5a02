<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="32" tileheight="32" tilecount="6" columns="6">
 <image source="tiles.png" width="192" height="32"/>
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="32" height="32"/></objectgroup></tile>
 <tile id="1"><objectgroup><object id="1" x="0" y="0" width="32" height="32"/></objectgroup></tile>
 <tile id="2"><objectgroup><object id="1" x="0" y="0"><polygon points="0,32 32,0 32,32"/></object></objectgroup></tile>
 <tile id="3"><objectgroup><object id="1" x="0" y="0"><polygon points="0,32 32,16 32,32"/></object></objectgroup></tile>
 <tile id="4"><objectgroup><object id="1" x="0" y="0"><polygon points="0,16 32,0 32,32 0,32"/></object></objectgroup></tile>
 <tile id="5">
  <objectgroup>
   <object id="1" name="ledge" x="0" y="0" width="32" height="6">
    <properties><property name="one_way" type="bool" value="true"/></properties>
   </object>
  </objectgroup>
 </tile>
</tileset>
