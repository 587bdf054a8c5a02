#pragma once

#include "dynamics/contact_graph.hpp"
#include "impacts/impact_resolver.hpp"
#include "impacts/regions.hpp"

namespace carom::detail {

/// Resolves the collisions that are not lasting contacts, as if one at a time and in order of time. It reads State, and
/// writes Paths.
///
/// Where there are several threads, and impacts are many and far apart, it resolves them region by region. Any idle
/// thread can take a region. That changes no result: see Clusters.
class ImpactSolver {
public:
    /// `wake` makes a sleeping body and its island active.
    ImpactSolver(const State& state, Paths& paths, Runtime& runtime, PairFinder& finder, JointSolver& joints,
                 std::function<void(std::uint32_t)> wake);

    struct Input {
        const ContactGraph& graph;
        std::span<const IdPair> pairs;
        std::span<const std::span<const NearMiss>> nearMisses;
        std::span<const std::uint8_t> moved; ///< For each node of the graph: whether the resting solver moved it.
    };

    void solve(const Input& input);

private:
    /// A body whose path the resting solver may have taken out of its box.
    struct Suspect {
        std::uint32_t slot = 0;
        bool leftBox = false;
        bool isStray = false; // See m_strays.
    };

    void reviewMoved(const ContactGraph& graph, std::span<const std::uint8_t> moved);
    void forecastFirst(const Input& input);
    /// Fewer than two if regions would not help.
    [[nodiscard]] std::uint32_t countRegions() const;
    void prepareRegions(std::uint32_t regions);
    /// Returns false if it could not, and has undone all that it did.
    bool resolveByRegions(std::uint32_t regions);
    void resolveRegion(std::uint32_t index, std::uint32_t thread);
    bool resolveDoubts();

    ImpactStage m_stage;
    Clusters m_clusters{m_stage};
    Regions m_regions;
    // For each thread.
    std::vector<Apart<ImpactResolver>> m_resolvers;
    std::vector<Apart<Clusters::Trial>> m_trials;
    std::vector<Apart<std::vector<Suspect>>> m_suspects;

    std::vector<std::uint32_t> m_strays; // Bodies that the resting solver sent out of their boxes, or spun wildly.
    std::vector<const FirstForecast*> m_first;
    std::vector<const FirstForecast*> m_again; // Those of the round in hand.
    unsigned m_pause = 0;                      // Steps until regions are tried again.
};

} // namespace carom::detail
