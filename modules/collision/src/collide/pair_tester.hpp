#pragma once

#include "collide/pair_input.hpp"
#include "collide/pair_results.hpp"
#include "collide/verdict.hpp"

namespace carom::detail {

/// Tests the leaves of pairs of bodies, and adds a lasting contact to the results for each two that rest on each other.
/// It must be given the pairs in their order.
class PairTester {
public:
    /// One of PairInput::pairs, with what the triage found of it.
    struct Pair {
        IdPair ids;
        std::uint32_t place = 0;
        const BodyPair* earlier = nullptr;
        float margin = 0;
        bool lasting = false;
    };

    PairTester(const PairInput& input, PairContext around, PairResults& results)
        : m_input(input), m_state(input.state), m_around(around), m_output(results.made), m_results(results) {}

    /// Returns the pair's clearance.
    float test(const Pair& given);
    /// The same for a pair that is PairBatch::lone, whose two leaves lie as `near` says.
    float testLone(const Pair& given, const Proximity& near);

private:
    /// What the tests of one pair's leaves add up to.
    struct Findings {
        std::span<const LeafContact> before;
        float margin = 0;
        // px beyond the margin within which leaves are measured too. If none is found there, no forecast is needed.
        float lookout = 0;
        float clearance = infinity;
        float deepest = 0;
        bool lasting = false; // The contacts can be kept while the bodies lie as they do.
        bool isOnly = false;  // Just one pair of leaves passed the gates.
        bool known = true;    // The parts of each contact had one in the last step.
    };

    [[nodiscard]] bool isLostInHeap(IdPair ids, const BodyPair& earlier);
    [[nodiscard]] Findings start(const Pair& given, const BodyPair& earlier) const;
    void testPosedLeaves(const Encounter& whole, const LeafRef& a, const LeafRef& b, Findings& found);
    void testLeaves(const Encounter& pair, const LeafRef& a, const Convex& shapeA, const LeafRef& b,
                    const Convex& shapeB, Findings& found);
    /// Acts on the verdict on two leaves. Returns their contact, if they get one.
    LeafContact* settle(const Encounter& pair, const LeafRef& a, const LeafRef& b, const Proximity& near,
                        Verdict verdict, const LeafContact* old, Findings& found);
    /// Adds the pair, if it is worth keeping. Its contacts are those from `first` on. Returns its clearance.
    float finish(const Encounter& pair, const BodyPair& earlier, const Findings& found, std::uint32_t first);

    const PairInput& m_input;
    const State& m_state;
    PairContext m_around;
    ContactSet& m_output;
    PairResults& m_results;
    std::uint32_t m_tested = none; // The first body of the last pair that was tested.
    std::uint32_t m_deepPairs = 0; // Of that body.
};

} // namespace carom::detail
