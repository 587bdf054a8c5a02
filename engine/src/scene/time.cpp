/// Time scales and hit-stops. They count steps and never read a clock, so a replay repeats them exactly.
#include "messages.hpp"
#include "scene/scene_data.hpp"

#include <carom/core/limits.hpp>
#include <carom/engine/engine.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace carom {
namespace priv {

void Tempo::setScale(std::string_view what, float value) {
    checkRange(what, value, 0, Engine::largestTimeScale);
    scale = value;
}

void Tempo::stop(std::string_view what, std::uint64_t firstStep, int count) {
    checkRange(what, count, 0, std::numeric_limits<int>::max());
    if (firstStep > resumesAt)
        stopsAt = firstStep;
    resumesAt = std::max(resumesAt, firstStep + static_cast<std::uint64_t>(count));
}

void SceneData::markRetimed(ObjectId id) {
    if (!std::exchange(at(id).retimed, true))
        retimed.push_back(id);
}

void SceneData::pruneRetimed() {
    std::erase_if(retimed, [&](ObjectId id) {
        SceneNode* node = find(id);
        if (node != nullptr)
            node->retimed = node->tempo.scale != 1 || node->tempo.resumesAt > clock.steps;
        return node == nullptr || !node->retimed;
    });
}

} // namespace priv

float Object::timeScale() const {
    return node().tempo.scale;
}

Object Object::setTimeScale(float scale) const {
    node().tempo.setScale(describe(node()) + ": its time scale", scale);
    m_scene->markRetimed(m_id);
    return *this;
}

Object Object::hitStop(int steps) const {
    node().tempo.stop(describe(node()) + ": the steps of a hit-stop", scene().nextStep(), steps);
    m_scene->markRetimed(m_id);
    return *this;
}

float Object::timeRate() const {
    double rate = 1; // A float would overflow in a deep family.
    for (const priv::SceneNode* link = &node(); link != nullptr; link = m_scene->find(link->parent))
        rate = std::min(rate * link->tempo.rateIn(m_scene->clock.steps), double{std::numeric_limits<float>::max()});
    return static_cast<float>(std::min(rate, double{Engine::largestTimeScale}));
}

float Object::secondsPerStep() const {
    return std::min(engine().secondsPerStep() * timeRate(), limits::stepSeconds);
}

std::vector<Object> Scene::retimedObjects() const {
    std::vector<Object> found;
    for (const ObjectId id : m_data->retimed)
        if (const Object object{m_data.get(), id}; object.alive())
            found.push_back(object);
    // A child that is on the scene's list has been added already.
    for (std::size_t i = 0; i < found.size(); ++i)
        for (const Object child : found[i].children())
            if (!child.node().retimed)
                found.push_back(child);
    std::erase_if(found, [](Object object) { return object.timeRate() == 1; });
    std::ranges::sort(found, {}, [](Object object) { return object.node().serial; });
    return found;
}

} // namespace carom
