/// What a Scene holds. Nothing is freed before a step ends, so code that is running may destroy anything.
#pragma once

#include <carom/engine/scene.hpp>

namespace carom::priv {

struct LocalTransform {
    Pose pose;
    Vec2 scale{1, 1};
    Vec2 origin;
};

struct ComponentSlot {
    const std::type_info* type = nullptr; ///< Null for a function, and once removed.
    std::shared_ptr<Component> component;
    void* value = nullptr; ///< What Object::find gives.
    bool removed = false;
};

/// How fast time runs, for the game or for one object. Steps are numbered as Engine::steps() counts them.
struct Tempo {
    float scale = 1;
    std::uint64_t stopsAt = 0;   ///< The first step of the latest hit-stop.
    std::uint64_t resumesAt = 0; ///< The first step after it.

    [[nodiscard]] float rateIn(std::uint64_t step) const { return step >= stopsAt && step < resumesAt ? 0 : scale; }
    // These throw Error, beginning with `what`, for a number out of range.
    void setScale(std::string_view what, float value);
    void stop(std::string_view what, std::uint64_t firstStep, int count);
};

/// Which part of a step's update is running.
enum class StepStage : std::uint8_t { None, Objects, Modules };

struct GameClock {
    std::uint64_t steps = 0;
    /// The objects have had their update in a step that `steps` does not count yet. A snapshot keeps this, so that the
    /// count is right when it is saved in one part of a step and restored in another.
    bool uncounted = false;
    Tempo tempo;

    void count() {
        steps += uncounted ? 1 : 0;
        uncounted = false;
    }
};

enum class Life : std::uint8_t { Vacant, Alive, Destroyed };

struct SceneNode {
    std::uint32_t generation = 0;
    Life life = Life::Vacant;
    bool visible = true;
    bool untidy = false; ///< It has a removed component or a destroyed child.
    ObjectId parent;
    LocalTransform local;
    std::vector<ComponentSlot> components;
    std::vector<ObjectId> children;
    Pose previous;             ///< Where drawing glides from, if `movedIn` is the latest step.
    std::uint64_t movedIn = 0; ///< A value of SceneData::stamp.
    std::uint64_t bornIn = 0;
    std::uint64_t serial = 0; ///< Lower is older.
    Tempo tempo;
    bool retimed = false; ///< It is in SceneLists::retimed.
    int z = 0;
    std::string name;
};

/// All that a snapshot keeps beside the nodes.
struct SceneLists {
    std::vector<std::uint32_t> vacant; ///< The last is used first.
    std::vector<std::uint32_t> destroyed;
    std::vector<std::uint32_t> untidy;
    std::vector<Component*> updating; ///< Oldest first.
    std::vector<ObjectId> retimed;    ///< Those with a time scale, or with a hit-stop that is not over.
    GameClock clock;
    std::uint64_t spawned = 0;
    std::size_t living = 0;
};

struct SceneData : SceneLists {
    explicit SceneData(Engine& owner) : engine(owner) {}

    /// Null if the object is gone.
    [[nodiscard]] SceneNode* find(ObjectId id) const {
        SceneNode* node = id.index < nodes.size() ? nodes[id.index].get() : nullptr;
        return node != nullptr && node->generation == id.generation && node->life != Life::Vacant ? node : nullptr;
    }
    /// For a parent or a child, which always exists.
    [[nodiscard]] SceneNode& at(ObjectId id) const { return *nodes[id.index]; }

    void destroy(ObjectId id);
    static void detach(Component& component);
    void markUntidy(ObjectId id);

    static void tellComponents(const SceneNode& node, Change change);
    /// Tells the descendants too.
    void tellFamily(const SceneNode& node, Change change) const;

    /// The number of the first step whose update has not begun.
    [[nodiscard]] std::uint64_t nextStep() const {
        return clock.steps + (stage == StepStage::Objects || clock.uncounted ? 1 : 0);
    }
    void markRetimed(ObjectId id);

    void beginStep();
    void update() const;
    void endStep();
    void draw(Canvas& canvas);

    Engine& engine;
    std::vector<std::unique_ptr<SceneNode>> nodes;
    std::vector<Component*> due;                     ///< Those that this step updates.
    std::vector<std::shared_ptr<Component>> retired; ///< Freed when the step ends.
    std::uint64_t stamp = 1;                         ///< Goes up with each step, paused or not.
    bool stepping = false;
    StepStage stage = StepStage::None;
    /// Tells this scene's snapshots from those of another that once had the same address.
    std::shared_ptr<const SceneData*> identity = std::make_shared<const SceneData*>(this);

private:
    void sweep();
    void pruneRetimed();
};

[[nodiscard]] std::string describe(const SceneNode& node);
/// Throws Error, naming the object, for a number that is not finite or is past carom::limits.
void check(const SceneNode& node, const LocalTransform& local);

} // namespace carom::priv
