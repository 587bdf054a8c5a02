#pragma once

#include "model/state.hpp"

#include <exception>

namespace carom::detail {

/// Puts contacts to the game's predicate, and remembers for the rest of the step which it refused.
class ContactVeto {
public:
    ContactPredicate predicate;

    /// Whether accepts() has to be asked about these two. Safe on any thread.
    [[nodiscard]] bool concerns(const Body& a, const Body& b) const {
        return (a.filtersContacts || b.filtersContacts) && predicate;
    }

    /// A level's tiles hold a dynamic body in runs, which have no seams, unless the game wants to be asked about each.
    [[nodiscard]] Tiles tilesFor(const Body& dynamic, const Body& level) const {
        return concerns(dynamic, level) ? Tiles::Each : Tiles::InRuns;
    }

    /// Call it on the stepping thread only, and in an order that does not depend on the number of threads.
    /// `point` is in the world, and `normal` points from the first body to the second. It never throws.
    bool accepts(const State& state, IdPair bodies, PartRef partA, PartRef partB, Vec2 point, Vec2 normal,
                 MaterialId materialA, MaterialId materialB);
    bool accepts(const State& state, IdPair bodies, const Leaf& a, const Leaf& b, Vec2 point, Vec2 normal) {
        return accepts(state, bodies, a.part, b.part, point, normal, a.materialId(), b.materialId());
    }

    /// Call it once the solver is done, and before hasRefused().
    void sortRefusals();
    /// The first body has the lower index. Safe on several threads at once.
    [[nodiscard]] bool hasRefused(IdPair bodies, PartRef partA, PartRef partB) const;
    /// Forgets the step's refusals, and throws what the predicate first threw in it, if anything.
    void finishStep();

private:
    struct Refusal {
        IdPair bodies;
        std::uint64_t partA = 0;
        std::uint64_t partB = 0;

        auto operator<=>(const Refusal&) const = default;
    };

    std::vector<Refusal> m_refusals;
    std::exception_ptr m_exception;
};

} // namespace carom::detail
