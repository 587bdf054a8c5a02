#include "level_source.hpp"

#include "asset_files.hpp"
#include "level_links.hpp"
#include "replace_hitbox.hpp"

namespace carom::priv {
namespace {

/// What tells a body in one version of a file from the others: the editor's own id for it, or else its name, and then
/// how many came before it with the same.
std::vector<std::pair<std::string, int>> keysOfBodies(const TiledMap& map) {
    std::vector<std::pair<std::string, int>> keys;
    keys.reserve(map.scene.bodies.size());
    for (const BodyDef& body : map.scene.bodies)
        keys.emplace_back("name " + body.name, 0);
    for (const TiledObject& object : map.objects) {
        if (object.body && object.id != 0)
            keys[*object.body].first = std::to_string(object.id) + " " + map.scene.bodies[*object.body].name;
        else if (const auto iid = object.properties.find("iid"); object.body && iid != object.properties.end())
            keys[*object.body].first = iid->second;
    }
    std::map<std::string, int> counts;
    for (auto& [key, place] : keys)
        place = counts[key]++;
    return keys;
}

/// Changes only what the file has changed. A body that has moved in the game stays where it is.
void updateBody(CollisionModule& collision, Collider& collider, const BodyDef& before, const BodyDef& after) {
    const Object object = collider.object();
    const auto update = [&](auto member, auto set) {
        if (after.*member != before.*member)
            (collision.world().*set)(collider.body(), after.*member);
    };
    if (after.hitbox != before.hitbox)
        replaceHitbox(collision, collider.body(), after.hitbox);
    if (after.type != before.type)
        collider.setType(after.type);
    update(&BodyDef::mass, &World::setMass);
    update(&BodyDef::friction, &World::setFriction);
    update(&BodyDef::restitution, &World::setRestitution);
    update(&BodyDef::damping, &World::setDamping);
    update(&BodyDef::angularDamping, &World::setAngularDamping);
    update(&BodyDef::gravityScale, &World::setGravityScale);
    update(&BodyDef::fixedRotation, &World::setFixedRotation);
    update(&BodyDef::lockedAxes, &World::setLockedAxes);
    update(&BodyDef::topSpeed, &World::setTopSpeed);
    update(&BodyDef::enabled, &World::setEnabled);
    update(&BodyDef::collisionGroup, &World::setCollisionGroup);
    update(&BodyDef::impactSpeed, &World::setImpactSpeed);
    update(&BodyDef::filtersContacts, &World::setFiltersContacts);
    update(&BodyDef::userData, &World::setUserData);
    if (after.hitRules.interval != before.hitRules.interval)
        collider.setHitInterval(after.hitRules.interval);
    if (after.mover != before.mover)
        collider.setMover(after.mover.value_or(MoverSettings{}));
    if (after.scale != before.scale || after.origin != before.origin)
        object.setScale(after.scale).setOrigin(after.origin);
    const Pose old{before.position, before.angle};
    const Pose pose{after.position, after.angle};
    if (pose != old && after.type != BodyType::Dynamic && Pose{object.position(), object.angle()} == old)
        object.teleport(pose);
}

void updateWorld(World& world, const SceneDef* before, const SceneDef& after) {
    if (before == nullptr || after.gravity != before->gravity)
        world.setGravity(after.gravity);
    if (before == nullptr || after.walls != before->walls)
        world.setWalls(after.walls);
}

} // namespace

LevelSource::LevelSource(Object root, std::string_view asset, LevelOptions options)
    : Component(root), m_options(std::move(options)) {
    const auto [file, level] = splitAsset(asset);
    m_asset = file;
    if (!level.empty())
        m_options.ldtk.level = level;
}

LevelSource::State LevelSource::read() {
    Assets& assets = object().engine().assets();
    LoadOptions options = loadOptions(assets);
    options.readFile = [this](const std::filesystem::path& file) {
        m_files.add(file);
        return readFile(file);
    };
    options.loadImage = [this, load = options.loadImage](const std::filesystem::path& file) {
        m_files.add(file);
        return load(file);
    };
    if (!m_options.tiledProject.empty())
        options.tiledProject = fileOf(assets, m_options.tiledProject);
    const std::filesystem::path file = fileOf(assets, m_asset);
    const FileFormat format = formatOf(file, options);
    State state;
    if (format == FileFormat::Tiled) {
        state.loaded->map = loadTiled(file, options);
    } else if (format == FileFormat::Ldtk) {
        state.loaded->map = loadLdtk(file, m_options.ldtk, options);
    } else {
        state.loaded->map.scene = loadScene(file, options);
        state.isSceneFile = true;
        const World trial(state.loaded->map.scene);
    }
    return state;
}

void LevelSource::load() {
    Engine& engine = object().engine();
    State next = read();
    const TiledMap& after = next.loaded->map;
    for (const std::filesystem::path& image : after.images)
        if (std::error_code ignored; !std::filesystem::exists(image, ignored))
            m_files.add(image);
    next.loaded->loadVisibleTextures(engine.assets());

    next.bodies = updateBodies(after);
    next.joints = updateLinks(engine.get<CollisionModule>(), {map().scene, bodies()}, m_state->joints,
                              {after.scene, next.bodies});
    next.shown = updateLayers(object(), map(), m_state->shown, next.loaded, next.bodies);
    if (next.isSceneFile)
        updateWorld(engine.get<CollisionModule>().world(), m_state->isSceneFile ? &map().scene : nullptr, after.scene);
    m_state = std::make_shared<const State>(std::move(next));
}

std::vector<Object> LevelSource::updateBodies(const TiledMap& next) const {
    auto& collision = object().engine().get<CollisionModule>();
    std::map<std::pair<std::string, int>, std::size_t> unmatched;
    for (const auto& key : keysOfBodies(map()))
        unmatched.emplace(key, unmatched.size());
    std::vector<Object> bodies;
    for (const auto& key : keysOfBodies(next)) {
        const BodyDef& def = next.scene.bodies[bodies.size()];
        const auto match = unmatched.extract(key);
        const Object body = bodies.emplace_back(match ? m_state->bodies[match.mapped()] : Object{});
        if (auto* const collider = body.alive() ? body.find<Collider>() : nullptr)
            updateBody(collision, *collider, map().scene.bodies[match.mapped()], def);
    }
    // Nothing comes or goes until the updates are done, since an object's own sprite can make one fail.
    for (std::size_t i = 0; i < bodies.size(); ++i)
        if (bodies[i] == Object{})
            bodies[i] = collision.spawn(next.scene.bodies[i]).setParent(object());
    for (const auto& [key, index] : unmatched)
        m_state->bodies[index].destroy();
    return bodies;
}

bool LevelSource::reload() {
    if (!m_files.poll())
        return false;
    try {
        load();
        m_error.clear();
    } catch (const Error& error) {
        m_error = error.what();
    }
    return m_error.empty();
}

} // namespace carom::priv
