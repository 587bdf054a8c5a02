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
    int z = 0;
    std::string name;
};

/// All that a snapshot keeps beside the nodes.
struct SceneLists {
    std::vector<std::uint32_t> vacant; ///< The last is used first.
    std::vector<std::uint32_t> destroyed;
    std::vector<std::uint32_t> untidy;
    std::vector<Component*> updating; ///< Oldest first.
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

    void beginStep();
    void update(float seconds) const;
    void endStep();
    void draw(Canvas& canvas);

    Engine& engine;
    std::vector<std::unique_ptr<SceneNode>> nodes;
    std::vector<Component*> due;                     ///< Those that this step updates.
    std::vector<std::shared_ptr<Component>> retired; ///< Freed when the step ends.
    std::uint64_t stamp = 1;                         ///< Goes up with each step, paused or not.
    bool stepping = false;
    /// Tells this scene's snapshots from those of another that once had the same address.
    std::shared_ptr<const SceneData*> identity = std::make_shared<const SceneData*>(this);

private:
    void sweep();
};

[[nodiscard]] std::string describe(const SceneNode& node);
/// Throws Error, naming the object, for a number that is not finite or is past carom::limits.
void check(const SceneNode& node, const LocalTransform& local);

} // namespace carom::priv
