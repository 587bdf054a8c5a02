#include "scenes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace carom::test {
namespace {

Hitbox randomNode(Random& random, float size, int depth) {
    constexpr std::array roles{Role::Solid, Role::Sensor, Role::Hit, Role::Hurt, Role::Solid | Role::Hurt};
    constexpr std::array gates{Gate::Tighter, Gate::Circle, Gate::Box};
    HitboxNode node;
    if (depth > 0 && random.chance(0.8F)) {
        const bool wide = depth == 1 && random.chance(0.15F);
        Group children{{}, random.pick(gates)};
        for (int left = wide ? random.between(17, 40) : random.between(1, 4); left > 0; --left)
            children.children.push_back(randomNode(random, size * (wide ? 0.4F : 0.65F), depth - 1));
        node.content = children;
    } else if (random.chance(0.1F)) {
        node.content = Outline{randomStar(random, size / 2, 5 + random.below(8))};
    } else {
        node.content = random.shape(size / 2);
    }
    node.pose = random.pose(size / 2);
    if (random.chance(0.6F))
        node.name = std::string(1, static_cast<char>('a' + random.between(0, 5)));
    if (random.chance(0.5F))
        node.role = random.pick(roles);
    if (random.chance(0.2F))
        node.layer = Layers{random.between(0, 2)};
    if (random.chance(0.2F))
        node.mask = ~Layers{random.between(0, 2)};
    return Hitbox{node};
}

/// Places on a square lattice, each a little off its point.
class Lattice {
public:
    Lattice(int count, float pitch) : m_side(static_cast<int>(std::ceil(std::sqrt(count)))), m_pitch(pitch) {}

    [[nodiscard]] float width() const { return static_cast<float>(m_side + 1) * m_pitch; }
    [[nodiscard]] Vec2 at(int index, Random& random) const {
        const int row = index / m_side;
        return Vec2{static_cast<float>(index % m_side + 1), static_cast<float>(row + 1)} * m_pitch + random.point(2);
    }

private:
    int m_side;
    float m_pitch;
};

SceneDef pile(int count, Random& random) {
    const Lattice lattice{count, 24};
    const float width = lattice.width();
    SceneDef scene{{0, 980}, Walls{{{0, 0}, {width, width + 40}}}};
    std::vector<Hitbox> kinds{circle(8), box({16, 12}), capsule({-5, 0}, {5, 0}, 5),
                              polygon(randomStar(random, 11, 7))};
    kinds.emplace_back(Shape{random.polygon({}, 10)});
    kinds.push_back(group({circle({-5, 0}, 5).named("ball"), box({4, 0}, {10, 6}).named("bar")}));
    for (int i = 0; i < count; ++i) {
        scene.bodies.push_back({.hitbox = random.pick(kinds),
                                .position = lattice.at(i, random),
                                .angle = random.angle(),
                                .velocity = random.point(200),
                                .restitution = random.chance(0.2F) ? 0.5F : 0,
                                .report = random.chance(0.3F) ? Report::Contacts : Report::None});
    }
    const Vec2 low{width / 2, width + 15};
    scene.bodies.push_back({.type = BodyType::Static, .hitbox = box({width, 4}).as(Role::Sensor), .position = low});
    scene.bodies.push_back({.type = BodyType::Kinematic, .hitbox = box({40, 4}), .position = low, .spin = degrees(90)});
    return scene;
}

SceneDef harbour(int count, Random& random) {
    SceneDef scene = pile(count, random);
    const Vec2 size = scene.walls->inside.size();
    for (BodyDef& body : std::span{scene.bodies}.first(static_cast<std::size_t>(count))) {
        body.hitbox = body.hitbox.density(random.uniform(0.2F, 1.5F));
        if (random.chance(0.2F))
            body.hitbox = body.hitbox.material(
                {.friction = 0.8F, .restitution = 0.7F, .surfaceSpeed = 30, .rollingResistance = 0.1F, .id = 5});
        body.collisionGroup =
            CollisionGroup{static_cast<std::uint32_t>(random.chance(0.2F) ? random.between(1, 3) : 0)};
        body.impactSpeed = random.chance(0.3F) ? std::optional{20.F} : std::nullopt;
        body.topSpeed = random.chance(0.1F) ? std::optional{150.F} : std::nullopt;
        body.lockedAxes = random.chance(0.03F) ? Axes::X : Axes::None;
    }
    scene.ignoredPairs = {{0, 1}, {2, 3}};
    const ForceField water{.density = 1, .drag = 3, .flow = {20, 0}};
    const Hitbox pond = group({box({size.x, 80}), circle({0, -20}, 60)}).field(water);
    scene.bodies.push_back({.type = BodyType::Static, .hitbox = pond, .position = {size.x / 2, size.y - 40}});
    scene.bodies.push_back({.type = BodyType::Kinematic,
                            .hitbox = circle(60).field({.pointGravity = 1500}),
                            .position = size / 3,
                            .velocity = {40, 20}});
    return scene;
}

SceneDef balls(int count, Random& random) {
    const Lattice lattice{count, 22};
    SceneDef scene{{}, Walls{{{0, 0}, {lattice.width(), lattice.width()}}, 0, 1}};
    for (int i = 0; i < count; ++i) {
        scene.bodies.push_back({.hitbox = circle(random.uniform(2, 8)),
                                .position = lattice.at(i, random),
                                .velocity = random.point(i % 50 == 0 ? 5000 : 300),
                                .friction = 0,
                                .restitution = 1,
                                .report = i % 4 == 0 ? Report::Contacts : Report::None});
    }
    return scene;
}

BodyDef brawler(int kind, const Hitbox& figure, const Hitbox& tree, Random& random) {
    switch (kind) {
    case 0:
        return {.hitbox = circle(2).as(Role::Solid | Role::Hit),
                .velocity = random.point(2000),
                .restitution = 1,
                .hitRules = {.pierce = random.chance(0.5F), .interval = 0.1F}};
    case 1:
        return {.hitbox = box({14, 14}).as(Role::Solid | Role::Hurt), .report = Report::Contacts | Report::Overlaps};
    case 2:
        return {.type = BodyType::Kinematic, .hitbox = tree, .scale = randomScale(random), .spin = random.angle()};
    default:
        return {.type = BodyType::Kinematic,
                .hitbox = figure,
                .scale = {random.chance(0.5F) ? -1.F : 1.F, 1},
                .velocity = random.point(90)};
    }
}

SceneDef brawl(int count, Random& random) {
    const Lattice lattice{count, 45};
    const float width = lattice.width();
    SceneDef scene{{0, 300}, Walls{{{0, 0}, {width, width + 64}}}};
    const Hitbox figure = fighter();
    const Hitbox tree = randomTree(random, 16);
    for (int i = 0; i < count; ++i)
        scene.bodies.emplace_back(brawler(random.between(0, 5), figure, tree, random)).position = lattice.at(i, random);
    scene.bodies.push_back({.type = BodyType::Static, .hitbox = randomGrid(random, 8), .position = {40, width - 64}});
    return scene;
}

JointDef randomJoint(Vec2 from, Vec2 to, Random& random) {
    JointDef def{.type = static_cast<JointType>(random.chance(0.5F) ? 0 : random.between(1, 4)),
                 .anchor = (from + to) / 2,
                 .axis = to - from};
    if (def.type == JointType::Hinge)
        def.angleLimits = {degrees(-50), degrees(50)};
    else if (def.type != JointType::Weld)
        def.lengthLimits = {0, 8};
    if (def.type == JointType::Wheel)
        def.angularMotor = {degrees(360), 1e6F};
    if (random.chance(0.2F))
        def.spring = {3, 0.2F};
    if (random.chance(0.2F))
        def.breakForce = 1e6F;
    return def;
}

/// Its top row is static, and one of its joints is not a plain hinge.
void addNet(SceneDef& scene, std::size_t side) {
    const std::size_t first = scene.bodies.size();
    for (std::size_t i = 0; i < side * side; ++i) {
        const std::size_t row = i / side;
        const Vec2 at{static_cast<float>(i % side) * 8 + 10,
                      static_cast<float>(row) * 8 - 8 * static_cast<float>(side)};
        scene.bodies.push_back(
            {.type = row == 0 ? BodyType::Static : BodyType::Dynamic, .hitbox = circle(3), .position = at});
        if (row > 0)
            scene.joints.push_back({first + i - side, first + i, {.anchor = at - Vec2{0, 4}}});
        if (row > 0 && i % side > 0)
            scene.joints.push_back({first + i - 1, first + i, {.anchor = at - Vec2{4, 0}}});
    }
    scene.joints[scene.joints.size() - 4 * side].def.type = JointType::Weld;
}

SceneDef joints(int count, Random& random) {
    const auto side = static_cast<std::size_t>(std::max(std::sqrt(count / 2), 11.));
    const Lattice lattice{count / 2, 24};
    SceneDef scene{{0, 980}, Walls{{{0, -8 * static_cast<float>(side) - 20}, {lattice.width(), lattice.width() + 40}}}};
    for (std::size_t i = 0; i < static_cast<std::size_t>(count / 2); ++i) {
        const Vec2 at = lattice.at(static_cast<int>(i), random);
        const Vec2 last = i > 0 ? scene.bodies.back().position : at;
        scene.bodies.push_back({.hitbox = random.chance(0.5F) ? capsule({-6, 0}, {6, 0}, 4) : circle(7),
                                .position = at,
                                .velocity = random.point(300),
                                .restitution = random.chance(0.2F) ? 0.5F : 0,
                                .report = Report::Contacts});
        if (at.x > last.x && random.chance(0.8F))
            scene.joints.push_back({i - 1, i, randomJoint(last, at, random)});
        else if (random.chance(0.2F))
            scene.joints.push_back(
                {{}, i, {.type = random.chance(0.5F) ? JointType::Drag : JointType::Hinge, .anchor = at}});
    }
    addNet(scene, side);
    return scene;
}

class Digest {
public:
    void add(std::uint64_t bits) { value = Random{value ^ bits}.bits(); }
    void add(float number) { add(std::uint64_t{std::bit_cast<std::uint32_t>(number)}); }
    void add(BodyId body, Part part) {
        add(std::uint64_t{body.index} << 32U | body.generation);
        for (const char letter : part.path())
            add(static_cast<std::uint64_t>(letter));
    }
    void add(Vec2 point, Vec2 normal, float time) {
        for (const float number : {point.x, point.y, normal.x, normal.y, time})
            add(number);
    }

    std::uint64_t value = 0;
};

} // namespace

std::vector<Vec2> randomStar(Random& random, float size, std::size_t points) {
    const Angle sector = degrees(360) / static_cast<double>(points);
    std::vector<Vec2> outline;
    for (std::size_t i = 0; i < points; ++i) {
        const Vec2 way = direction(sector * (static_cast<double>(i) + random.uniform(0, 0.4F)));
        outline.push_back(way * random.uniform(size / 3, size));
    }
    return outline;
}

Hitbox randomTree(Random& random, float size) {
    return randomNode(random, size, random.between(1, 3));
}

Hitbox randomGrid(Random& random, int side) {
    TileGrid grid{side, side};
    if (random.chance(0.3F)) {
        grid.columnStep = {16, 8};
        grid.rowStep = {-16, 8};
    }
    grid.tiles = {box({8, 8}, {16, 16}).named("rock"), polygon({{0, 16}, {16, 0}, {16, 16}}).named("ramp"),
                  group({circle({8, -6}, 14).named("crown").as(Role::Hurt), box({8, 8}, {4, 16}).named("trunk")})};
    for (int cell = 0; cell < side * side; ++cell)
        grid.cells.push_back(static_cast<TileId>(random.chance(0.3F) ? random.between(1, 3) : 0));
    return tileGrid(grid);
}

Vec2 randomScale(Random& random) {
    const float x = random.chance(0.5F) ? 1 : random.uniform(0.5F, 2);
    const float y = random.chance(0.6F) ? x : random.uniform(0.5F, 2);
    return {random.chance(0.3F) ? -x : x, random.chance(0.3F) ? -y : y};
}

Hitbox fighter() {
    const Hitbox torso = capsule({0, -6}, {0, 8}, 6).named("torso").as(Role::Hurt);
    const Hitbox head = circle({0, -14}, 5).named("head").as(Role::Hurt).priority(1);
    const Hitbox sword = box({20, 0}, {30, 2}).named("sword").as(Role::Hit).sweep(Sweep::Poses);
    std::vector<HitboxFrame> frames{{group({torso, head}), 0.05F}};
    for (const float angle : {-60.F, 0.F, 60.F})
        frames.push_back({group({torso, head, sword.at({}, degrees(angle))}), 0.05F});
    return animated(frames);
}

std::string_view nameOf(Scene scene) {
    return std::array{"pile", "balls", "brawl", "harbour", "joints"}.at(static_cast<std::size_t>(scene));
}

SceneDef makeScene(Scene scene, int count, std::uint64_t seed) {
    Random random{seed};
    return std::array{pile, balls, brawl, harbour, joints}.at(static_cast<std::size_t>(scene))(count, random);
}

void meddle(World& world, int step) {
    Random random{static_cast<std::uint64_t>(step)};
    const std::vector<BodyId> bodies = world.bodies();
    const BodyId body = random.pick(bodies);
    const Vec2 near = world.position(body) + random.point(20);
    const int action = random.between(0, 7);
    if (action == 0 && world.type(body) != BodyType::Static)
        world.destroy(body);
    else if (action == 1)
        world.create({.hitbox = circle(4).as(Role::Solid | Role::Hit), .position = near, .report = Report::Contacts});
    else if (action == 2)
        world.moveTo(body, near);
    else if (action == 3)
        world.applyImpulse(body, random.point(200) * world.mass(body).mass);
    else if (action == 4)
        world.setPartPose(body, "", random.pose(2));
    else if (action == 5)
        world.rearm(body);
    else if (action == 6)
        world.explode({.center = near, .radius = 20, .falloff = 30, .impulsePerWidth = 500, .shields = {0}});
}

std::uint64_t digest(const World& world) {
    Digest sum{world.hash()};
    for (const auto events : {world.partEvents(), world.bodyEvents()}) {
        for (const TouchEvent& event : events) {
            sum.add(event.a, event.partA);
            sum.add(event.b, event.partB);
            sum.add(event.point, event.normal, event.time);
            sum.add(event.impulse);
            sum.add(static_cast<std::uint64_t>(event.kind) * 2 + static_cast<std::uint64_t>(event.phase));
        }
    }
    for (const Hit& hit : world.hits()) {
        sum.add(hit.attacker, hit.weapon);
        sum.add(hit.target, hit.part);
        sum.add(hit.point, hit.normal, hit.time);
    }
    for (const ImpactEvent& impact : world.impacts()) {
        sum.add(impact.a, impact.partA);
        sum.add(impact.b, impact.partB);
        sum.add(impact.point, {impact.speed, impact.impulse}, impact.time);
    }
    for (const JointId joint : world.joints())
        sum.add(world.jointState(joint).force, {}, world.jointState(joint).torque);
    return sum.value;
}

std::vector<std::uint64_t> play(World& world, int count, int firstStep) {
    std::vector<std::uint64_t> digests;
    for (int step = firstStep; step < firstStep + count; ++step) {
        meddle(world, step);
        world.step();
        digests.push_back(digest(world));
    }
    return digests;
}

std::vector<std::uint64_t> play(const SceneDef& scene, const WorldSettings& settings, int count) {
    World world{scene, settings};
    return play(world, count);
}

int firstDifference(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
    const auto [inA, inB] = std::ranges::mismatch(a, b);
    return inA == a.end() && inB == b.end() ? -1 : static_cast<int>(inA - a.begin());
}

} // namespace carom::test
