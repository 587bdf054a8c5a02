#pragma once

#include "report/reporter.hpp"
#include "report/touch_index.hpp"
#include "world/backend_link.hpp"
#include "world/characters.hpp"
#include "world/fields.hpp"
#include "world/joint_edits.hpp"
#include "world/joint_upkeep.hpp"

namespace carom {

namespace detail {
class Solver;
} // namespace detail

struct World::Data : detail::Core {
    explicit Data(const WorldSettings& given);
    Data(const Data&) = delete;
    Data& operator=(const Data&) = delete;
    ~Data();

    detail::PairFinder finder{state, resting, *this};
    std::unique_ptr<detail::Solver> solver;
    detail::Reporter reporter{*this};
    detail::TouchIndex touchIndex;
    std::vector<ImpactEvent> impacts;
    detail::FieldStage fields{*this};
    std::vector<std::unique_ptr<Backend>> backends;
    detail::BackendLink link;
    detail::JointUpkeep jointUpkeep;
    detail::SharedMoveMemory moveMemory;
    std::vector<std::uint32_t> posedSlots; ///< Of one call of poseParts().
    /// For each chunk: the bodies that are ready to rest. The first ends up with all.
    std::vector<detail::Apart<std::vector<std::uint32_t>>> sleepCandidates;
    /// Tells this world's snapshots from those of others, even of one that had the same address.
    std::shared_ptr<const char> identity = std::make_shared<const char>();

    void clearResults();
    /// Takes over the state of a snapshot or a saved world, and brings the indices and the backend into line with it.
    void replaceState(const detail::State& given);
    /// Finds the touches, hits and impact events of the step that has just moved the bodies.
    void reportStep();

    // These check the handle.
    detail::Body& bodyOf(BodyId id) { return state.bodies[indexOf(state, id)]; }
    detail::Details& detailsOf(BodyId id) { return state.details[indexOf(state, id)]; }
    detail::PartRef partOf(BodyId id, std::string_view name) {
        return onBody(state, id, [&](std::uint32_t index) { return state.details[index].form->partNamed(name); });
    }
};

} // namespace carom
