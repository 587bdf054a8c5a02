/// The collision library's main header. Units are pixels and seconds, with y down and angles clockwise on screen.
#pragma once

#include <carom/collision/backend.hpp>
#include <carom/collision/explanation.hpp>
#include <carom/collision/jobs.hpp>
#include <carom/collision/ragdoll.hpp>

namespace carom {

/// How pairs of nearby bodies are found. It changes cost, never an answer.
enum class BroadPhase : std::uint8_t {
    Auto,     ///< Whichever of the others suits the step.
    Pairwise, ///< Every pair, once.
    Hash,     ///< A spatial hash with a level for each size of body.
    Bsp,      ///< A binary space partition.
    Bvh       ///< A bounding-volume tree.
};

/// "auto", "pairwise", "hash", "bsp" or "bvh".
[[nodiscard]] std::string_view nameOf(BroadPhase kind);
/// The reverse of nameOf(). Throws Error, listing the names, for any other.
[[nodiscard]] BroadPhase broadPhaseNamed(std::string_view name);

/// The vector instruction sets that this build can use on this processor, best first; the last is "scalar".
[[nodiscard]] std::vector<std::string> simdTargets();

/// The settings with which a World starts.
struct WorldSettings {
    Vec2 gravity{};               ///< px/s².
    std::optional<Walls> walls{}; ///< Around the world, if it has any.
    bool sleep = true;            ///< Whether dynamic bodies at rest stop costing time.
    /// px. A strike goes to the highest priority among the Hurt parts that it reaches within this way of first touch.
    float hitWindow = 4;

    // These change cost, never an answer.

    BroadPhase broadPhase = BroadPhase::Auto; ///< How nearby bodies are found.
    bool gates = true;                        ///< If false, every leaf is tested.
    std::string simd = "auto";                ///< Or one of simdTargets().
    std::size_t threads = 1;                  ///< Of the built-in pool, the caller's included; 0 for one per core.
    JobSystem* jobs = nullptr;                ///< Used in place of the pool. It must outlive the world.

    // This changes both.

    /// The effort spent on lasting contacts and joints: substeps in each 1/60 s, from 1 to limits::substeps. More make
    /// piles stiffer, and cost time in proportion. Impacts are exact at any value.
    int substeps = 4;
};

/// Returns false if two Solid parts that are about to push each other should pass instead.
using ContactPredicate = std::function<bool(const Touch&)>;

/// A buffer for World::save. Reuse it: once it has grown, saving allocates nothing.
class Snapshot {
public:
    /// Makes an empty one, for World::save to fill.
    Snapshot();
    /// Takes over all that the other has.
    Snapshot(Snapshot&&) noexcept;
    /// Takes over all that the other has, in place of its own.
    Snapshot& operator=(Snapshot&&) noexcept;
    ~Snapshot();

private:
    friend class World;
    struct Data;
    std::unique_ptr<Data> m_data;
};

/// Holds bodies, moves them, and reports what touches.
///
/// Any call throws Error, and changes nothing, if given a stale handle, a number that is not finite or is past
/// carom::limits, or a part, clip or backend that does not exist (the message lists those that do).
/// Const calls may run on several threads at once, while no other call runs.
class World {
public:
    /// Makes an empty world with no gravity and no walls.
    World();
    /// Makes a world with no bodies but the walls, if the settings have those.
    explicit World(const WorldSettings& settings);
    /// Builds a scene, whose gravity and walls replace those of `settings`. bodies() then follows the scene's order.
    World(const SceneDef& scene, WorldSettings settings);
    /// A template only so that `World{{.gravity = ...}}` means the settings.
    template <typename = void>
    explicit World(const SceneDef& scene) : World(scene, {}) {}
    /// A world that was moved from may only be destroyed or assigned to.
    World(World&&) noexcept;
    /// Takes over all that the other has, in place of its own.
    World& operator=(World&&) noexcept;
    ~World();

    // Stepping

    /// Advances by up to limits::stepSeconds. A step of zero changes nothing and has no events.
    void step(float seconds = 1.0F / 60);

    // The last step's results. They stay valid, whatever is created or destroyed, until the next step or restore.

    /// An event for each pair of parts that began or ceased to touch, in order of time.
    [[nodiscard]] std::span<const TouchEvent> partEvents() const;
    /// For each pair of bodies and kind of touch: the begin of the first parts to touch and the end of the last.
    [[nodiscard]] std::span<const TouchEvent> bodyEvents() const;
    /// The strikes of Hit parts on Hurt parts, in order of time.
    [[nodiscard]] std::span<const Hit> hits() const;
    /// The meetings of Hit parts that ask for them, once in each swing, by time.
    [[nodiscard]] std::span<const Clash> clashes() const;
    /// The blows to bodies that have an impact speed, by time. Resting contacts give none.
    [[nodiscard]] std::span<const ImpactEvent> impacts() const;
    /// The joints that broke, by index.
    [[nodiscard]] std::span<const JointBreak> jointBreaks() const;
    /// How much work the last step did.
    [[nodiscard]] const Counters& counters() const;
    /// Where the last step's time went.
    [[nodiscard]] const StageTimes& stageTimes() const;

    /// The reported touches that have begun and not ended, between bodies that still exist.
    [[nodiscard]] std::vector<Touch> touches() const;
    /// Those of one body, which is `a` in each.
    [[nodiscard]] std::vector<Touch> touches(BodyId body) const;
    /// The solid contacts of the last step, reported or not, between bodies that were awake and still exist.
    [[nodiscard]] std::vector<Contact> contacts() const;

    // Settings

    /// The settings as they are now.
    [[nodiscard]] const WorldSettings& settings() const;
    /// Sets the acceleration of dynamic bodies, in px/s². Positive y is down.
    void setGravity(Vec2 gravity);
    /// Sets the effort spent on piles and joints. See WorldSettings::substeps. It is a setting, so a snapshot does not
    /// hold it.
    void setSubsteps(int substeps);
    /// Puts walls around the world, moves them, or takes them away.
    void setWalls(const std::optional<Walls>& walls);
    /// The body of the walls, or null. It can be asked about and made to report, but not moved or destroyed.
    [[nodiscard]] BodyId walls() const;
    /// Chooses how nearby bodies are found. It changes cost, never an answer.
    void setBroadPhase(BroadPhase kind);
    /// See WorldSettings::gates.
    void setGates(bool enabled);

    // Backends

    /// Adds another solver, for useBackend(). Throws Error if the name is taken. Our own solver is always there, as
    /// "carom".
    void addBackend(std::unique_ptr<Backend> backend);
    /// Swaps solvers. Everything carries over, and no event comes of it.
    void useBackend(std::string_view name);
    /// The name of the backend in use.
    [[nodiscard]] std::string backend() const;
    /// The names of all that can be used.
    [[nodiscard]] std::vector<std::string> backends() const;
    /// What the backend in use approximates, or cannot do.
    [[nodiscard]] BackendLimits backendLimits() const;

    // Bodies

    /// Makes a body, which queries see at once.
    BodyId create(const BodyDef& def);
    /// Removes a body and its joints. Its touches end in the next step. Destroying a body that is already gone is an
    /// Error: see contains().
    void destroy(BodyId body);
    /// False for the null handle, and once the body has been destroyed.
    [[nodiscard]] bool contains(BodyId body) const;
    /// The number of bodies, not counting the walls.
    [[nodiscard]] std::size_t bodyCount() const;
    /// Every body but the walls.
    [[nodiscard]] std::vector<BodyId> bodies() const;

    /// The body as it is now, with all changes to its parts and tiles worked into the hitbox.
    [[nodiscard]] BodyDef describe(BodyId body) const;
    /// Every body and joint, in the order of bodies() and joints(). Owners are left out, since a handle means nothing
    /// in another world. A joint to the walls becomes a joint to the world.
    [[nodiscard]] SceneDef describe() const;

    /// The name that the body was made with.
    [[nodiscard]] std::string name(BodyId body) const;
    /// The game's own number for the body.
    [[nodiscard]] std::uint64_t userData(BodyId body) const;
    /// Sets userData().
    void setUserData(BodyId body, std::uint64_t value);
    /// Whether the body is static, kinematic or dynamic.
    [[nodiscard]] BodyType type(BodyId body) const;
    /// Makes the body static, kinematic or dynamic.
    void setType(BodyId body, BodyType type);
    /// The body's own friction and restitution are those of the parts that have none in their Material.
    [[nodiscard]] float friction(BodyId body) const;
    /// Sets friction(), which must be 0 or more.
    void setFriction(BodyId body, float friction);
    /// The share of its speed that the body keeps in a bounce, from 0 to 1.
    [[nodiscard]] float restitution(BodyId body) const;
    /// Sets restitution().
    void setRestitution(BodyId body, float restitution);
    /// The rate per second at which the body slows by itself. See BodyDef::damping.
    [[nodiscard]] float damping(BodyId body) const;
    /// Sets damping().
    void setDamping(BodyId body, float damping);
    /// The same as damping(), unless it was set apart.
    [[nodiscard]] float angularDamping(BodyId body) const;
    /// Gives the spin a damping of its own or, with none given, that of the speed again.
    void setAngularDamping(BodyId body, std::optional<float> damping);
    /// What the world's gravity is multiplied by for this body.
    [[nodiscard]] float gravityScale(BodyId body) const;
    /// Sets gravityScale(). At 0 the body floats, and below 0 it rises.
    void setGravityScale(BodyId body, float scale);
    /// True if collisions and torques do not turn the body.
    [[nodiscard]] bool hasFixedRotation(BodyId body) const;
    /// Sets hasFixedRotation(), as for a character that must stay upright.
    void setFixedRotation(BodyId body, bool fixed);
    /// The axes of the world along which the body does not move, if it is dynamic.
    [[nodiscard]] Axes lockedAxes(BodyId body) const;
    /// Sets lockedAxes().
    void setLockedAxes(BodyId body, Axes axes);
    /// The px/s to which the body is slowed if it is dynamic and goes faster, if there is such a limit.
    [[nodiscard]] std::optional<float> topSpeed(BodyId body) const;
    /// Sets topSpeed(), or takes the limit away.
    void setTopSpeed(BodyId body, std::optional<float> speed);
    /// The begin and end events that the body asks for.
    [[nodiscard]] Report report(BodyId body) const;
    /// Sets report().
    void setReport(BodyId body, Report report);
    /// The closing speed in px/s above which a blow to the body is listed in impacts(), if any is.
    [[nodiscard]] std::optional<float> impactSpeed(BodyId body) const;
    /// Sets impactSpeed(). With none, the body asks for no impact events.
    void setImpactSpeed(BodyId body, std::optional<float> speed);

    /// False while the body is switched off.
    [[nodiscard]] bool isEnabled(BodyId body) const;
    /// A body that is switched off keeps its handle, place and velocity, and can be read and changed. It costs no time,
    /// does not move, takes no forces, and nothing meets it, not even a query. Its touches end in the next step.
    void setEnabled(BodyId body, bool enabled);

    // Filters. Sensors and fields heed none of these, only layers.

    /// The group whose other bodies this one passes through.
    [[nodiscard]] CollisionGroup collisionGroup(BodyId body) const;
    /// Puts the body in a group or, with CollisionGroup::None, in none.
    void setCollisionGroup(BodyId body, CollisionGroup group);
    /// True if setPairIgnored() has told these two to ignore each other.
    [[nodiscard]] bool isPairIgnored(BodyId a, BodyId b) const;
    /// While two bodies ignore each other, they neither collide nor strike each other. An Error if they are the same.
    void setPairIgnored(BodyId a, BodyId b, bool ignored = true);
    /// False if one owns the other, or they share a group, ignore each other or have a joint that lets them pass.
    [[nodiscard]] bool mayCollide(BodyId a, BodyId b) const;
    /// Says whether two bodies, as they are now, collide, sense and strike each other and, if not, why. It is meant for
    /// debugging, and allocates. It asks the contact predicate, if that concerns the two, and must then not run beside
    /// calls on other threads. An Error if they are the same body.
    [[nodiscard]] PairExplanation explain(BodyId a, BodyId b) const;

    /// The predicate is asked about each contact of a dynamic body in which either body filters its contacts. It runs
    /// on the stepping thread, in every step in which the two are close and awake, and perhaps more than once.
    /// It may read the world, whose bodies are where the step began; a call that changes the world throws Error.
    /// If it throws, the contact is accepted, the step is finished, and step() then throws the first such exception.
    /// Snapshots do not hold it. An empty one accepts all.
    void setContactPredicate(ContactPredicate predicate);
    /// True if the body's contacts are put to the predicate of setContactPredicate().
    [[nodiscard]] bool filtersContacts(BodyId body) const;
    /// Sets filtersContacts().
    void setFiltersContacts(BodyId body, bool filters);

    // Motion

    /// The body's position and angle.
    [[nodiscard]] Pose pose(BodyId body) const;
    /// Where the body's origin is.
    [[nodiscard]] Vec2 position(BodyId body) const;
    /// How far the body is turned, clockwise. It is not wrapped, so it counts whole turns.
    [[nodiscard]] Angle angle(BodyId body) const;
    /// Moves a kinematic body. Queries see it there at once; the next step sweeps it from where the last one left it,
    /// turning the short way round, and it pushes and strikes what is in between. That step ignores, and ends, any
    /// velocity that the body was given. Other types of body are teleported.
    void moveTo(BodyId body, Pose pose);
    /// The same, keeping the body's angle.
    void moveTo(BodyId body, Vec2 position);
    /// Puts a body somewhere with no sweep. Its velocity stays.
    void teleport(BodyId body, Pose pose);
    /// The same, keeping the body's angle.
    void teleport(BodyId body, Vec2 position);

    /// The velocity of the body's centre of mass, in px/s. For a body that moveTo() drives, this and spin() are those
    /// of its last step.
    [[nodiscard]] Vec2 velocity(BodyId body) const;
    /// How fast the body turns: an angle per second, clockwise.
    [[nodiscard]] Angle spin(BodyId body) const;
    /// The velocity of the body's material at a point of the world, which includes its spin.
    [[nodiscard]] Vec2 velocityAt(BodyId body, Vec2 point) const;
    /// Sets velocity(). An Error on a static body, unless zero.
    void setVelocity(BodyId body, Vec2 velocity);
    /// A body spins about its centre of mass, which is seldom its origin. For a kinematic body, see setPivot().
    void setSpin(BodyId body, Angle spin);
    /// What setPivot() last gave it.
    [[nodiscard]] std::optional<Vec2> pivot(BodyId body) const;
    /// Chooses the point about which a kinematic body spins, and whose velocity velocity() is, in place of its centre
    /// of mass. It counts from the body's origin, in the hitbox's pixels, so `Vec2{}` swings a door about its origin.
    void setPivot(BodyId body, std::optional<Vec2> pivot);

    // These move dynamic bodies only. Without a point, which is in the world, they act on the centre of mass.

    /// Pushes the body throughout the next step. The force is in mass times px/s².
    void applyForce(BodyId body, Vec2 force, std::optional<Vec2> point = {});
    /// Turns the body clockwise throughout the next step. The torque is in mass times px²/s² per radian.
    void applyTorque(BodyId body, float torque);
    /// Changes the body's velocity at once. The impulse is in mass times px/s.
    void applyImpulse(BodyId body, Vec2 impulse, std::optional<Vec2> point = {});
    /// Gives its impulses at once. Returns each body that it reached, nearest first.
    std::vector<ExplosionHit> explode(const Explosion& explosion);

    /// What the body has, or would have if it were dynamic. The centre is in the world.
    [[nodiscard]] MassProperties mass(BodyId body) const;
    /// Sets the mass or, with none given, takes it from area and density. Either way it is spread over the Solid parts
    /// as they are now: mass follows frames and part changes only through this call.
    void setMass(BodyId body, std::optional<float> mass = {});

    /// True for a dynamic body that has come to rest, and costs no time until something touches or changes it.
    [[nodiscard]] bool isAsleep(BodyId body) const;
    /// Wakes a sleeping body, and all that rest against it or are joined to it. Changing a body does this by itself.
    void wake(BodyId body);
    /// Lets a body fall through the one-way parts that it stands on. The next ones block it again.
    void dropThrough(BodyId body);
    /// True from dropThrough() until the body has left the surface.
    [[nodiscard]] bool isDropping(BodyId body) const;

    // Hitboxes. A part is named by its path, or by any end of its path that only one part has.

    /// The body's hitbox as it was given, without later changes to its parts.
    [[nodiscard]] Hitbox hitbox(BodyId body) const;
    /// Gives the body another hitbox. Resets the body's frame, parts, tiles, swings and mass from area. Parts that keep
    /// their paths stay in touch.
    void setHitbox(BodyId body, const Hitbox& hitbox);
    /// Stretches the hitbox about its origin. Mass from area follows the scale. Mirror a body with a scale of (-1, 1).
    void setScale(BodyId body, Vec2 scale);
    /// The body's scale, as describe() gives it.
    [[nodiscard]] Vec2 scale(BodyId body) const;
    /// The map from the hitbox's pixels to the body's frame: its scale and origin, and any shear.
    [[nodiscard]] Transform hitboxTransform(BodyId body) const;
    /// Sets hitboxTransform().
    void setHitboxTransform(BodyId body, const Transform& transform);

    /// The number of the frame that the body's hitbox shows, from 0.
    [[nodiscard]] std::size_t frame(BodyId body) const;
    /// Shows one frame and stops any clip.
    void setFrame(BodyId body, std::size_t frame);
    /// Like setFrame(), for each frame that an animation of the game's own passes through. The frame then strikes in
    /// the next step even if others are shown before that, and in its turn, so a fast animation misses no hit.
    void advanceToFrame(BodyId body, std::size_t frame);
    /// Starts a clip from its beginning, as a new swing; "" is all frames in a loop. Steps advance it.
    void play(BodyId body, std::string_view clip);
    /// False once a clip has run out of repeats, and after setFrame().
    [[nodiscard]] bool isPlaying(BodyId body) const;
    /// The name of the clip that was last started.
    [[nodiscard]] std::string clip(BodyId body) const;

    /// The part with this name, to compare with those in events, and to pose it with no search by name.
    [[nodiscard]] Part part(BodyId body, std::string_view name) const;
    /// Frees the names of parts that no body, snapshot, touch or current event has, and returns how many. A Part that
    /// the game kept for such a name then means nothing, and its index may be given to another.
    std::size_t releasePartNames();
    /// False if the part has been switched off.
    [[nodiscard]] bool isPartEnabled(BodyId body, std::string_view part) const;
    /// Switches a part, and all inside it, off or on. Switching it on starts a new swing.
    void setPartEnabled(BodyId body, std::string_view part, bool enabled);
    /// Moves and turns a part, and all inside it, away from where the hitbox has it, in the part's own frame.
    /// It is to a part what moveTo() is to a body: queries see it there at once, and in the next step its Solid shapes
    /// go there from where the last step left them, turning the short way round, and push and carry what they meet.
    /// Only the first pose of a body allocates.
    void setPartPose(BodyId body, std::string_view part, Pose pose);
    /// The same for a handle from part().
    void posePart(BodyId body, Part part, Pose pose);
    /// The same for many, as a skeletal animation gives them: `poses[i]` is for `parts[i]`.
    void poseParts(BodyId body, std::span<const Part> parts, std::span<const Pose> poses);
    /// Poses a part with no sweep and no velocity.
    void teleportPart(BodyId body, std::string_view part, Pose pose);
    /// The same for many.
    void teleportParts(BodyId body, std::span<const Part> parts, std::span<const Pose> poses);
    /// What setPartPose() last gave it.
    [[nodiscard]] Pose partPose(BodyId body, std::string_view part) const;
    /// From the part's own frame to the world, for drawing it. An Error if the current frame lacks the part.
    [[nodiscard]] Transform partTransform(BodyId body, std::string_view part) const;
    /// Like velocityAt(), with the part's own motion added: that of the poses given since the last step or, if there
    /// are none, that of the last step. An Error if the current frame lacks the part.
    [[nodiscard]] Vec2 partVelocityAt(BodyId body, std::string_view part, Vec2 point) const;

    /// Turns a part, with all inside it, into a dynamic body, in place and with the velocity that it has. The new
    /// body's origin is the part's pivot, and its parts keep their paths. It takes its share of the mass from the old
    /// body, on which the part is switched off. An Error if the part has no shape now, or holds tiles.
    BodyId detach(BodyId body, std::string_view part, const DetachOptions& options = {});
    /// Gives each chosen part a body as detach() does, hinged at its pivot to the body of the part around it. Returns
    /// them with each after the one that it hangs from. If the whole body becomes a ragdoll, it is itself the first:
    /// it turns dynamic, and keeps the shapes that no other takes.
    std::vector<Limb> makeRagdoll(BodyId body, const RagdollDef& def = {});

    // The next setters act on a part and all inside it, whatever those set themselves. The part "" is the whole body.

    /// All the layers that the part's shapes are on.
    [[nodiscard]] Layers layers(BodyId body, std::string_view part = {}) const;
    /// Puts the part on these layers, and on no others.
    void setLayers(BodyId body, std::string_view part, Layers layers);
    /// All the layers that the part's shapes meet.
    [[nodiscard]] Layers mask(BodyId body, std::string_view part = {}) const;
    /// Makes the part meet these layers, and no others.
    void setMask(BodyId body, std::string_view part, Layers mask);
    /// That of the part's first shape, with every value filled in.
    [[nodiscard]] Material material(BodyId body, std::string_view part = {}) const;
    /// Sets those values that `material` has. With a density, the body's mass is worked out again, as by setMass().
    void setMaterial(BodyId body, std::string_view part, const Material& material);
    /// That of the part's first Sensor shape that has one.
    [[nodiscard]] std::optional<ForceField> field(BodyId body, std::string_view part = {}) const;
    /// Fills the part's Sensor shapes with a field. An Error if the part has no Sensor shape. `ForceField{}` does
    /// nothing, and so switches a field off.
    void setField(BodyId body, std::string_view part, const ForceField& field);

    /// The tile in a cell, or 0 for none. An Error if the body has no tile grid, or the cell is not in it.
    [[nodiscard]] TileId tile(BodyId body, Cell cell) const;
    /// Puts a tile in a cell of this body's grid, or empties it with 0, and wakes what rested there.
    void setTile(BodyId body, Cell cell, TileId tile);
    /// Adds a kind of tile to the body's grid, for setTile(). Cells, changes to parts and swings stay as they are, and
    /// hitbox() then has the tile. It takes time in proportion to the number of cells.
    TileId addTile(BodyId body, const Hitbox& tile);
    /// The cell that a point of the world is in, filled or not. Nothing if the point is outside the grid.
    [[nodiscard]] std::optional<Cell> cellAt(BodyId body, Vec2 point) const;
    /// The middle of a cell, in the world.
    [[nodiscard]] Vec2 cellCenter(BodyId body, Cell cell) const;

    // Joints. Making, changing or destroying one wakes its bodies. Destroying a body destroys its joints.
    // Anchors and axes follow a body's scale, and once both bodies are mirrored the joint's angles are reversed.
    // When the next step begins, the dynamic bodies joined to a teleported one come along, unless they were teleported
    // too or are also joined to something fixed.

    /// Joins `b` to `a`, or to the world if `a` is null.
    JointId join(BodyId a, BodyId b, const JointDef& def);
    /// Destroying a joint that is already gone is an Error: see containsJoint().
    void destroyJoint(JointId joint);
    /// False for the null handle, and once the joint has broken or been destroyed.
    [[nodiscard]] bool containsJoint(JointId joint) const;
    /// The number of joints.
    [[nodiscard]] std::size_t jointCount() const;
    /// By index. In a world that was built from a scene, that is the scene's order.
    [[nodiscard]] std::vector<JointId> joints() const;
    /// Those of one body, oldest first.
    [[nodiscard]] std::vector<JointId> jointsOf(BodyId body) const;
    /// Its bodies, anchors, angle, length, speeds and load.
    [[nodiscard]] JointState jointState(JointId joint) const;
    /// The definition that would make the joint as it is now, between its bodies where they are now.
    [[nodiscard]] JointDef describeJoint(JointId joint) const;

    // Each of these sets the JointDef field of its name, and std::nullopt takes the option away.

    /// Sets how far a hinge may turn.
    void setAngleLimits(JointId joint, const std::optional<AngleLimits>& range);
    /// Sets how far a joint may slide or stretch.
    void setLengthLimits(JointId joint, const std::optional<LengthLimits>& range);
    /// Sets the motor that turns a hinge or a wheel.
    void setAngularMotor(JointId joint, const std::optional<AngularMotor>& motor);
    /// Sets the motor that drives a slider or a distance joint.
    void setLinearMotor(JointId joint, const std::optional<LinearMotor>& motor);
    /// Sets the joint's spring.
    void setSpring(JointId joint, const std::optional<JointSpring>& spring);
    /// Sets the length of a rod, or that of a spring at rest.
    void setLength(JointId joint, float length);
    /// Sets the point of the world that a drag joint pulls towards.
    void setTarget(JointId joint, Vec2 target);
    /// Sets the most force with which a drag joint pulls.
    void setMaxForce(JointId joint, std::optional<float> force);
    /// Sets the force above which the joint breaks.
    void setBreakForce(JointId joint, std::optional<float> force);
    /// Sets the torque above which the joint breaks.
    void setBreakTorque(JointId joint, std::optional<float> torque);

    // Hits

    /// How the body's Hit parts strike.
    [[nodiscard]] HitRules hitRules(BodyId body) const;
    /// Replaces all of hitRules().
    void setHitRules(BodyId body, const HitRules& rules);
    /// Starts a new swing for one part and all inside it or, by default, for the whole body.
    void rearm(BodyId body, std::string_view part = {});

    // Queries. They see bodies as they are now, and have no cap on results. Touching counts as meeting.
    // Batches replace the contents of `results`, in the order of their queries.

    /// The first part in the way.
    [[nodiscard]] std::optional<QueryHit> cast(const Ray& ray, const QueryFilter& filter = {}) const;
    /// The first part in the way of a moving shape.
    [[nodiscard]] std::optional<QueryHit> cast(const ShapeCast& shape, const QueryFilter& filter = {}) const;
    /// True if any part is in the way of a ray. It is quicker than cast().
    [[nodiscard]] bool castAny(const Ray& ray, const QueryFilter& filter = {}) const;
    /// True if any part is in the way of a moving shape.
    [[nodiscard]] bool castAny(const ShapeCast& shape, const QueryFilter& filter = {}) const;
    /// Each part in the way, closest first.
    [[nodiscard]] std::vector<QueryHit> castAll(const Ray& ray, const QueryFilter& filter = {}) const;
    /// Each part in the way of a moving shape, closest first.
    [[nodiscard]] std::vector<QueryHit> castAll(const ShapeCast& shape, const QueryFilter& filter = {}) const;
    /// Casts many rays. QueryHit::query says which of them a result answers.
    void castBatch(std::span<const Ray> rays, std::vector<QueryHit>& results, Pick pick = Pick::Closest,
                   const QueryFilter& filter = {}) const;
    /// The same for many moving shapes.
    void castBatch(std::span<const ShapeCast> shapes, std::vector<QueryHit>& results, Pick pick = Pick::Closest,
                   const QueryFilter& filter = {}) const;

    /// The part that a point or shape overlaps most deeply.
    [[nodiscard]] std::optional<QueryHit> overlap(const Probe& probe, const QueryFilter& filter = {}) const;
    /// True if it overlaps any part. It is quicker than overlap().
    [[nodiscard]] bool overlapAny(const Probe& probe, const QueryFilter& filter = {}) const;
    /// Each part that it overlaps, deepest first.
    [[nodiscard]] std::vector<QueryHit> overlapAll(const Probe& probe, const QueryFilter& filter = {}) const;
    /// Tests many points or shapes. QueryHit::query says which of them a result answers.
    void overlapBatch(std::span<const Probe> probes, std::vector<QueryHit>& results, Pick pick = Pick::All,
                      const QueryFilter& filter = {}) const;

    /// The closest part no further than `range` px from a point or shape. The range may be infinite.
    [[nodiscard]] std::optional<QueryHit> nearest(const Probe& probe, float range,
                                                  const QueryFilter& filter = {}) const;
    /// Finds what is near each of many points or shapes. QueryHit::query says which of them a result answers.
    void nearestBatch(std::span<const Probe> probes, float range, std::vector<QueryHit>& results,
                      Pick pick = Pick::Closest, const QueryFilter& filter = {}) const;

    // Whether Solid parts would be clear of all the Solid parts that they collide with. Touching counts as clear, and
    // one-way parts are never in the way. An animated hitbox that is given is taken at its first frame.

    /// For a body that is yet to be made.
    [[nodiscard]] bool fits(const Hitbox& hitbox, Pose pose) const;
    /// For a body as it is, somewhere else.
    [[nodiscard]] bool fitsAt(BodyId body, Pose pose) const;
    /// For a body with another hitbox, which takes on its scale and origin. By default, where it is now.
    [[nodiscard]] bool fitsWith(BodyId body, const Hitbox& hitbox, std::optional<Pose> pose = {}) const;

    // Looking inside, in world coordinates

    /// The smallest upright rectangle around the parts that are switched on; around the whole of a tile grid.
    [[nodiscard]] Rect bounds(BodyId body) const;
    /// The convex shapes of a body's parts that are switched on.
    [[nodiscard]] std::vector<BodyPiece> pieces(BodyId body) const;
    /// The pieces of all bodies that touch a region, by body.
    [[nodiscard]] std::vector<BodyPiece> pieces(const Rect& region, const QueryFilter& filter = {}) const;
    /// The gates of the bodies whose bounds touch a region.
    [[nodiscard]] std::vector<BodyGate> gates(const Rect& region) const;
    /// Makes steps note which gates they open, at a small cost.
    void traceGates(bool enabled);
    /// What traceGates() was last given.
    [[nodiscard]] bool isTracingGates() const;

    // Rollback

    /// Copies all that steps and calls can change, except the backend and the settings that change only cost.
    /// Geometry is shared, not copied.
    void save(Snapshot& snapshot) const;
    /// Goes back to a snapshot of this world; any other is an Error. On our solver the same calls then give the same
    /// bits, events and handles again. So a handle made after the save must be forgotten: it may be given out anew.
    void restore(const Snapshot& snapshot);
    /// Covers every bit of every body's pose and velocity. On our solver it is the same on every machine.
    [[nodiscard]] std::uint64_t hash() const;

    // Saved worlds, for saved games, replays and players who join late

    /// All that a snapshot holds, with the hitboxes and the settings `sleep`, `hitWindow` and `substeps`, as bytes that
    /// any machine and any later release can load. An Error past limits::savedBytes or limits::savedPieces.
    [[nodiscard]] std::vector<std::byte> toBytes() const;
    /// Replaces all of that by what toBytes() gave, in this process or another. On our solver, and in the release that
    /// saved them, the same calls then give the same bits, events and handles as in the world that was saved.
    /// Bytes that are cut short, damaged, newer than this release or past a limit are an Error, and change nothing.
    void loadBytes(std::span<const std::byte> bytes);

private:
    friend class Mover;
    struct Data;
    std::unique_ptr<Data> m_data;
};

} // namespace carom
