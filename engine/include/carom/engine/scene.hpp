/// The retained scene: objects, their transforms and their components. Units are pixels and seconds, with y down.
#pragma once

#include <carom/core/error.hpp>
#include <carom/core/handle.hpp>
#include <carom/core/transform.hpp>

#include <any>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

namespace carom {

class Canvas;
class Component;
class Engine;
class Scene;

namespace priv {
struct SceneData;
struct SceneNode;
} // namespace priv

/// The number of an Object within its scene, for use as a key.
using ObjectId = Handle<struct ObjectTag>;

/// What happened to a component's object.
enum class Change : std::uint8_t {
    Moved,      ///< Its position, angle, scale or origin was set.
    Carried,    ///< That of an ancestor was.
    Teleported, ///< It or an ancestor jumped, or got another parent.
    Frame,      ///< Its sprite shows another frame.
    Clip        ///< Its sprite started a clip.
};

/// An object's map to the world, split into a rigid part and the rest: it is `Transform::from(pose) * shape`.
struct Placement {
    Pose pose;       ///< The rigid part: where it is in the world, and how it is turned.
    Transform shape; ///< Origin, scale, mirroring and shear. Rigid motion leaves its bits as they are.
};

/// A checked handle to an object in a scene. Copy it freely; it may be used while its Engine lives.
///
/// A destroyed object is not alive() from that moment, but can be used until the step ends, so the code that is
/// running never loses the ground under it. After that, and on the default handle, all but alive(), destroy(), id()
/// and find() throw Error. So does a number that is not finite or is past carom::limits.
class Object {
public:
    /// The default handle, which names no object.
    Object() = default;

    /// False once it is destroyed, and for the default handle.
    [[nodiscard]] bool alive() const;
    /// The same as alive().
    explicit operator bool() const { return alive(); }
    /// Also destroys its children. Safe at any time, and safe twice.
    void destroy() const;

    /// A number that names it within its scene.
    [[nodiscard]] ObjectId id() const { return m_id; }
    /// The name that it was spawned with.
    [[nodiscard]] std::string name() const;
    /// The engine whose scene it is in.
    [[nodiscard]] Engine& engine() const;

    // As in SFML: the local point `origin` is scaled and turned about, and lands on `position`, which is in the
    // parent's local pixels. A negative scale mirrors. Setters return the handle, so they can be chained.

    /// Where its origin is, in its parent's pixels or, if it has no parent, in the world.
    [[nodiscard]] Vec2 position() const;
    /// How far it is turned against its parent, clockwise.
    [[nodiscard]] Angle angle() const;
    /// How much it is stretched along its own axes.
    [[nodiscard]] Vec2 scale() const;
    /// The point of its own pixels that sits on position().
    [[nodiscard]] Vec2 origin() const;
    /// Sets position(). A kinematic collider strikes and pushes what lies on the way.
    Object setPosition(Vec2 position) const;
    /// Sets angle().
    Object setAngle(Angle angle) const;
    /// Sets scale(). A negative one mirrors.
    Object setScale(Vec2 scale) const;
    /// Sets origin().
    Object setOrigin(Vec2 origin) const;
    /// Adds to position().
    Object move(Vec2 offset) const;
    /// Adds to angle().
    Object rotate(Angle angle) const;
    /// Jumps there, with its children: nothing is drawn, struck or pushed on the way.
    Object teleport(Vec2 position) const;
    /// The same, and also sets the angle.
    Object teleport(Pose pose) const;

    /// Where its origin is in the world, whatever its parents.
    [[nodiscard]] Vec2 worldPosition() const;
    /// Its map to the world, as a pose and a shape.
    [[nodiscard]] Placement placement() const;
    /// Sets the position and angle that give this placement().pose. An Error under a parent with a scale of zero.
    Object setWorldPose(Pose pose) const;
    /// From its local pixels to the world.
    [[nodiscard]] Transform transform() const;
    /// The same, where it is drawn: Canvas::progress() of the way through its last step.
    [[nodiscard]] Transform transform(const Canvas& canvas) const;

    /// Its parent, or the default handle if it has none.
    [[nodiscard]] Object parent() const;
    /// The objects whose parent it is.
    [[nodiscard]] std::vector<Object> children() const;
    /// Keeps the local transform; the default handle makes it a root. An Error if it would be its own ancestor,
    /// or past limits::objectDepth. A destroyed parent takes it along.
    Object setParent(Object parent) const;

    /// Objects are drawn from the lowest z to the highest, then oldest first. A child's z adds to its parent's.
    [[nodiscard]] int z() const;
    /// Sets z().
    Object setZ(int z) const;
    /// Hiding an object hides its children. It changes nothing but drawing.
    [[nodiscard]] bool isVisible() const;
    /// Shows or hides it, with its children.
    Object setVisible(bool visible) const;

    // An object has a time of its own, which its children share. Its components and its collider's body follow it.

    /// See setTimeScale().
    [[nodiscard]] float timeScale() const;
    /// Slows or speeds this object's time, on top of Engine::setTimeScale.
    Object setTimeScale(float scale) const;
    /// Stops this object's time for so many steps, as Engine::hitStop does the game's.
    Object hitStop(int steps) const;
    /// How fast its time runs against the game's: its scale times those of its ancestors, up to
    /// Engine::largestTimeScale, or 0 while any of them is in a hit-stop.
    [[nodiscard]] float timeRate() const;
    /// Engine::secondsPerStep() times timeRate(), up to limits::stepSeconds. Its components' updates are given this.
    [[nodiscard]] float secondsPerStep() const;

    /// Adds a component, of which an object has one per type (a second is an Error). One that derives from Component
    /// is given the object before `args`; any other type is plain data. The reference is valid until the end of the
    /// step in which the component is removed or its object destroyed.
    template <typename T, typename... Args>
    T& add(Args&&... args) const;
    /// Its component of this type. Null if it has none, or if the object is gone.
    template <typename T>
    [[nodiscard]] T* find() const;
    /// Its component of this type. An Error if it has none.
    template <typename T>
    [[nodiscard]] T& get() const;
    /// Removes its component of this type, if it has one.
    template <typename T>
    void remove() const {
        removeComponent(typeid(T));
    }

    /// Adds a function that each step calls with this object and the step's length, for as long as the object lives.
    Object onUpdate(std::function<void(Object, float)> update) const;
    /// Adds a function that draws in this object's turn. It is given transform(canvas).
    Object onDraw(std::function<void(Canvas&, const Transform&)> draw) const;

    /// True if both are handles to the same object.
    bool operator==(const Object&) const = default;

private:
    friend class Component;
    friend class Scene;
    friend struct priv::SceneData;

    Object(priv::SceneData* scene, ObjectId id) : m_scene(scene), m_id(id) {}

    [[nodiscard]] priv::SceneData& scene() const;
    [[nodiscard]] priv::SceneNode& node() const;
    void checkVacant(const std::type_info& type) const;
    void attach(const std::type_info* type, std::shared_ptr<Component> component, void* value) const;
    [[nodiscard]] void* findComponent(const std::type_info& type) const;
    [[nodiscard]] void* getComponent(const std::type_info& type) const;
    void removeComponent(const std::type_info& type) const;

    priv::SceneData* m_scene = nullptr;
    ObjectId m_id;
};

/// Behaviour on an object. Derive from it, take the Object as your constructor's first argument, and override what you
/// need. Any of these calls may create and destroy anything.
class Component {
public:
    /// Pass on the object that Object::add gives to your constructor.
    explicit Component(Object object) : m_object(object) {}
    Component(const Component&) = delete;
    Component& operator=(const Component&) = delete;
    virtual ~Component() = default;

    /// The object that has it.
    [[nodiscard]] Object object() const { return m_object; }

protected:
    /// Once, as soon as its object has it. If it throws, the component is removed again.
    virtual void added() {}
    /// Once a step, oldest component first, before the modules. One that is added during a step starts with the next.
    /// An override must not call this one, which marks the component as having nothing to update.
    virtual void update(float seconds);
    /// Once for each picture, in its object's turn, unless that is hidden.
    virtual void draw(Canvas& /*canvas*/) {}
    /// At once. If it throws when the object moves, the move is undone.
    virtual void changed(Change /*change*/) {}
    /// At once, when it is removed or its object destroyed. It must not throw. Restoring a snapshot does not call it.
    virtual void removed() {}
    /// What a SceneSnapshot keeps of this component, and gives back to restore().
    [[nodiscard]] virtual std::any save() const { return {}; }
    /// Takes back what save() returned.
    virtual void restore(const std::any& /*state*/) {}

    /// Calls changed() on all the object's components.
    void announce(Change change) const;

private:
    friend class Object;
    friend class Scene;
    friend struct priv::SceneData;

    Object m_object;
    bool m_attached = false;
    bool m_idle = false; ///< It has no update() of its own, so steps pass it by.
};

/// A buffer for Scene::save. It keeps the components of destroyed objects, so that they can come back.
class SceneSnapshot {
    friend class Scene;
    struct Data;
    std::shared_ptr<Data> m_data;
};

/// All the objects of an Engine.
class Scene {
public:
    /// The Engine makes one: see Engine::scene.
    explicit Scene(Engine& engine);
    ~Scene();

    /// Names are for messages and find(), and need not be unique.
    Object spawn(std::string name = {}, Vec2 position = {}, Angle angle = {});
    /// The oldest living object with this name, or the default handle.
    [[nodiscard]] Object find(std::string_view name) const;
    /// The living objects, oldest first. It is a copy, so a loop over it may spawn and destroy.
    [[nodiscard]] std::vector<Object> objects() const;
    /// Those that have a component.
    template <typename T>
    [[nodiscard]] std::vector<Object> objectsWith() const {
        std::vector<Object> found = objects();
        std::erase_if(found, [](Object object) { return object.find<T>() == nullptr; });
        return found;
    }
    /// Those whose timeRate() is not 1. It takes no time if there are none.
    [[nodiscard]] std::vector<Object> retimedObjects() const;
    /// The number of living objects.
    [[nodiscard]] std::size_t size() const;
    /// Destroys every object.
    void clear();

    /// Notes which objects there are, with their transforms, parents and components. It copies plain data that can be
    /// copied, and what each Component::save() returns. It also notes Engine::steps(), time scales and hit-stops.
    /// A game with colliders calls CollisionModule::save instead.
    void save(SceneSnapshot& snapshot) const;
    /// Objects destroyed since come back under their old handles, and newer ones go: forget their handles, which may be
    /// given out anew. An Error for an empty snapshot or that of another scene.
    void restore(const SceneSnapshot& snapshot);

private:
    friend class Engine;
    std::unique_ptr<priv::SceneData> m_data;
};

namespace priv {

/// Makes a component of any type.
template <typename T>
class PlainComponent final : public Component {
public:
    template <typename... Args>
    explicit PlainComponent(Object object, Args&&... args) : Component(object), value{std::forward<Args>(args)...} {}

    T value;

private:
    [[nodiscard]] std::any save() const override {
        if constexpr (std::copyable<T>)
            return value;
        else
            return {};
    }

    void restore([[maybe_unused]] const std::any& state) override {
        if constexpr (std::copyable<T>)
            value = std::any_cast<const T&>(state);
    }
};

} // namespace priv

template <typename T, typename... Args>
T& Object::add(Args&&... args) const {
    checkVacant(typeid(T));
    if constexpr (std::derived_from<T, Component>) {
        const auto component = std::make_shared<T>(*this, std::forward<Args>(args)...);
        attach(&typeid(T), component, component.get());
        return *component;
    } else {
        const auto component = std::make_shared<priv::PlainComponent<T>>(*this, std::forward<Args>(args)...);
        attach(&typeid(T), component, &component->value);
        return component->value;
    }
}

template <typename T>
T* Object::find() const {
    return static_cast<T*>(findComponent(typeid(T)));
}

template <typename T>
T& Object::get() const {
    return *static_cast<T*>(getComponent(typeid(T)));
}

} // namespace carom
