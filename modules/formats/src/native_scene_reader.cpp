// Reads Carom's own scene files.
#include "name_index.hpp"
#include "native_reader.hpp"
#include "readers.hpp"

#include <carom/collision/mover.hpp>

namespace carom::formats {
namespace {

/// Gives one shared Hitbox to all the bodies that name the same file or spell out the same node.
class SharedHitboxes {
public:
    Hitbox read(const Value& value) {
        const auto [known, isNew] = m_hitboxes.try_emplace(value.fingerprint());
        if (isNew)
            known->second =
                value.is(Kind::Text) ? readAnyHitbox(value.loader().follow(value)) : readNode(Fields(value));
        return known->second;
    }

private:
    std::unordered_map<std::string, Hitbox> m_hitboxes;
};

void readMotion(Fields& fields, BodyDef& body) {
    body.position = fields["position"].pair({});
    body.angle = readAngle(fields["angle"], fields["angle_radians"]);
    body.scale = fields["scale"].pair(body.scale);
    body.origin = fields["origin"].pair({});
    body.velocity = fields["velocity"].pair({});
    body.spin = readAngle(fields["spin"], fields["spin_radians"]);
}

void readDynamics(Fields& fields, BodyDef& body) {
    body.mass = fields.numberIfGiven("mass");
    body.friction = fields["friction"].number(body.friction);
    body.restitution = fields["restitution"].number(body.restitution);
    body.damping = fields["damping"].number(body.damping);
    body.gravityScale = fields["gravity_scale"].number(body.gravityScale);
    body.fixedRotation = fields["fixed_rotation"].boolean(body.fixedRotation);
    body.angularDamping = fields.numberIfGiven("angular_damping");
    if (const Value axes = fields["locked_axes"])
        body.lockedAxes = readFlags(axes, axisWords);
    body.topSpeed = fields.numberIfGiven("top_speed");
    if (const Value pivot = fields["pivot"])
        body.pivot = pivot.pair();
}

void readFilters(Fields& fields, BodyDef& body) {
    body.enabled = fields["enabled"].boolean(body.enabled);
    if (const Value group = fields["collision_group"])
        body.collisionGroup = static_cast<CollisionGroup>(group.integer(0, std::numeric_limits<std::uint32_t>::max()));
    body.filtersContacts = fields["filters_contacts"].boolean(body.filtersContacts);
}

std::uint64_t readUserData(const Value& value) {
    const std::optional<std::uint64_t> number = value ? parseNumber<std::uint64_t>(value.raw()) : 0;
    if (!number)
        value.mustBe("a whole number of up to 64 bits");
    return *number;
}

MoverSettings readMoverSettings(Fields fields) {
    MoverSettings mover;
    mover.up = fields["up"].pair(mover.up);
    if (const Value slope = fields["max_slope"])
        mover.maxSlope = readAngle(slope, fields["max_slope_radians"]);
    for (const auto& [key, member] : moverNumbers)
        mover.*member = fields[key].number(mover.*member);
    mover.pushes = fields["pushes"].boolean(mover.pushes);
    mover.strength = fields.numberIfGiven("strength");
    fields.warnOfUnread();
    return fields.object().blame([&] { return Mover(mover).settings(); });
}

void readGameplay(Fields& fields, BodyDef& body) {
    if (const Value report = fields["report"])
        body.report = readFlags(report, reportWords);
    body.hitRules.pierce = fields["pierce"].boolean(body.hitRules.pierce);
    body.hitRules.interval = fields["hit_interval"].number(body.hitRules.interval);
    body.clip = fields["clip"].text();
    if (const Value frame = fields["frame"])
        body.frame = static_cast<std::size_t>(frame.count());
    body.impactSpeed = fields.numberIfGiven("impact_speed");
    body.userData = readUserData(fields["user_data"]);
    if (const Value mover = fields["mover"])
        body.mover = readMoverSettings(Fields(mover));
}

BodyDef readBody(Fields fields, SharedHitboxes& hitboxes) {
    BodyDef body{.name = fields["name"].text(), .hitbox = hitboxes.read(fields.at("hitbox"))};
    if (const Value type = fields["type"])
        body.type = readKeyword(type, bodyTypeWords);
    readMotion(fields, body);
    readDynamics(fields, body);
    readFilters(fields, body);
    readGameplay(fields, body);
    fields.warnOfUnread();
    return body;
}

Walls readWalls(Fields fields) {
    Walls walls(Rect{fields.at("min").pair(), fields.at("max").pair()});
    walls.friction = fields["friction"].number(walls.friction);
    walls.restitution = fields["restitution"].number(walls.restitution);
    fields.warnOfUnread();
    return walls;
}

/// Finds the body that a joint or an ignored pair refers to, by its name or by its place in the list.
class BodyFinder {
public:
    /// The scene's bodies must stay as they are.
    explicit BodyFinder(const SceneDef& scene) : m_scene(scene), m_names(scene.bodies) {}

    [[nodiscard]] std::size_t find(const Value& reference) const {
        if (reference.is(Kind::Number) && !m_scene.bodies.empty())
            return static_cast<std::size_t>(reference.integer(0, std::ssize(m_scene.bodies) - 1));
        if (!reference.is(Kind::Text))
            reference.mustBe("the name of a body");
        const auto [first, count] = m_names.find(reference.raw());
        if (count == 0)
            reference.fail("no body is named " + cited(reference.raw()));
        if (count > 1)
            reference.fail("several bodies are named " + cited(reference.raw()) +
                           R"(; rename one, or give its place in "bodies" as a number from 0)");
        return first;
    }

    /// Nothing for the world, of which the walls are a part.
    [[nodiscard]] std::optional<std::size_t> findOrWorld(const Value& reference) const {
        const bool isWalls = m_scene.walls && reference.raw() == "walls" && m_names.find("walls").count == 0;
        if (!reference || reference.is(Kind::Null) || isWalls)
            return std::nullopt;
        return find(reference);
    }

private:
    const SceneDef& m_scene;
    NameIndex m_names;
};

IgnoredPair readIgnoredPair(const Value& pair, const BodyFinder& bodies) {
    const std::vector<Value> names = pair.members();
    if (!pair.is(Kind::List) || names.size() != 2)
        pair.mustBe(R"(two bodies, as in ["ship", "drone"])");
    return {bodies.find(names.front()), bodies.find(names.back())};
}

/// Both are absent if the list is.
std::array<Value, 2> endsOf(const Value& range) {
    if (!range)
        return {};
    static_cast<void>(range.pair());
    return {range.items().front(), range.items().back()};
}

void readJointLimits(Fields& fields, JointDef& joint) {
    const auto [min, max] = endsOf(fields["limits"]);
    if (!min)
        return;
    if (joint.type == JointType::Hinge) {
        const auto [exactMin, exactMax] = endsOf(fields["limits_radians"]);
        joint.angleLimits = {readAngle(min, exactMin), readAngle(max, exactMax)};
    } else {
        joint.lengthLimits = {min.number(), max.number()};
    }
}

void readJointMotor(Fields fields, JointDef& joint) {
    const float most = fields.at("max").number();
    if (hasAngularMotor(joint.type))
        joint.angularMotor = {readAngle(fields["speed"], fields["speed_radians"]), most};
    else
        joint.linearMotor = {fields["speed"].number(0), most};
    fields.warnOfUnread();
}

JointSpring readJointSpring(Fields fields) {
    const JointSpring spring{fields.at("hertz").number(), fields["damping"].number(0)};
    fields.warnOfUnread();
    return spring;
}

void readJointPose(Fields& fields, JointDef& joint) {
    joint.anchor = fields.at("anchor").pair();
    joint.length = fields.numberIfGiven("length");
    if (const Value anchor = needsSecondAnchor(joint) ? fields.at("anchor_b") : fields["anchor_b"])
        joint.anchorB = anchor.pair();
    joint.axis = (hasAxis(joint.type) ? fields.at("axis") : fields["axis"]).pair(joint.axis);
    joint.angle = readAngle(fields["angle"], fields["angle_radians"]);
    if (const Value target = fields["target"])
        joint.target = target.pair();
}

SceneJoint readJoint(Fields fields, const BodyFinder& bodies) {
    JointDef joint{readKeyword(fields.at("type"), jointWords), fields["name"].text()};
    const std::optional<std::size_t> a = bodies.findOrWorld(fields["a"]);
    const std::size_t b = bodies.find(fields.at("b"));
    readJointLimits(fields, joint);
    if (const Value motor = fields["motor"])
        readJointMotor(Fields(motor), joint);
    if (const Value spring = fields["spring"])
        joint.spring = readJointSpring(Fields(spring));
    for (const auto& [key, member] : jointStrengths)
        joint.*member = fields.numberIfGiven(key);
    joint.collide = fields["collide"].boolean(joint.collide);
    joint.userData = readUserData(fields["user_data"]);
    readJointPose(fields, joint);
    fields.warnOfUnread();
    return {a, b, std::move(joint)};
}

/// `trial` has the scene's bodies.
void readLinks(Fields& fields, SceneDef& scene, World& trial) {
    const Value pairs = fields["ignored_pairs"];
    const Value joints = fields["joints"];
    if (!pairs && !joints)
        return;
    const BodyFinder finder(scene);
    const std::vector<BodyId> ids = trial.bodies();
    for (const Value& item : pairs.items()) {
        const IgnoredPair& pair = scene.ignoredPairs.emplace_back(readIgnoredPair(item, finder));
        item.blame([&] { trial.setPairIgnored(ids[pair.a], ids[pair.b]); });
    }
    for (const Value& item : joints.items()) {
        const SceneJoint& joint = scene.joints.emplace_back(readJoint(Fields(item), finder));
        item.blame([&] { trial.join(joint.a ? ids[*joint.a] : BodyId{}, ids[joint.b], joint.def); });
    }
}

} // namespace

SceneDef readSceneFile(const Value& root) {
    Fields fields = readHeader(root);
    SceneDef scene;
    World trial; // It knows what a scene may hold; trying each part here gives its complaint a place in the file.
    if (const Value gravity = fields["gravity"]) {
        scene.gravity = gravity.pair();
        gravity.blame([&] { trial.setGravity(scene.gravity); });
    }
    if (const Value walls = fields["walls"]) {
        scene.walls = readWalls(Fields(walls));
        walls.blame([&] { trial.setWalls(scene.walls); });
    }
    SharedHitboxes hitboxes;
    for (const Value& body : fields.at("bodies").items()) {
        scene.bodies.push_back(readBody(Fields(body), hitboxes));
        body.blame([&] { trial.create(scene.bodies.back()); });
    }
    readLinks(fields, scene, trial);
    fields.warnOfUnread();
    return scene;
}

} // namespace carom::formats
