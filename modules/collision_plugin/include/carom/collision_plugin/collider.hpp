/// The component that gives an object a body. Units are pixels and seconds; points are in the world.
#pragma once

#include <carom/collision/mover.hpp>
#include <carom/collision_plugin/joint.hpp>

namespace carom {

class CollisionModule;
class Sprite;

/// A touch, as one of its two sides sees it.
struct CollisionEvent {
    Object self; ///< The object whose handler is called.
    /// The default handle for the walls and for a body made directly in the World. In an end, it may be long gone.
    Object other;
    Part part;                           ///< Of `self`.
    Part otherPart;                      ///< Of the other side.
    BodyId otherBody;                    ///< The other side's body, also if it has no object.
    bool wall = false;                   ///< The other side is one of the world's walls.
    Vec2 point;                          ///< Where they touch.
    Vec2 normal;                         ///< Unit length, from `self` towards `other`.
    TouchKind kind = TouchKind::Contact; ///< Why it is reported.
    float time = 0;                      ///< Within the step, 0 to 1.
    float impulse = 0;                   ///< In mass times px/s; 0 except in an impact and in a Contact's begin.
    float speed = 0;                     ///< px/s at which the two closed; 0 except in an impact.
    MaterialId material = 0;             ///< Of `self`, at `point`.
    MaterialId otherMaterial = 0;        ///< Likewise, of the other side.
    std::optional<Cell> cell{};          ///< If the shape of `self` at `point` is a tile's.
    std::optional<Cell> otherCell{};     ///< Likewise for `other`. Level::layerOf finds its layer.
};

/// A Hit part struck a Hurt part. A body made directly in the World has the default handle.
struct HitEvent {
    Object attacker;                  ///< The object that struck.
    Object target;                    ///< The object that was struck.
    Part weapon;                      ///< The attacker's Hit part.
    Part part;                        ///< The target's Hurt part.
    Vec2 point;                       ///< Where the two parts met.
    Vec2 normal;                      ///< Unit length, from the attacker towards the target.
    float time = 0;                   ///< Within the step, 0 to 1.
    MaterialId weaponMaterial = 0;    ///< Of the weapon's shape at `point`.
    MaterialId partMaterial = 0;      ///< Of the target's shape at `point`.
    std::optional<Cell> weaponCell{}; ///< If the weapon is a tile's.
    std::optional<Cell> partCell{};   ///< If the part that was struck is a tile's.
};

/// Two Hit parts met, as one of their two sides sees it. See Hitbox::clash.
struct ClashEvent {
    Object self;                  ///< The object whose handler this is.
    Object other;                 ///< The default handle for a body made directly in the World.
    Part part;                    ///< The Hit part of `self`.
    Part otherPart;               ///< That of `other`.
    Vec2 point;                   ///< Where they met.
    Vec2 normal;                  ///< Unit length, from `self` towards `other`.
    float time = 0;               ///< Within the step, 0 to 1.
    bool stopped = false;         ///< It ended both swings.
    MaterialId material = 0;      ///< Of `self`, at `point`.
    MaterialId otherMaterial = 0; ///< Of `other`, likewise.
};

/// One object of a ragdoll. See Collider::makeRagdoll.
struct LimbObject {
    Part part;     ///< The part that it was.
    Object object; ///< The object that it is.
    Joint hinge;   ///< To the limb around it. The default handle for the first.
};

/// A hitbox in its object's local pixels. It follows the object's position, angle, origin, scale and parents at once.
///
/// A kinematic collider, the default, is swept to wherever the game moves its object; Object::teleport skips the sweep.
/// One that is dynamic, or was given a velocity or spin, moves its object, and setting that object's pose teleports it.
/// It also stays where it is when a parent moves, unless the parent teleports.
/// If the hitbox is animated and the object's Sprite is too, it shows the sprite's frame, and each clip is a new swing.
/// A frame that the sprite passes through between two steps strikes too.
///
/// Calls throw Error as World's do. Once the object is destroyed, setters do nothing and getters give zero.
class Collider final : public Component {
    struct Adopted {
        BodyId body;
    };

public:
    /// A function for onBegin() and onEnd().
    using TouchHandler = std::function<void(const CollisionEvent&)>;
    /// A function for onHit() and onHurt().
    using HitHandler = std::function<void(const HitEvent&)>;
    using ClashHandler = std::function<void(const ClashEvent&)>; ///< For onClash().
    /// A function that says whether a contact should happen.
    using TouchPredicate = std::function<bool(const CollisionEvent&)>;

    /// An Error if the engine has no CollisionModule, and if sprite and hitbox have different numbers of frames
    /// above 1.
    Collider(Object object, const Hitbox& hitbox, BodyType type = BodyType::Kinematic);
    /// The object gives the position, angle, scale and origin and, if `def` has none, the name.
    Collider(Object object, BodyDef def);
    /// Private to the library: it takes over a body that lies where the object does.
    Collider(Object object, Adopted adopted);
    ~Collider() override;

    // Handlers run after the world's step, by time within it, and may create and destroy anything. Each call adds one.
    // A destroyed object's handlers are not called, except that both sides hear of a hit even if the first one destroys
    // either. A hit whose attacker or target was destroyed earlier in the step is dropped.
    // If one throws, the others still run, and the first exception then leaves the step.
    // With `part`, a handler hears only of that part and those inside it. An unknown part is an Error.

    /// When it first touches another body or, with `part`, when any two parts do. Solid contacts are then reported too.
    Collider& onBegin(TouchHandler handler);
    /// When this part, or one inside it, begins to touch a part of another body.
    Collider& onBegin(std::string_view part, TouchHandler handler);
    /// Once for each begin.
    Collider& onEnd(TouchHandler handler);
    /// When this part, or one inside it, stops touching a part of another body.
    Collider& onEnd(std::string_view part, TouchHandler handler);
    /// When it strikes. This runs before the target's onHurt.
    Collider& onHit(HitHandler handler);
    /// When this part, or one inside it, strikes.
    Collider& onHit(std::string_view part, HitHandler handler);
    /// When it is struck.
    Collider& onHurt(HitHandler handler);
    /// When this part, or one inside it, is struck.
    Collider& onHurt(std::string_view part, HitHandler handler);
    /// When one of its Hit parts clashes. Both sides hear of it, before any hit at the same time.
    Collider& onClash(ClashHandler handler);
    /// The same for one part and those inside it.
    Collider& onClash(std::string_view part, ClashHandler handler);
    /// For each blow to it that closes faster than `speed` px/s, also from a body that it already touches.
    /// Without `speed`, that is the body's impact speed or, if it has none, 0. Resting contacts are silent.
    Collider& onImpact(TouchHandler handler);
    /// When it takes a blow from a solid at a closing speed above `speed` px/s.
    Collider& onImpact(float speed, TouchHandler handler);
    /// The same for blows to this part, or to one inside it.
    Collider& onImpact(std::string_view part, float speed, TouchHandler handler);
    /// When any of its joints breaks, after the step's other handlers.
    Collider& onBreak(BreakHandler handler);

    /// It passes through what `accepts` refuses. An empty one accepts all. It runs within the step and may change
    /// nothing: see World::setContactPredicate, which this call takes over.
    Collider& filterContacts(TouchPredicate accepts);
    /// It then neither strikes nor collides with `other`, which must have a Collider.
    Collider& ignore(Object other, bool ignored = true);

    /// Oldest first. CollisionModule::join makes one.
    [[nodiscard]] std::vector<Joint> joints() const;

    /// For whatever else World can do. Null once the object is destroyed. Never destroy the body yourself.
    [[nodiscard]] BodyId body() const { return m_state.body; }
    /// The world that body() is in.
    [[nodiscard]] World& world() const;

    // As in World and BodyDef.

    /// The body's velocity, in px/s.
    [[nodiscard]] Vec2 velocity() const;
    /// How fast the body turns: an angle per second, clockwise.
    [[nodiscard]] Angle spin() const;
    /// Sets velocity(). The body then moves its object.
    Collider& setVelocity(Vec2 velocity);
    /// Sets spin(). The body then turns its object.
    Collider& setSpin(Angle spin);
    /// Pushes a dynamic body throughout the next step. See World::applyForce.
    Collider& applyForce(Vec2 force, std::optional<Vec2> point = {});
    /// Changes a dynamic body's velocity at once. See World::applyImpulse.
    Collider& applyImpulse(Vec2 impulse, std::optional<Vec2> point = {});
    /// Turns a dynamic body throughout the next step. See World::applyTorque.
    Collider& applyTorque(float torque);
    /// Makes the body static, kinematic or dynamic.
    Collider& setType(BodyType type);
    /// Sets the mass, which is otherwise the area of the Solid parts times their density.
    Collider& setMass(float mass);
    /// Sets how much it resists sliding. See BodyDef::friction.
    Collider& setFriction(float friction);
    /// Sets the share of its speed that it keeps in a bounce, from 0 to 1.
    Collider& setRestitution(float restitution);
    /// Sets the rate per second at which it slows by itself. See BodyDef::damping.
    Collider& setDamping(float damping);
    /// Multiplies the world's gravity for this body. At 0 it floats.
    Collider& setGravityScale(float scale);
    /// If true, collisions and torques do not turn it.
    Collider& setFixedRotation(bool fixed);
    /// Gives the spin a damping of its own or, with none given, that of the speed again.
    Collider& setAngularDamping(std::optional<float> damping);
    /// Keeps a dynamic body from moving along these axes of the world.
    Collider& setLockedAxes(Axes axes);
    /// Sets the px/s to which a dynamic body is slowed if it goes faster, or takes that limit away.
    Collider& setTopSpeed(std::optional<float> speed);
    /// Switches the body off or on. See World::setEnabled.
    Collider& setEnabled(bool enabled);
    /// Puts it in a group, whose bodies pass through each other.
    Collider& setCollisionGroup(CollisionGroup group);
    /// Gives it other shapes. See World::setHitbox.
    Collider& setHitbox(const Hitbox& hitbox);
    /// Switches a part, and all inside it, off or on.
    Collider& setPartEnabled(std::string_view part, bool enabled);
    /// Moves and turns a part, and all inside it. See World::setPartPose.
    Collider& setPartPose(std::string_view part, Pose pose);
    /// See World::poseParts. Its handles come from part().
    Collider& poseParts(std::span<const Part> parts, std::span<const Pose> poses);
    /// See World::teleportPart.
    Collider& teleportPart(std::string_view part, Pose pose);
    /// See World::setPivot.
    Collider& setPivot(std::optional<Vec2> pivot);
    /// See World::part.
    [[nodiscard]] Part part(std::string_view name) const;
    /// Lets a Hit part or, by default, all of them strike their targets again.
    Collider& rearm(std::string_view part = {});
    /// Lets it fall through the one-way parts that it stands on.
    Collider& dropThrough();

    // Parts come off as new objects with no parent, each with a dynamic Collider and no handlers. An object lies at its
    // part's pivot, with the part's angle and scale, so a picture of the part fits on it as it is.

    /// See World::detach. Once the object is destroyed, it gives the default handle.
    Object detach(std::string_view part, const DetachOptions& options = {});
    /// See World::makeRagdoll. If the whole collider becomes a ragdoll, its own object is the first.
    std::vector<LimbObject> makeRagdoll(const RagdollDef& def = {});

    // These act on the whole body, or on one part and all inside it.

    /// Sets those values that `material` has, for the whole body. See World::setMaterial.
    Collider& setMaterial(const Material& material) { return setMaterial({}, material); }
    /// The same for one part and all inside it.
    Collider& setMaterial(std::string_view part, const Material& material);
    /// Fills all its Sensor parts with a field. See World::setField.
    Collider& setField(const ForceField& field) { return setField({}, field); }
    /// The same for one part and all inside it.
    Collider& setField(std::string_view part, const ForceField& field);
    /// Puts the whole body on these layers, and on no others.
    Collider& setLayers(Layers layers) { return setLayers({}, layers); }
    /// The same for one part and all inside it.
    Collider& setLayers(std::string_view part, Layers layers);
    /// Makes the whole body meet these layers, and no others.
    Collider& setMask(Layers mask) { return setMask({}, mask); }
    /// The same for one part and all inside it.
    Collider& setMask(std::string_view part, Layers mask);

    // What the setters have set.

    [[nodiscard]] BodyType type() const;                                             ///< See World::type.
    [[nodiscard]] float mass() const;                                                ///< See World::mass.
    [[nodiscard]] float friction() const;                                            ///< See World::friction.
    [[nodiscard]] float restitution() const;                                         ///< See World::restitution.
    [[nodiscard]] float damping() const;                                             ///< See World::damping.
    [[nodiscard]] float angularDamping() const;                                      ///< See World::angularDamping.
    [[nodiscard]] float gravityScale() const;                                        ///< See World::gravityScale.
    [[nodiscard]] bool hasFixedRotation() const;                                     ///< See World::hasFixedRotation.
    [[nodiscard]] Axes lockedAxes() const;                                           ///< See World::lockedAxes.
    [[nodiscard]] std::optional<float> topSpeed() const;                             ///< See World::topSpeed.
    [[nodiscard]] bool isEnabled() const;                                            ///< See World::isEnabled.
    [[nodiscard]] CollisionGroup collisionGroup() const;                             ///< See World::collisionGroup.
    [[nodiscard]] Hitbox hitbox() const;                                             ///< See World::hitbox.
    [[nodiscard]] HitRules hitRules() const;                                         ///< See World::hitRules.
    [[nodiscard]] bool isPartEnabled(std::string_view part) const;                   ///< See World::isPartEnabled.
    [[nodiscard]] Pose partPose(std::string_view part) const;                        ///< See World::partPose.
    [[nodiscard]] Material material(std::string_view part = {}) const;               ///< See World::material.
    [[nodiscard]] std::optional<ForceField> field(std::string_view part = {}) const; ///< See World::field.
    [[nodiscard]] Layers layers(std::string_view part = {}) const;                   ///< See World::layers.
    [[nodiscard]] Layers mask(std::string_view part = {}) const;                     ///< See World::mask.

    // As in HitRules.

    /// It then neither strikes nor collides with `owner`, which must have a Collider.
    Collider& setOwner(Object owner);
    /// If false, its first strike is its last until a new swing.
    Collider& setPierce(bool pierce);
    /// Lets it strike the same target again after so many seconds; 0 for never.
    Collider& setHitInterval(float seconds);

    /// Moves a kinematic character, and its object, for one step; see Mover::move. Call it once a step.
    /// After the world's step, the character catches up with the platforms that have moved.
    MoveResult moveAndSlide(Vec2 velocity);
    /// The result that moveAndSlide() would give. It changes nothing.
    [[nodiscard]] MoveResult tryMove(Vec2 velocity) const;
    /// Whether its Solid parts would be clear of others at a place in the world. See World::fitsAt.
    [[nodiscard]] bool fitsAt(Vec2 position) const;
    /// Whether they would be with another hitbox, such as the one for standing up. See World::fitsWith.
    [[nodiscard]] bool fitsWith(const Hitbox& hitbox) const;
    /// Knows whether it is on a floor.
    [[nodiscard]] const Mover& mover() const;
    /// A character that is on a floor stays on it. Throws Error for a setting that is out of range.
    Collider& setMover(const MoverSettings& settings);

private:
    friend class CollisionModule;
    struct Handlers;
    /// By the index of their bodies; null where there is none.
    using Roster = std::vector<Collider*>;

    struct State {
        BodyId body;
        Placement placement; ///< As the body has it.
        std::size_t frameCount = 1;
        bool coasting = false;                    ///< It has a velocity or spin of its own.
        std::shared_ptr<const Handlers> handlers; ///< Replaced, never changed, so running ones can add more.
        std::shared_ptr<Mover> mover;
        bool slid = false; ///< moveAndSlide() has run, and the character has not caught up since.
    };

    void changed(Change change) override;
    void removed() override;
    [[nodiscard]] std::any save() const override;
    void restore(const std::any& state) override;

    void followObject(Change change);
    void followSprite(Change change);
    /// Puts the object where the body is.
    void followBody();
    /// A snapshot may share the mover.
    Mover& ownMover();
    /// Brings a character level with a floor that the world's step has moved.
    void catchUp();
    void setMotion(std::optional<Vec2> velocity, std::optional<Angle> spin);
    template <typename Call>
    Collider& apply(const Call& call);
    template <typename List, typename Handler>
    Collider& listen(List Handlers::*list, std::optional<std::string_view> part, Handler handler);
    /// Makes an object for a body that came off this one.
    [[nodiscard]] Object adopt(BodyId piece) const;
    void enrol();
    void withdraw();

    CollisionModule& m_module;
    std::shared_ptr<Roster> m_roster; ///< Shared, since a snapshot may keep a collider for longer than the module.
    State m_state;
    bool m_leading = false; ///< The body is moving the object, so the object's news is only an echo.
};

} // namespace carom
