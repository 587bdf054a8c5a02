/// The lives of objects, the scene's share of a step, and snapshots.
#include "scene/scene_data.hpp"

#include <carom/engine/engine.hpp>

#include <algorithm>
#include <tuple>

namespace carom {
namespace priv {

void SceneData::destroy(ObjectId id) {
    SceneNode* node = find(id);
    if (node == nullptr || node->life != Life::Alive)
        return;
    node->life = Life::Destroyed;
    --living;
    destroyed.push_back(id.index);
    if (node->parent)
        markUntidy(node->parent);
    for (const ObjectId child : std::vector{node->children})
        destroy(child);
    for (const ComponentSlot& slot : std::vector{node->components})
        detach(*slot.component);
}

void SceneData::detach(Component& component) {
    if (!component.m_attached)
        return;
    component.m_attached = false;
    component.removed();
}

void SceneData::markUntidy(ObjectId id) {
    if (!at(id).untidy)
        untidy.push_back(id.index);
    at(id).untidy = true;
}

void SceneData::tellComponents(const SceneNode& node, Change change) {
    // NOLINTNEXTLINE(modernize-loop-convert): a call may add components.
    for (std::size_t i = 0; i < node.components.size(); ++i)
        if (Component& component = *node.components[i].component; component.m_attached)
            component.changed(change);
}

void SceneData::tellFamily(const SceneNode& node, Change change) const {
    tellComponents(node, change);
    if (node.children.empty())
        return;
    for (const ObjectId child : std::vector{node.children})
        tellFamily(at(child), change == Change::Teleported ? change : Change::Carried);
}

void SceneData::beginStep() {
    ++stamp;
    stepping = true;
    due = updating;
}

void SceneData::update() const {
    for (Component* component : due)
        if (component->m_attached)
            component->update(retimed.empty() ? Engine::stepSeconds * clock.tempo.rateIn(clock.steps)
                                              : component->m_object.secondsPerStep());
}

void SceneData::endStep() {
    stepping = false;
    stage = StepStage::None;
    clock.uncounted = false; // A step that an exception cut short is not counted.
    // A component's destructor may destroy more.
    do
        sweep();
    while (!destroyed.empty() || !untidy.empty());
    pruneRetimed();
}

void SceneData::sweep() {
    std::erase_if(updating, [](const Component* component) { return !component->m_attached || component->m_idle; });
    for (const std::uint32_t index : untidy) {
        SceneNode& node = *nodes[index];
        node.untidy = false;
        for (const ComponentSlot& slot : node.components)
            if (slot.removed)
                retired.push_back(slot.component);
        std::erase_if(node.components, [](const ComponentSlot& slot) { return slot.removed; });
        std::erase_if(node.children, [&](ObjectId child) { return at(child).life != Life::Alive; });
    }
    for (const std::uint32_t index : destroyed) {
        SceneNode& node = *nodes[index];
        for (ComponentSlot& slot : node.components)
            retired.push_back(std::move(slot.component));
        node = {.generation = node.generation};
        vacant.push_back(index);
    }
    untidy.clear();
    destroyed.clear();
    std::vector<std::shared_ptr<Component>>{}.swap(retired);
}

void SceneData::draw(Canvas& canvas) {
    std::vector<std::tuple<std::int64_t, std::uint64_t, const SceneNode*>> order;
    for (const auto& node : nodes) {
        std::int64_t z = 0;
        bool shown = node->life == Life::Alive && !node->components.empty();
        for (const SceneNode* link = node.get(); shown && link != nullptr; link = find(link->parent)) {
            z += link->z;
            shown = link->visible;
        }
        if (shown)
            order.emplace_back(z, node->serial, node.get());
    }
    std::ranges::sort(order);
    for (const auto& [z, serial, node] : order) {
        // NOLINTNEXTLINE(modernize-loop-convert): a call may add components.
        for (std::size_t i = 0; i < node->components.size(); ++i) {
            canvas.reset();
            if (Component& component = *node->components[i].component; component.m_attached)
                component.draw(canvas);
        }
    }
}

} // namespace priv

using priv::Life;
using priv::SceneNode;

struct SceneSnapshot::Data {
    std::shared_ptr<const priv::SceneData*> identity;
    std::vector<SceneNode> nodes;
    priv::SceneLists lists;
    std::vector<std::pair<Component*, std::any>> states;
};

Scene::Scene(Engine& engine) : m_data(std::make_unique<priv::SceneData>(engine)) {}

Scene::~Scene() {
    clear();
    m_data->endStep();
}

Object Scene::spawn(std::string name, Vec2 position, Angle angle) {
    priv::SceneData& scene = *m_data;
    SceneNode node{.life = Life::Alive, .local = {.pose = {position, angle}}, .name = std::move(name)};
    check(node, node.local);
    if (scene.vacant.empty()) {
        scene.vacant.push_back(static_cast<std::uint32_t>(scene.nodes.size()));
        scene.nodes.push_back(std::make_unique<SceneNode>());
    }
    const std::uint32_t index = scene.vacant.back();
    scene.vacant.pop_back();
    const ObjectId id{index, std::max(scene.nodes[index]->generation + 1, 1U)};
    node.generation = id.generation;
    node.bornIn = scene.stamp;
    node.serial = scene.spawned++;
    scene.at(id) = std::move(node);
    ++scene.living;
    return {&scene, id};
}

Object Scene::find(std::string_view name) const {
    Object oldest;
    for (std::uint32_t index = 0; index < m_data->nodes.size(); ++index) {
        const SceneNode& node = *m_data->nodes[index];
        if (node.life == Life::Alive && node.name == name && (!oldest || node.serial < oldest.node().serial))
            oldest = {m_data.get(), {index, node.generation}};
    }
    return oldest;
}

std::vector<Object> Scene::objects() const {
    std::vector<Object> found;
    for (std::uint32_t index = 0; index < m_data->nodes.size(); ++index)
        if (const SceneNode& node = *m_data->nodes[index]; node.life == Life::Alive)
            found.push_back({m_data.get(), {index, node.generation}});
    std::ranges::sort(found, {}, [&](Object object) { return m_data->at(object.id()).serial; });
    return found;
}

std::size_t Scene::size() const {
    return m_data->living;
}

void Scene::clear() {
    for (const Object object : objects())
        object.destroy();
}

void Scene::save(SceneSnapshot& snapshot) const {
    if (snapshot.m_data.use_count() != 1)
        snapshot.m_data = std::make_shared<SceneSnapshot::Data>();
    SceneSnapshot::Data& saved = *snapshot.m_data;
    saved.identity.reset();
    saved.states.clear();
    saved.nodes.resize(m_data->nodes.size());
    for (std::size_t i = 0; i < saved.nodes.size(); ++i) {
        saved.nodes[i] = *m_data->nodes[i];
        for (const priv::ComponentSlot& slot : saved.nodes[i].components)
            if (slot.component->m_attached)
                saved.states.emplace_back(slot.component.get(), slot.component->save());
    }
    saved.lists = static_cast<const priv::SceneLists&>(*m_data);
    saved.identity = m_data->identity;
}

void Scene::restore(const SceneSnapshot& snapshot) {
    priv::SceneData& scene = *m_data;
    if (!snapshot.m_data || snapshot.m_data->identity != scene.identity)
        throw Error("the snapshot is empty, or was not saved from this scene");
    const SceneSnapshot::Data& saved = *snapshot.m_data;
    static_cast<priv::SceneLists&>(scene) = saved.lists;
    if (scene.stage != priv::StepStage::Modules)
        scene.clock.count();
    // Slots made since are used last, in the order in which they were made, so that a replay gets the same handles.
    std::vector<std::uint32_t> newer;
    for (auto index = static_cast<std::uint32_t>(scene.nodes.size()); index-- > 0;) {
        SceneNode& node = *scene.nodes[index];
        for (priv::ComponentSlot& slot : node.components) {
            slot.component->m_attached = false;
            scene.retired.push_back(std::move(slot.component));
        }
        if (index < saved.nodes.size()) {
            node = saved.nodes[index];
            node.movedIn = 0;
        } else {
            node = {};
            newer.push_back(index);
        }
    }
    scene.vacant.insert(scene.vacant.begin(), newer.begin(), newer.end());
    for (const auto& [component, state] : saved.states)
        component->m_attached = true;
    for (const auto& [component, state] : saved.states)
        component->restore(state);
}

} // namespace carom
