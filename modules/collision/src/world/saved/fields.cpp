#include "world/saved/fields.hpp"

#include "model/tolerances.hpp"

namespace carom::detail::saved {
namespace {

// These are wide enough for all that calls and steps can bring about, and keep out numbers that would overflow.

/// A body's pivot may lie as far from its origin as its hitbox reaches.
constexpr Interval anyPlace = within(8.0 * limits::coordinate);
constexpr Interval anyAngle = within(2 * degrees(limits::angle).asPreciseRadians());
constexpr Interval anySpeed = within(2.0 * limits::speed);
constexpr Interval anyDirection = within(1.01);
constexpr Interval anyImpulse = within(1e32);
constexpr Interval anyTime = upTo(1e15);
constexpr Interval anyLimit = within(infinity);
constexpr std::uint64_t lastStepNumber = std::uint64_t{1} << 62U;

void optionalFields(Archive& io, const char* label, bool isSet, float& value, Interval range) {
    if (isSet)
        io.real(label, value, range);
}

void motionFields(Archive& io, Body& body, Details& details) {
    io.point("position of its pivot", body.center, anyPlace);
    io.real({"angle", "radians"}, body.angle, anyAngle);
    io.vector("velocity", body.velocity, anySpeed);
    io.real({"spin", "radians/s"}, body.spin, within(2 * degrees(limits::spin).asPreciseRadians()));
    io.optional("given pivot", details.pivot,
                [&](Vec2& pivot) { io.vector("given pivot", pivot, within(limits::coordinate)); });
    io.vector("pivot", body.localCenter, anyPlace);
    io.vector("force", details.force, anyImpulse);
    io.real("torque", details.torque);
}

void matterFields(Archive& io, Body& body, Details& details) {
    expectFields<MassProperties, 3>();
    io.real("radius", body.extraRadius, upTo(limits::coordinate));
    io.real("given mass", details.givenMass, upTo(limits::largestMass));
    io.real("mass", details.mass.mass, upTo(limits::largestMass));
    io.vector("centre of mass", details.mass.center, anyPlace);
    io.real("inertia", details.mass.inertia, upTo());
    io.real("friction", body.friction, upTo(limits::friction));
    io.real("restitution", body.restitution, upTo(1));
    io.real("damping", body.damping, upTo());
    io.real("gravity scale", body.gravityScale, within(limits::gravityScale));
    io.flag("fixed rotation", details.fixedRotation);
    io.choice("locked axes", details.lockedAxes, Axes::Both);
    body.hasAngularDamping = io.bit({"angular damping", "set"}, body.hasAngularDamping);
    optionalFields(io, "angular damping", body.hasAngularDamping, details.angularDamping, upTo());
    body.hasTopSpeed = io.bit({"top speed", "set"}, body.hasTopSpeed);
    optionalFields(io, "top speed", body.hasTopSpeed, details.topSpeed, upTo(limits::speed));
}

void ruleFields(Archive& io, Body& body, Details& details) {
    expectFields<HitRules, 3>();
    io.choice("reports", body.report, Report::Contacts | Report::Overlaps);
    io.flag("piercing", details.hitRules.pierce);
    io.real("hit interval", details.hitRules.interval, upTo());
    io.handle("owner", details.hitRules.owner);
    io.choice("collision group", details.group, CollisionGroup{none});
    body.filtersContacts = io.bit("filters contacts", body.filtersContacts);
    body.wantsImpacts = io.bit({"impact speed", "set"}, body.wantsImpacts);
    optionalFields(io, "impact speed", body.wantsImpacts, details.impactSpeed, upTo(limits::speed));
    body.dropping = io.bit("dropping", body.dropping);
}

void playbackFields(Archive& io, Body& body, Playback& playback) {
    expectFields<Playback, 5>();
    io.place("clip", playback.clip);
    io.whole("frame", playback.frame);
    body.playing = io.bit("playing", body.playing);
    io.whole("passes through its clip", playback.passes);
    io.flag("playing backwards", playback.backwards);
    io.real("seconds on its frame", playback.seconds);
}

void optionFields(Archive& io, Joint& joint) {
    expectFields<JointRange, 2>();
    expectFields<JointSpring, 2>();
    io.real("length", joint.length);
    io.flag({"limits", "set"}, joint.limited);
    io.real("lower limit", joint.limits.min, anyLimit);
    io.real("upper limit", joint.limits.max, anyLimit);
    io.flag({"motor", "set"}, joint.motorized);
    io.real("motor's speed", joint.motorSpeed);
    io.real("motor's force", joint.motorForce, upTo(infinity));
    io.flag({"spring", "set"}, joint.sprung);
    io.real("spring's frequency", joint.spring.hertz);
    io.real("spring's damping", joint.spring.damping);
    io.real("breaking force", joint.breakForce, upTo(infinity));
    io.real("breaking torque", joint.breakTorque, upTo(infinity));
}

} // namespace

void worldFields(Archive& io, SavedWorld& world) {
    expectFields<WorldSettings, 10>(); // Five change only cost, and stay with the world that loads.
    expectFields<State, 35>();         // capture() and rebuild() must each deal with every one.
    WorldSettings& settings = world.settings;
    io.vector("gravity", settings.gravity, within(limits::acceleration));
    io.optional("walls", settings.walls, [&](Walls& walls) {
        io.vector("corner of the walls", walls.inside.min, within(limits::coordinate));
        io.vector("corner of the walls", walls.inside.max, within(limits::coordinate));
        io.real("walls' friction", walls.friction, upTo(limits::friction));
        io.real("walls' restitution", walls.restitution, upTo(1));
    });
    io.handle("body of the walls", world.wallsBody);
    io.flag("sleep", settings.sleep);
    io.real("hit window", settings.hitWindow, upTo(limits::coordinate));
    io.integer("substeps", settings.substeps);
    io.real({"time", "seconds"}, world.clock, anyTime);
    io.whole("steps", world.steps, lastStepNumber);
    io.real({"last step", "seconds"}, world.lastStep, {tolerance::shortestStep, limits::stepSeconds});
}

void fields(Archive& io, SavedForm& form) {
    io.whole("hitbox", form.hitbox);
    io.transform("scale and origin", form.map);
    io.list(
        "part edits", form.edits, [&](PartEdit& edit) { fields(io, edit); }, limits::hitboxNodes);
    io.list("changed tiles", form.tiles, [&](ChangedTile& changed) {
        io.whole("cell", changed.cell);
        io.whole("tile", changed.tile);
    });
}

void fields(Archive& io, PartEdit& edit) {
    expectFields<PartEdit, 7>();
    io.part("part", edit.part);
    io.flag("enabled", edit.enabled);
    io.pose("pose", edit.pose);
    io.layers("layer", edit.layer);
    io.layers("mask", edit.mask);
    materialFields(io, edit.material);
    forceFieldFields(io, edit.field);
}

void fields(Archive& io, SavedPartPose& posed) {
    expectFields<PartPose, 2>();
    io.part("part", posed.part);
    io.pose("pose", posed.pose.now);
    io.pose("earlier pose", posed.pose.from);
    io.whole("step of its last pose", posed.step, lastStepNumber);
}

void bodyFields(Archive& io, SavedBody& saved) {
    // With bookkeepingFields() and cacheFields(), this covers all but what rebuild() works out.
    expectFields<Body, 41>();
    expectFields<Details, 27>();
    Body& body = saved.body;
    Details& details = saved.details;
    io.name(details.name);
    io.whole("user data", details.userData);
    io.choice("type", body.type, BodyType::Dynamic);
    body.disabled = io.bit("switched off", body.disabled);
    matterFields(io, body, details);
    ruleFields(io, body, details);
    playbackFields(io, body, details.playback);
    motionFields(io, body, details);
}

void bookkeepingFields(Archive& io, SavedBody& saved) {
    Body& body = saved.body;
    Details& details = saved.details;
    io.choice("progress of moveTo", body.drive, Drive::Arrived);
    if (body.drive != Drive::None) {
        expectFields<DriveEnd, 2>();
        io.point("place before moveTo", saved.driveEnd.origin, anyPlace);
        io.real("angle before moveTo", saved.driveEnd.angle, anyAngle);
    }
    io.real("start of its swing", details.rearmed, anyTime);
    io.flag("a part was re-armed", details.partRearmed);
    io.flag("has struck in this swing", details.spent);
    body.forced = io.bit("has a force", body.forced);
    io.choice("change since the last step", body.change, Change::Created);
    io.real("seconds at rest", body.idleSeconds, upTo());
    io.indices("joints", saved.joints);
    io.flag("a clash stopped a swing", details.stopped);
    io.whole("step in which its frame strikes", details.frameStep, lastStepNumber);
    io.optional("posed", saved.posing, [&](SavedPosing& posing) {
        expectFields<Posing, 2>();
        expectFields<PartPoses, 3>();
        io.whole("step of its last pose", posing.step, lastStepNumber);
        io.list("posed parts", posing.parts, [&](SavedPartPose& posed) { fields(io, posed); });
    });
}

void fields(Archive& io, SavedJoint& saved) {
    expectFields<Joint, 21>(); // `change` is only for other backends, which start afresh.
    expectFields<JointDetails, 7>();
    Joint& joint = saved.joint;
    io.whole("generation", saved.details.generation);
    io.place("body b", joint.b);
    if (!joint.exists())
        return;
    io.place("body a", joint.a);
    io.name(saved.details.name);
    io.whole("user data", saved.details.userData);
    io.choice("type", joint.type, JointType::Drag);
    io.flag("its bodies collide", saved.details.collide);
    io.vector("anchor a", joint.anchorA, anyPlace);
    io.vector("anchor b", joint.anchorB, anyPlace);
    io.vector("axis", joint.axis, anyDirection);
    io.real("reference angle", joint.reference, within(4 * anyAngle.most));
    io.flag("body a was mirrored", saved.details.mirrored[0]);
    io.flag("body b was mirrored", saved.details.mirrored[1]);
    optionFields(io, joint);
    io.vector("force", joint.force);
    io.real("torque", joint.torque);
}

void fields(Archive& io, IdPair& pair) {
    io.whole("first body", pair.a);
    io.whole("second body", pair.b);
}

void fields(Archive& io, TouchRecord& touch) {
    expectFields<TouchRecord, 12>(); // `stamp` changes only cost.
    io.handle("first body", touch.a);
    io.handle("second body", touch.b);
    io.choice("kind", touch.kind, TouchKind::Overlap);
    io.part("first part", touch.partA);
    io.part("second part", touch.partB);
    io.vector("point", touch.point);
    io.vector("normal", touch.normal);
    io.whole("first material", touch.materialA);
    io.whole("second material", touch.materialB);
    io.cell("first cell", touch.cellA);
    io.cell("second cell", touch.cellB);
}

void fields(Archive& io, SavedStrike& strike) {
    expectFields<StrikeLog::Entry, 2>();
    expectFields<StrikeLog::Key, 3>();
    io.handle("attacker", strike.key.attacker);
    io.handle("target", strike.key.target);
    io.part("weapon", strike.key.weapon);
    io.real("time", strike.when, anyTime);
}

void fields(Archive& io, Character& character) {
    expectFields<Character, 5>();
    static_assert(std::tuple_size_v<decltype(character.underfoot)> == 6, "a saved world has this many");
    io.handle("body", character.body);
    io.handle("floor", character.floor);
    for (BodyId& body : character.underfoot)
        io.handle("body underfoot", body);
    io.vector("move already made", character.unseenMove, anyPlace);
    io.real("seconds left", character.secondsLeft);
}

void fields(Archive& io, SavedPose& pose) {
    expectFields<EarlierPose, 3>();
    io.whole("body", pose.body);
    io.whole("form", pose.form);
    io.whole("frame", pose.frame);
}

void fields(Archive& io, SavedPassedFrame& passed) {
    expectFields<PassedFrame, 5>();
    fields(io, passed.shown);
    io.optional("earlier pose", passed.earlier, [&](SavedPose& earlier) { fields(io, earlier); });
    io.flag("ends the swing", passed.endsSwing);
}

void fields(Archive& io, Teleport& teleport) {
    expectFields<Teleport, 3>();
    io.handle("body", teleport.body);
    io.point("earlier position", teleport.origin, anyPlace);
    io.real("earlier angle", teleport.angle, anyAngle);
}

void fields(Archive& io, Rect& region) {
    io.vector("corner", region.min, anyLimit);
    io.vector("corner", region.max, anyLimit);
}

void cacheFields(Archive& io, SavedBody& saved) {
    io.choice("support", saved.body.support, Support::Piled);
    saved.body.inField = io.bit("in a field", saved.body.inField);
    io.vector("acceleration by fields", saved.details.fieldAcceleration, anyImpulse);
    io.real("spin rate by fields", saved.details.fieldSpinRate, anyImpulse);
}

void cacheFields(Archive& io, SavedJoint& saved) {
    expectFields<JointForces, 3>();
    JointForces& carried = saved.joint.carried;
    for (float& force : carried.forces)
        io.real("carried force", force);
    io.choice("state of its slide", carried.slide, DriveSegment::AtMax);
    io.choice("state of its spin", carried.spin, DriveSegment::AtMax);
}

void cacheFields(Archive& io, BodyPair& pair) {
    expectFields<BodyPair, 15>(); // `contacts` follows from where the pair is listed, and `reported` changes only cost.
    fields(io, pair.bodies);
    io.real("clearance", pair.clearance, anyLimit);
    io.real("margin", pair.margin, upTo());
    io.real("substep", pair.substep, upTo(limits::stepSeconds));
    io.flag("grounded", pair.grounded);
    io.flag("posed", pair.posed);
    io.vector("pivot", pair.pivot, anyPlace);
    io.vector("offset", pair.offset, anyPlace);
    io.vector("first rotation", pair.rotationA, anyDirection);
    io.vector("second rotation", pair.rotationB, anyDirection);
    io.vector("drift", pair.drift, anyPlace);
    io.real("first turn", pair.turnedA, anyDirection);
    io.real("second turn", pair.turnedB, anyDirection);
}

void cacheFields(Archive& io, LeafContact& contact) {
    expectFields<LeafContact, 12>();
    expectFields<ContactPoint, 3>();
    expectFields<ContactMaterial, 6>();
    io.whole("first leaf", contact.leafA);
    io.whole("second leaf", contact.leafB);
    io.part("first part", contact.partA);
    io.part("second part", contact.partB);
    io.vector("normal", contact.normal, anyDirection);
    io.whole("points", contact.count, contact.points.size());
    for (ContactPoint& point : contact.points) {
        io.vector("anchor", point.anchor, anyPlace);
        io.real("gap", point.gap, anyPlace);
        io.real("impulse", point.impulse, anyImpulse);
    }
    for (float& speed : contact.posedSpeeds)
        io.real("speed by posing", speed);
    io.real("sliding impulse", contact.slideImpulse, anyImpulse);
    io.real("rolling impulse", contact.rollingImpulse, anyImpulse);
    io.real("total impulse", contact.total, anyImpulse);
    io.real("friction", contact.material.friction, upTo(2.0 * limits::friction));
    io.real("restitution", contact.material.restitution, upTo(limits::restitution));
    io.real("belt speed", contact.material.beltSpeed);
    io.real("rolling lever", contact.material.rollingLever, upTo());
    io.whole("first material", contact.material.idA);
    io.whole("second material", contact.material.idB);
}

std::uint64_t cacheLayout() {
    const Part::Data part;
    SavedBody body;
    SavedJoint joint;
    BodyPair pair{};
    LeafContact contact{.partA = &part, .partB = &part};
    Listing listing;
    cacheFields(listing, body);
    cacheFields(listing, joint);
    cacheFields(listing, pair);
    cacheFields(listing, contact);
    return listing.layout();
}

} // namespace carom::detail::saved
