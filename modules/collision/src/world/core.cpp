#include "world/core.hpp"

namespace carom::detail {
namespace {

void enlist(Core& core, std::uint32_t index) {
    State& state = core.state;
    Body& body = state.bodies[index];
    body.island = none;
    body.idleSeconds = 0;
    body.slot = countOf(state.active);
    state.activeSorted = state.activeSorted && (state.active.empty() || state.active.back() < index);
    state.active.push_back(index);
    core.resting.remove(index);
    core.queryIndex.noteChange(index);
}

} // namespace

void Core::activate(std::uint32_t body) {
    const std::uint32_t index = state.bodies[body].island;
    if (index == none) {
        if (state.bodies[body].slot == none && !state.bodies[body].disabled)
            enlist(*this, body);
        return;
    }
    state.islands.close(index, state.woken, [&](std::uint32_t member) { enlist(*this, member); });
}

void Core::wakeAll() {
    for (std::uint32_t body = 0; state.hasSleepers(); ++body) {
        if (state.bodies[body].isAsleep())
            activate(body);
    }
}

void Core::deactivate(std::uint32_t body) {
    const std::uint32_t slot = state.bodies[body].slot;
    const std::uint32_t last = state.active.back();
    state.active[slot] = last;
    state.bodies[last].slot = slot;
    state.active.pop_back();
    state.bodies[body].slot = none;
    queryIndex.noteChange(last);
    state.activeSorted = state.activeSorted && last == body;
}

void Core::file(std::uint32_t body) {
    const Body& filed = state.bodies[body];
    if (!filed.tree->all.empty())
        resting.insert(body, filed.bounds(), filed.traits, filed.tree->all.layers);
}

} // namespace carom::detail
