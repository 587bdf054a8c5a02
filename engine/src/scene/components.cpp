/// Adding, finding and removing an object's components.
#include "platform/system.hpp"
#include "scene/scene_data.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

using namespace priv;

class UpdateFunction final : public Component {
public:
    UpdateFunction(Object object, std::function<void(Object, float)> function)
        : Component(object), m_function(std::move(function)) {}

private:
    void update(float seconds) override { m_function(object(), seconds); }

    std::function<void(Object, float)> m_function;
};

class DrawFunction final : public Component {
public:
    DrawFunction(Object object, std::function<void(Canvas&, const Transform&)> function)
        : Component(object), m_function(std::move(function)) {}

private:
    void draw(Canvas& canvas) override { m_function(canvas, object().transform(canvas)); }

    std::function<void(Canvas&, const Transform&)> m_function;
};

ComponentSlot* slotOf(SceneNode& node, const std::type_info& type) {
    const auto found = std::ranges::find_if(
        node.components, [&](const ComponentSlot& slot) { return slot.type != nullptr && *slot.type == type; });
    return found != node.components.end() ? &*found : nullptr;
}

} // namespace

void Component::update(float /*seconds*/) {
    m_idle = true;
}

void Component::announce(Change change) const {
    if (m_attached)
        SceneData::tellComponents(m_object.node(), change);
}

void Object::checkVacant(const std::type_info& type) const {
    if (slotOf(node(), type) != nullptr)
        throw Error(describe(node()) + " already has a " + nameOf(type));
}

void Object::attach(const std::type_info* type, std::shared_ptr<Component> component, void* value) const {
    Component& added = *component;
    node().components.push_back({type, std::move(component), value});
    m_scene->updating.push_back(&added);
    added.m_attached = true;
    try {
        added.added();
    } catch (...) {
        removeComponent(*type);
        throw;
    }
    if (!alive())
        SceneData::detach(added);
}

void* Object::findComponent(const std::type_info& type) const {
    SceneNode* found = m_scene != nullptr ? m_scene->find(m_id) : nullptr;
    const ComponentSlot* slot = found != nullptr ? slotOf(*found, type) : nullptr;
    return slot != nullptr ? slot->value : nullptr;
}

void* Object::getComponent(const std::type_info& type) const {
    const ComponentSlot* slot = slotOf(node(), type);
    if (slot == nullptr)
        throw Error(describe(node()) + " has no " + nameOf(type));
    return slot->value;
}

void Object::removeComponent(const std::type_info& type) const {
    ComponentSlot* slot = slotOf(node(), type);
    if (slot == nullptr)
        return;
    slot->type = nullptr;
    slot->removed = true;
    m_scene->markUntidy(m_id);
    SceneData::detach(*slot->component);
}

Object Object::onUpdate(std::function<void(Object, float)> update) const {
    if (!update)
        throw Error(describe(node()) + ": the update function is empty");
    attach(nullptr, std::make_shared<UpdateFunction>(*this, std::move(update)), nullptr);
    return *this;
}

Object Object::onDraw(std::function<void(Canvas&, const Transform&)> draw) const {
    if (!draw)
        throw Error(describe(node()) + ": the draw function is empty");
    attach(nullptr, std::make_shared<DrawFunction>(*this, std::move(draw)), nullptr);
    return *this;
}

} // namespace carom
