/// A world's settings, backends, results and snapshots.
#include "model/tolerances.hpp"
#include "world/world_data.hpp"

#include <utility>

namespace carom {
namespace {

using namespace detail;

constexpr std::array<std::string_view, 5> broadPhaseNames{"auto", "pairwise", "hash", "bsp", "bvh"};
constexpr std::string_view ownBackend = "carom";

BodyDef wallsDef(const Walls& walls) {
    constexpr float thickness = tolerance::wallThickness;
    const Rect& in = walls.inside;
    checkRect("the walls' rectangle", in);
    checkVector("the walls' rectangle", upper(absolute(in.min), absolute(in.max)), limits::coordinate - thickness);
    if (in.size().x == 0 || in.size().y == 0)
        throw Error("the walls' rectangle has no area");
    const Rect out = grown(in, thickness);
    const auto wall = [](const char* name, Vec2 min, Vec2 max) {
        return Hitbox{Shape{Polygon{min, {max.x, min.y}, max, {min.x, max.y}}}}.named(name);
    };
    return {.name = "walls",
            .type = BodyType::Static,
            .hitbox =
                group({wall("left", out.min, {in.min.x, out.max.y}), wall("right", {in.max.x, out.min.y}, out.max),
                       wall("top", out.min, {out.max.x, in.min.y}), wall("bottom", {out.min.x, in.max.y}, out.max)})
                    .layer(Layers::all()),
            .friction = walls.friction,
            .restitution = walls.restitution};
}

Manifold manifoldOf(const BodyPair& pair, const LeafContact& contact) {
    Manifold manifold{contact.normal, -infinity};
    for (const ContactPoint& point : std::span{contact.points}.first(contact.count)) {
        const float depth = 0 - gapOf(pair, contact.normal, point);
        manifold.points[manifold.count++] = {pair.pivot + point.anchor, depth};
        manifold.depth = std::max(manifold.depth, depth);
    }
    return manifold;
}

/// Brings the index of resting bodies into line with a state that was restored.
void refile(Core& core, std::size_t formerBodies) {
    const std::vector<Body>& bodies = core.state.bodies;
    for (std::uint32_t index = 0; index < std::max(formerBodies, bodies.size()); ++index) {
        if (index >= bodies.size() || bodies[index].slot != none || bodies[index].tree == nullptr ||
            bodies[index].disabled || bodies[index].tree->all.empty()) {
            if (core.resting.contains(index))
                core.resting.remove(index);
        } else if (const Body& body = bodies[index];
                   !core.resting.contains(index) || core.resting.box(index) != body.bounds() ||
                   core.resting.roles(index) != body.traits || core.resting.layers(index) != body.tree->all.layers) {
            core.file(index);
        }
    }
    // A body with the same box may have other parts inside it.
    core.resting.revise();
}

} // namespace

std::string_view nameOf(BroadPhase kind) {
    return broadPhaseNames.at(static_cast<std::size_t>(kind));
}

BroadPhase broadPhaseNamed(std::string_view name) {
    const auto found = std::ranges::find(broadPhaseNames, name);
    if (found == broadPhaseNames.end())
        throw Error("there is no broad phase " + inQuotes(name) + "; there are " +
                    listed(std::vector<std::string>(broadPhaseNames.begin(), broadPhaseNames.end())));
    return static_cast<BroadPhase>(found - broadPhaseNames.begin());
}

World::World() : World(WorldSettings{}) {}

World::World(const WorldSettings& settings) : m_data(std::make_unique<Data>(settings)) {
    checkSize("the hit window", settings.hitWindow);
    setSubsteps(settings.substeps);
    setBroadPhase(settings.broadPhase);
    setGravity(settings.gravity);
    setWalls(settings.walls);
}

World::World(const SceneDef& scene, WorldSettings settings)
    : World([&] {
          settings.gravity = scene.gravity;
          settings.walls = scene.walls;
          return settings;
      }()) {
    std::vector<BodyId> ids;
    ids.reserve(scene.bodies.size());
    for (const BodyDef& body : scene.bodies)
        ids.push_back(create(body));
    for (const IgnoredPair& pair : scene.ignoredPairs) {
        if (std::max(pair.a, pair.b) >= ids.size())
            throw Error("an ignored pair names body " + std::to_string(std::max(pair.a, pair.b)) +
                        ", but the scene has " + std::to_string(ids.size()) + " bodies");
        setPairIgnored(ids[pair.a], ids[pair.b]);
    }
    createJoints(*m_data, scene.joints, bodies());
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::span<const TouchEvent> World::partEvents() const {
    return m_data->reporter.partEvents;
}

std::span<const TouchEvent> World::bodyEvents() const {
    return m_data->reporter.bodyEvents;
}

std::span<const Hit> World::hits() const {
    return m_data->reporter.hits;
}

std::span<const Clash> World::clashes() const {
    return m_data->reporter.clashes;
}

std::span<const ImpactEvent> World::impacts() const {
    return m_data->impacts;
}

const Counters& World::counters() const {
    return m_data->counters;
}

const StageTimes& World::stageTimes() const {
    return m_data->times;
}

std::vector<Touch> World::touches() const {
    std::vector<Touch> touches;
    for (const TouchRecord& record : m_data->state.touches) {
        if (contains(record.a) && contains(record.b))
            publish(record, touches.emplace_back());
    }
    return touches;
}

std::vector<Touch> World::touches(BodyId body) const {
    std::vector<Touch> touches;
    m_data->touchIndex.forEachOf(m_data->state, indexOf(m_data->state, body), [&](const TouchRecord& record) {
        if (record.a == body && contains(record.b))
            publish(record, touches.emplace_back());
        else if (record.b == body && contains(record.a))
            publish(record.reversed(), touches.emplace_back());
    });
    return touches;
}

std::vector<Contact> World::contacts() const {
    const State& state = m_data->state;
    std::vector<Contact> contacts;
    if (m_data->link.backend() != nullptr) {
        std::ranges::copy_if(m_data->link.contacts(), std::back_inserter(contacts),
                             [&](const Contact& contact) { return contains(contact.a) && contains(contact.b); });
        return contacts;
    }
    const auto lives = [&](std::uint32_t body) {
        return state.bodies[body].tree != nullptr && !state.bodies[body].isNewborn() && !state.bodies[body].disabled;
    };
    for (const BodyPair& pair : state.contacts.pairs) {
        for (const LeafContact& contact : state.contacts.of(pair)) {
            if (lives(pair.bodies.a) && lives(pair.bodies.b))
                contacts.push_back({state.idOf(pair.bodies.a), state.idOf(pair.bodies.b), Part{contact.partA},
                                    Part{contact.partB}, manifoldOf(pair, contact), 0, contact.total,
                                    contact.material.idA, contact.material.idB});
        }
    }
    const std::ptrdiff_t lasting = std::ssize(contacts);
    for (const ContactImpulse& push : m_data->pushes) {
        if (!push.lasting && lives(push.bodies.a) && lives(push.bodies.b))
            contacts.push_back({state.idOf(push.bodies.a),
                                state.idOf(push.bodies.b),
                                Part{push.partA},
                                Part{push.partB},
                                {push.normal, 0, {ManifoldPoint{push.point}}, 1},
                                push.time,
                                push.impulse,
                                push.materialA,
                                push.materialB});
    }
    // The order in which the clusters of impacts were resolved must not show.
    std::ranges::stable_sort(contacts.begin() + lasting, contacts.end(), {}, [](const Contact& contact) {
        return std::tuple{contact.time, contact.a.index, contact.b.index};
    });
    return contacts;
}

const WorldSettings& World::settings() const {
    return m_data->settings;
}

void World::setGravity(Vec2 gravity) {
    checkChangeable(m_data->state);
    checkVector("gravity", gravity, limits::acceleration);
    if (gravity != m_data->state.gravity)
        m_data->wakeAll();
    m_data->settings.gravity = m_data->state.gravity = gravity;
}

void World::setSubsteps(int substeps) {
    checkRange("substeps", substeps, 1, limits::substeps);
    m_data->settings.substeps = substeps;
}

void World::setWalls(const std::optional<Walls>& walls) {
    checkChangeable(m_data->state);
    Data& world = *m_data;
    State& state = world.state;
    if (walls == state.walls)
        return;
    if (!walls) {
        world.link.noteDestroyed(state.wallsBody);
        destroyBody(world, std::exchange(state.wallsBody, {}).index);
    } else if (const BodyDef def = wallsDef(*walls); !state.wallsBody) {
        state.wallsBody = createBody(world, def);
    } else {
        checkFriction(def.friction);
        checkRestitution(def.restitution);
        setForm(world, state.wallsBody.index, formFor(world, def.hitbox, {}));

        state.bodies[state.wallsBody.index].friction = def.friction;
        state.bodies[state.wallsBody.index].restitution = def.restitution;
    }
    world.wakeAll();
    world.settings.walls = state.walls = walls;
}

BodyId World::walls() const {
    return m_data->state.wallsBody;
}

void World::setBroadPhase(BroadPhase kind) {
    checkChangeable(m_data->state);
    checkRange("the broad phase", static_cast<int>(kind), 0, broadPhaseNames.size() - 1);
    m_data->settings.broadPhase = kind;
}

void World::setGates(bool enabled) {
    m_data->settings.gates = enabled;
}

void World::addBackend(std::unique_ptr<Backend> backend) {
    if (!backend)
        throw Error("the backend is null");
    const std::vector<std::string> names = backends();
    if (std::ranges::count(names, backend->name()) > 0)
        throw Error("there is already a backend named " + inQuotes(backend->name()));
    m_data->backends.push_back(std::move(backend));
}

void World::useBackend(std::string_view name) {
    checkChangeable(m_data->state);
    const std::vector<std::string> names = backends();
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw Error("there is no backend " + inQuotes(name) + "; the backends are " + listed(names));
    Backend* wanted =
        name == ownBackend ? nullptr : m_data->backends[static_cast<std::size_t>(found - names.begin() - 1)].get();
    if (wanted != nullptr && !m_data->state.joints.empty())
        requireJoints(*wanted);
    if (wanted != m_data->link.backend())
        m_data->link.use(*m_data, wanted);
}

std::string World::backend() const {
    return m_data->link.backend() != nullptr ? m_data->link.backend()->name() : std::string{ownBackend};
}

std::vector<std::string> World::backends() const {
    std::vector<std::string> names{std::string{ownBackend}};
    for (const auto& backend : m_data->backends)
        names.push_back(backend->name());
    return names;
}

BackendLimits World::backendLimits() const {
    if (m_data->link.backend() != nullptr)
        return m_data->link.backend()->limits();
    return {.maxSpeed = limits::speed, .exactRollback = true, .joints = true, .posedVelocity = true};
}

struct Snapshot::Data {
    State state;
    std::shared_ptr<const char> world;
};

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&&) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&&) noexcept = default;
Snapshot::~Snapshot() = default;

void World::save(Snapshot& snapshot) const {
    checkChangeable(m_data->state);
    if (!snapshot.m_data)
        snapshot.m_data = std::make_unique<Snapshot::Data>();
    m_data->rigs.place();
    State& saved = snapshot.m_data->state;
    saved.strikes.reserveLike(m_data->state.strikes);
    saved.clashes.reserveLike(m_data->state.clashes);
    saved = m_data->state;
    snapshot.m_data->world = m_data->identity;
}

void World::restore(const Snapshot& snapshot) {
    checkChangeable(m_data->state);
    Data& world = *m_data;
    if (!snapshot.m_data || snapshot.m_data->world != world.identity)
        throw Error(snapshot.m_data ? "the snapshot is of another world"
                                    : "the snapshot is empty: nothing was saved into it");
    if (world.link.backend() != nullptr && !snapshot.m_data->state.joints.empty())
        requireJoints(*world.link.backend());
    world.replaceState(snapshot.m_data->state);
}

void World::Data::replaceState(const State& given) {
    const std::size_t formerBodies = state.bodies.size();
    const std::uint64_t formerLayout = state.joints.layout;
    state = given;
    state.joints.layout = formerLayout + 1;
    settings.gravity = state.gravity;
    settings.walls = state.walls;
    rigs.adopt();
    refile(*this, formerBodies);
    queryIndex.invalidate();
    touchIndex.invalidate();
    clearResults();
    link.use(*this, link.backend());
}

std::uint64_t World::hash() const {
    std::uint64_t hash = 0;
    for (const Body& body : m_data->state.bodies) {
        if (body.tree == nullptr)
            continue;
        const Point origin = body.origin();
        for (const double value :
             {origin.x, origin.y, body.angle, double{body.velocity.x}, double{body.velocity.y}, double{body.spin}})
            hash = mixBits(hash + 0x9E3779B97F4A7C15ULL + std::bit_cast<std::uint64_t>(value));
    }
    return hash;
}

} // namespace carom
