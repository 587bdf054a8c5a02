#pragma once

#include "impacts/impact_forecast.hpp"

namespace carom::detail {

/// The Track::version of each of two bodies when a forecast was made.
using Versions = std::array<std::uint16_t, 2>;

/// A forecast that was made before any impact of the step was resolved.
struct FirstForecast {
    Forecast forecast;
    Versions versions{};
    IdPair slots{};               ///< Of its bodies. If the second is not dynamic and active, both are the first's.
    std::array<Vec2, 2> pivots{}; ///< Where those began the step.
};

/// Forecasts in order of time. Those of the same moment come in the order of their bodies.
class ImpactQueue {
public:
    // An entry with one of these for its second body is no impact. It comes after all that the first has at that time.
    static constexpr std::uint32_t lookAgain = none - 1; ///< Some of the first body's forecasts are still to be made.
    static constexpr std::uint32_t endOfChords = none;   ///< The first body's articulation needs new paths.

    struct Entry {
        float time;
        IdPair bodies;
        Versions versions;
        std::uint32_t place; ///< In the first forecasts, or after them.

        /// The heap has the greatest on top.
        bool operator<(const Entry& other) const { return std::tie(other.time, other.bodies) < std::tie(time, bodies); }
    };

    /// Replaces all entries. The forecasts must stay where they are while they are in the queue.
    void start(std::span<const FirstForecast* const> first, float seconds);
    void push(const Forecast& forecast, Versions versions);
    /// After this, so many first forecasts allocate nothing.
    void reserve(std::size_t first);

    /// Takes off the earliest entry. Its forecast stays valid until the next push().
    std::optional<Entry> pop();
    [[nodiscard]] const Forecast& forecastOf(const Entry& entry) const {
        return entry.place < m_given.size() ? m_given[entry.place]->forecast : m_later[entry.place - m_given.size()];
    }

    [[nodiscard]] std::size_t firstLeft() const { return m_first.size(); }
    /// One of those, counted from 1 for the next.
    [[nodiscard]] const FirstForecast& upcoming(std::size_t ahead) const {
        return *m_given[m_first[m_first.size() - ahead].place];
    }
    /// Asks the cache for one of those, and for where a later one is.
    void prefetch(std::size_t ahead, std::size_t further) const {
        fetch(upcoming(ahead));
        fetchFirst(m_given.subspan(m_first[m_first.size() - further].place), 1);
    }

private:
    std::span<const FirstForecast* const> m_given;
    std::vector<Forecast> m_later;
    std::vector<std::uint32_t> m_freePlaces; // In m_later.
    std::vector<Entry> m_first;              // The earliest last.
    std::vector<Entry> m_heap;
    std::vector<std::uint32_t> m_bucketStarts;
};

} // namespace carom::detail
