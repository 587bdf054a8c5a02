/// The plugin's main header: it brings in the engine and the collision library.
#pragma once

#include <carom/collision_plugin/collider.hpp>
#include <carom/collision_plugin/overlay.hpp>
#include <carom/engine/engine.hpp>
#include <carom/fitting/fit.hpp>

#include <map>
#include <unordered_map>

namespace carom {

/// A query's result, with the object that the body belongs to, if any.
struct ObjectHit : QueryHit {
    Object object; ///< The default handle if the body has no Collider.
};

/// A body that an explosion reached, with its object, if any.
struct ObjectExplosionHit : ExplosionHit {
    Object object; ///< The default handle if the body has no Collider.
};

/// A buffer for CollisionModule::save. Reuse it.
class GameSnapshot {
    friend class CollisionModule;
    Snapshot m_world;
    SceneSnapshot m_scene;
    std::unordered_map<BodyId, Object> m_gone;
    std::multimap<JointId, std::shared_ptr<BreakHandler>> m_breakHandlers;
};

/// Steps a World with the engine, moves objects with their bodies and calls the handlers of Colliders.
/// Modules added before it run before the world's step; those added after it see that step's results.
class CollisionModule final : public Module {
public:
    /// What Engine::add takes in braces.
    using Config = WorldSettings;

    /// Do not call this yourself: use `engine.add<CollisionModule>(config)`.
    explicit CollisionModule(Engine& engine, const Config& config = {});
    ~CollisionModule() override;

    /// Always up to date with the objects. Bodies made directly in it collide and show in the overlay like any other.
    /// Don't step it or restore it yourself.
    [[nodiscard]] World& world() { return m_world; }
    /// The same, to read only.
    [[nodiscard]] const World& world() const { return m_world; }
    /// The debug drawing that F1 shows.
    [[nodiscard]] Overlay& overlay() { return m_overlay; }
    /// The object of a body, or the default handle if that has no Collider. It knows every body in the last step's
    /// events.
    [[nodiscard]] Object objectOf(BodyId body) const;

    // Hitboxes from assets. Each is made once, and shared. A missing or bad file is an Error that names it.

    /// Fits a picture's solid pixels, in the sprite's coordinates. An Aseprite file or export gives a hitbox per frame.
    [[nodiscard]] Hitbox fit(std::string_view asset, const FitOptions& options = {});
    /// Reads a hitbox file, an Aseprite file or export, a PhysicsEditor export that has one body, or a sprite of an
    /// atlas, which is named as in "atlas.json#ship".
    [[nodiscard]] Hitbox load(std::string_view asset);
    /// Reads one body of a PhysicsEditor export, in the pixels of the picture that it was traced on.
    [[nodiscard]] Hitbox load(std::string_view asset, std::string_view body, std::string_view picture);

    /// Makes an object with a Collider, where `def` says. For whole maps and scene files, see spawnLevel().
    Object spawn(const BodyDef& def);
    /// Makes an object with a Sprite and a Collider from one asset: a picture, which is fitted, or any sheet that
    /// load() reads. Its origin is the file's pivot, or else the middle of the picture.
    Object spawnSprite(std::string_view asset, Vec2 position = {}, BodyType type = BodyType::Kinematic);

    /// Joins `b` to `a` or, if that is the default handle, to the world. Each must have a Collider, and the joint moves
    /// only those that are dynamic. Its anchors are in the world.
    Joint join(Object a, Object b, const JointDef& def);

    // As in World

    /// Sets off a blast, and returns each body that it reached, nearest first. See World::explode.
    std::vector<ObjectExplosionHit> explode(const Explosion& explosion);

    /// Adds another solver. See World::addBackend.
    void addBackend(std::unique_ptr<Backend> backend) { m_world.addBackend(std::move(backend)); }
    /// Swaps solvers. See World::useBackend.
    void useBackend(std::string_view name) { m_world.useBackend(name); }

    /// The first part in the way of a ray, with its object.
    [[nodiscard]] std::optional<ObjectHit> cast(const Ray& ray, const QueryFilter& filter = {}) const;
    /// The first part in the way of a moving shape, with its object.
    [[nodiscard]] std::optional<ObjectHit> cast(const ShapeCast& shape, const QueryFilter& filter = {}) const;
    /// Each part in the way of a ray, closest first.
    [[nodiscard]] std::vector<ObjectHit> castAll(const Ray& ray, const QueryFilter& filter = {}) const;
    /// Each part in the way of a moving shape, closest first.
    [[nodiscard]] std::vector<ObjectHit> castAll(const ShapeCast& shape, const QueryFilter& filter = {}) const;
    /// The part that a point or shape overlaps most deeply.
    [[nodiscard]] std::optional<ObjectHit> overlap(const Probe& probe, const QueryFilter& filter = {}) const;
    /// Each part that a point or shape overlaps, deepest first.
    [[nodiscard]] std::vector<ObjectHit> overlapAll(const Probe& probe, const QueryFilter& filter = {}) const;
    /// The closest part no further than `range` px from a point or shape.
    [[nodiscard]] std::optional<ObjectHit> nearest(const Probe& probe, float range,
                                                   const QueryFilter& filter = {}) const;

    /// Saves the world and the whole scene, with Engine::steps() and not the input: see World::save and Scene::save.
    void save(GameSnapshot& snapshot) const;
    /// Puts both back, with the objects destroyed since. From a handler, it drops the rest of that step's events.
    /// An Error for an empty snapshot or that of another engine.
    void restore(const GameSnapshot& snapshot);

private:
    friend class Collider;
    friend class Joint;

    void handleInput() override;
    void update(float seconds) override;
    void draw(Canvas& canvas) override;

    /// Steps the world, in which each body moves by the time of its own object.
    void stepWorld(float seconds);
    void addAsepriteReader();
    [[nodiscard]] Collider* colliderOf(BodyId body) const;
    [[nodiscard]] std::shared_ptr<const Collider::Handlers> handlersOf(BodyId body) const;
    void deliverEvents();
    void deliver(TouchEvent event, bool perPart);
    void deliver(Hit hit);
    void deliver(Clash clash);
    void deliver(ImpactEvent impact);
    void deliver(const JointBreak& broken);
    /// As `a` sees it.
    [[nodiscard]] CollisionEvent eventOf(const Touch& touch) const;
    [[nodiscard]] bool accepts(Touch touch) const;
    template <typename Listeners, typename Event>
    void call(const Listeners& listeners, const Event& event, Part part, const Collider* whileAlive);

    World m_world;
    Overlay m_overlay;
    std::shared_ptr<Collider::Roster> m_roster = std::make_shared<Collider::Roster>();
    /// Bodies destroyed since the world's last step, whose ends are still to come, and those before that step.
    std::unordered_map<BodyId, Object> m_gone;
    std::unordered_map<BodyId, Object> m_goneBefore;
    std::multimap<JointId, std::shared_ptr<BreakHandler>> m_breakHandlers;
    std::exception_ptr m_failure; ///< The first that a handler threw. It waits until the others have run.
    bool m_delivering = false;
};

} // namespace carom
