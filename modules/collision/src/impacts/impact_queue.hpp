#pragma once

#include "impacts/impact_forecast.hpp"
#include "impacts/neighbourhood.hpp"

namespace carom::detail {

/// Forecasts in order of time. Those of the same moment come in the order of their bodies.
class ImpactQueue {
public:
    struct Plan {
        Forecast forecast;
        Survey survey{};
    };
    /// How often each body had changed its path when the forecast was made.
    using Versions = std::array<std::uint16_t, 2>;

    struct Entry {
        float time;
        IdPair bodies;
        Versions versions;
        std::uint32_t plan;

        /// The heap has the greatest on top.
        bool operator<(const Entry& other) const { return std::tie(other.time, other.bodies) < std::tie(time, bodies); }
    };

    void clear();
    /// The step's first forecasts are added, and then sorted at once. Their order lets memory be fetched ahead.
    void addFirst(const Plan& plan, Versions versions);
    void sortFirst(float seconds);
    void push(const Forecast& forecast, Versions versions);

    /// Takes off the earliest entry. Its plan stays valid until the next push().
    std::optional<Entry> pop();
    [[nodiscard]] const Plan& planOf(const Entry& entry) const { return m_plans[entry.plan]; }

    [[nodiscard]] std::size_t firstLeft() const { return m_first.size(); }
    /// One of those, counted from 1 for the next.
    [[nodiscard]] const Plan& upcoming(std::size_t ahead) const { return planOf(m_first[m_first.size() - ahead]); }

private:
    std::vector<Plan> m_plans;
    std::vector<std::uint32_t> m_freePlans;
    std::vector<Entry> m_first; // The earliest last.
    std::vector<Entry> m_heap;
    std::vector<std::uint32_t> m_bucketStarts;
};

} // namespace carom::detail
