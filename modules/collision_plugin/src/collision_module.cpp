/// The module's step, its queries and its snapshots.
#include <carom/collision_plugin/collision_module.hpp>

namespace carom {
namespace {

std::optional<ObjectHit> withObject(const CollisionModule& module, const std::optional<QueryHit>& hit) {
    return hit ? std::optional{ObjectHit{*hit, module.objectOf(hit->body)}} : std::nullopt;
}

std::vector<ObjectHit> withObjects(const CollisionModule& module, const std::vector<QueryHit>& hits) {
    std::vector<ObjectHit> found;
    found.reserve(hits.size());
    for (const QueryHit& hit : hits)
        found.push_back({hit, module.objectOf(hit.body)});
    return found;
}

} // namespace

CollisionModule::CollisionModule(Engine& engine, const Config& config)
    : Module(engine), m_world(config), m_overlay(engine, m_world) {
    addAsepriteReader();
}

CollisionModule::~CollisionModule() = default;

void CollisionModule::handleInput() {
    if (engine().input().wasPressed(Key::F1))
        m_overlay.setVisible(!m_overlay.isVisible());
}

void CollisionModule::update(float seconds) {
    if (seconds > 0) {
        m_goneBefore.swap(m_gone);
        m_gone.clear();
        stepWorld(seconds);
        for (Collider* collider : *m_roster) {
            if (collider != nullptr)
                collider->catchUp();
        }
        m_overlay.update(seconds);
    } else {
        m_world.step(0); // This only clears the last step's events.
    }
    // Comparing poses also catches the bodies that the game moved through World itself.
    const Collider::Roster& roster = *m_roster;
    // NOLINTNEXTLINE(modernize-loop-convert): a component that sees its object move may add colliders.
    for (std::size_t i = 0; i < roster.size(); ++i)
        if (Collider* collider = roster[i];
            collider != nullptr && m_world.pose(collider->body()) != collider->m_state.placement.pose)
            collider->followBody();
    deliverEvents();
}

void CollisionModule::draw(Canvas& canvas) {
    m_overlay.draw(canvas);
}

Collider* CollisionModule::colliderOf(BodyId body) const {
    Collider* collider = body.index < m_roster->size() ? (*m_roster)[body.index] : nullptr;
    return collider != nullptr && collider->body() == body ? collider : nullptr;
}

Object CollisionModule::objectOf(BodyId body) const {
    if (const Collider* collider = colliderOf(body))
        return collider->object();
    for (const auto* gone : {&m_gone, &m_goneBefore})
        if (const auto found = gone->find(body); found != gone->end())
            return found->second;
    return {};
}

Object CollisionModule::spawn(const BodyDef& def) {
    const Object object = engine().scene().spawn(def.name, def.position, def.angle);
    try {
        object.setScale(def.scale).setOrigin(def.origin).add<Collider>(def);
    } catch (...) {
        object.destroy();
        throw;
    }
    return object;
}

std::vector<ObjectExplosionHit> CollisionModule::explode(const Explosion& explosion) {
    std::vector<ObjectExplosionHit> reached;
    for (const ExplosionHit& hit : m_world.explode(explosion))
        reached.push_back({hit, objectOf(hit.body)});
    return reached;
}

std::optional<ObjectHit> CollisionModule::cast(const Ray& ray, const QueryFilter& filter) const {
    return withObject(*this, m_world.cast(ray, filter));
}

std::optional<ObjectHit> CollisionModule::cast(const ShapeCast& shape, const QueryFilter& filter) const {
    return withObject(*this, m_world.cast(shape, filter));
}

std::vector<ObjectHit> CollisionModule::castAll(const Ray& ray, const QueryFilter& filter) const {
    return withObjects(*this, m_world.castAll(ray, filter));
}

std::vector<ObjectHit> CollisionModule::castAll(const ShapeCast& shape, const QueryFilter& filter) const {
    return withObjects(*this, m_world.castAll(shape, filter));
}

std::optional<ObjectHit> CollisionModule::overlap(const Probe& probe, const QueryFilter& filter) const {
    return withObject(*this, m_world.overlap(probe, filter));
}

std::vector<ObjectHit> CollisionModule::overlapAll(const Probe& probe, const QueryFilter& filter) const {
    return withObjects(*this, m_world.overlapAll(probe, filter));
}

std::optional<ObjectHit> CollisionModule::nearest(const Probe& probe, float range, const QueryFilter& filter) const {
    return withObject(*this, m_world.nearest(probe, range, filter));
}

void CollisionModule::save(GameSnapshot& snapshot) const {
    m_world.save(snapshot.m_world);
    engine().scene().save(snapshot.m_scene);
    snapshot.m_gone = m_gone;
    snapshot.m_breakHandlers = m_breakHandlers;
}

void CollisionModule::restore(const GameSnapshot& snapshot) {
    m_world.restore(snapshot.m_world);
    m_roster->clear();
    m_gone = snapshot.m_gone;
    m_breakHandlers = snapshot.m_breakHandlers;
    m_goneBefore.clear();
    m_delivering = false;
    engine().scene().restore(snapshot.m_scene);
}

} // namespace carom
