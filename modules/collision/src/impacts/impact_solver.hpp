#pragma once

#include "dynamics/contact_graph.hpp"
#include "impacts/impact_forecast.hpp"
#include "impacts/neighbourhood.hpp"

namespace carom::detail {

/// Resolves the collisions that are not lasting contacts one at a time, in order of time. After each, both bodies
/// carry on along new paths, and what lies on those is looked for again.
class ImpactSolver {
public:
    explicit ImpactSolver(const Core& core) : m_near(core), m_shares(core.workers.mostShares()) {}

    struct Input {
        PairFinder& finder;
        const ContactGraph& graph;
        std::span<const IdPair> pairs;
        std::span<const float> clearances;
        std::span<const std::uint32_t> pushed; ///< The slots that the resting solver moved.
    };

    void solve(Core& core, const Input& input);

private:
    struct Track {
        std::uint16_t version = 0; // Counts its changes of path, so that older forecasts are dropped.
        std::uint16_t work = 0;    // Against tolerance::impactsPerBody.
        bool held = false;
    };

    struct Entry {
        float time;
        IdPair bodies;
        std::array<std::uint16_t, 2> versions;
        std::uint32_t plan;

        /// The queue is a max-heap.
        bool operator<(const Entry& other) const { return std::tie(other.time, other.bodies) < std::tie(time, bodies); }
    };

    struct Plan {
        Forecast forecast;
        Survey survey;
    };
    struct ShareData {
        std::vector<std::uint32_t> suspects;
        std::vector<Plan> plans;
        Descent descent;
    };

    void reviewPushed(const Core& core, std::span<const std::uint32_t> pushed);
    void forecastPairs(Core& core, const Input& input);
    [[nodiscard]] Entry entryFor(const Core& core, const Forecast& found, std::uint32_t plan) const;
    void sortKnown(float seconds);
    bool forecastPair(const Core& core, IdPair bodies, float now, Descent& descent, Forecast& result) const;
    void enqueue(const Core& core, const Forecast& forecast);
    [[nodiscard]] std::uint16_t versionOf(const Body& body) const {
        return body.slot != none ? m_tracks[body.slot].version : 0;
    }
    [[nodiscard]] const Entry* peek() const;
    void pop(const Entry* entry);
    bool next(const Core& core, Plan& result);
    void prefetch(const Core& core);
    void resolve(Core& core, const Forecast& impact);
    void lookAfter(const Core& core, const Plan& impact);
    Survey survey(const Core& core, const Forecast& impact, Share share, std::size_t earlier);
    void wake(Core& core, std::uint32_t body);
    void hold(Core& core, std::uint32_t body, float now);
    void redirect(Core& core, std::uint32_t body, const Motion& motion);
    void lookAround(const Core& core, std::uint32_t body, float now, std::uint32_t except);

    Neighbourhood m_near;
    const ContactGraph* m_graph = nullptr;
    std::vector<Apart<ShareData>> m_shares;
    std::vector<Track> m_tracks;
    std::vector<Plan> m_plans;
    std::vector<std::uint32_t> m_freePlans;
    std::vector<Entry>
        m_known; // The step's first forecasts, the earliest last. Their order lets memory be fetched ahead.
    std::vector<Entry> m_queue; // A heap of those made since.
    Forecast m_forecast;
    std::size_t m_prefetched = 0; // The size of m_known when memory was last fetched.
    Descent m_descent;
    std::size_t m_budget = 0;
    bool m_disturbed = false; // Some version is above 0.
    bool m_anyWild = false;   // Some body turned too far for its lasting contacts to hold.
    std::vector<std::uint32_t> m_bucketStarts;
    std::vector<std::uint32_t> m_moved; // Bodies that the resting solver sent out of their boxes.
};

} // namespace carom::detail
