#pragma once

#include "simd/kernels.hpp"
#include "simd/thread_trials.hpp"

#include <carom/collision/jobs.hpp>

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

namespace carom::detail {

/// One chunk of a loop.
struct Chunk {
    std::uint32_t index = 0;
    std::uint32_t count = 1;

    [[nodiscard]] Range of(std::size_t items) const {
        if (count == 1) // Dividing is slow.
            return {0, static_cast<std::uint32_t>(items)};
        return {static_cast<std::uint32_t>(items * index / count),
                static_cast<std::uint32_t>(items * (index + 1) / count)};
    }
};

/// The least bodies that a thread takes in a pass which does little with each. With fewer, moving them between the
/// cores' caches costs the later stages more than the pass gains.
inline constexpr std::size_t bodiesWorthAThread = 512;

/// So few active bodies stay in the nearest caches, and fetching them ahead would only cost time.
inline constexpr std::size_t bodiesInNearCache = 256;

/// So many active bodies do not fit a processor's cache. It changes only cost.
inline constexpr std::size_t bodiesBeyondCache = 32'768;

/// Keeps what each chunk writes off the cache lines of the others.
template <typename T>
struct alignas(128) Apart : T {};

/// Spreads loops over the game's job system or over a pool of its own.
class Workers {
public:
    /// `threads` counts the caller's; 0 is one per core.
    Workers(std::size_t threads, JobSystem* jobs);

    /// No loop has more chunks than this.
    [[nodiscard]] std::uint32_t mostChunks() const { return m_threads; }

    /// As many chunks as leave each at least `least` of the items.
    [[nodiscard]] std::uint32_t chunksFor(std::size_t items, std::size_t least) const {
        return static_cast<std::uint32_t>(std::clamp<std::size_t>(items / least, 1, m_threads));
    }

    /// Calls `work(Chunk)` on each of chunksFor() chunks. Returns how many.
    template <typename Work>
    std::uint32_t split(std::size_t items, std::size_t least, const Work& work) const {
        const std::uint32_t count = chunksFor(items, least);
        if (count == 1) {
            work(Chunk{});
            return 1;
        }
        // It has a copy of the work, which another thread then finds in the same line of the cache.
        struct alignas(64) Loop final : JobSystem::Batch {
            Loop(const Work& body, std::uint32_t chunks) : count(chunks), work(body) {}
            void run(std::size_t piece) override { work(Chunk{static_cast<std::uint32_t>(piece), count}); }
            std::uint32_t count;
            Work work;
        } loop{work, count};
        run(loop, count);
        return count;
    }

    /// Calls `work(piece, thread)` for each of so many pieces. A thread starts on the run of them that split() would
    /// give it, whose data is likely in its cache. It then helps with the other runs, so a slow core does not set the
    /// pace. `thread` is below mostChunks(), and the first takes its pieces in order. There are no more threads than
    /// one for each `least` pieces.
    template <typename Work>
    void deal(std::uint32_t pieces, std::size_t least, const Work& work) const {
        // In a step that stays on one thread, each chunk still has a share, and so the memory for one.
        if (m_alone || chunksFor(pieces, least) == 1) {
            split(pieces, least, [&](Chunk own) {
                for (std::uint32_t piece = own.of(pieces).begin; piece < own.of(pieces).end; ++piece)
                    work(Chunk{piece, pieces}, own.index);
            });
            return;
        }
        std::array<Apart<std::atomic<std::uint32_t>>, mostRuns> taken{};
        split(pieces, least, [&](Chunk own) {
            const std::uint32_t runs = std::min(own.count, mostRuns);
            for (std::uint32_t i = 0; i < runs; ++i) {
                const Chunk run{(own.index * runs / own.count + i) % runs, runs};
                const Range range = run.of(pieces);
                for (std::uint32_t place = taken[run.index]++; place < range.size(); place = taken[run.index]++)
                    work(Chunk{range.begin + place, pieces}, own.index);
            }
        });
    }

    /// Lasts for one step, which the thread that makes it runs. A pool of our own may sit that out; see ThreadTrials.
    class Step {
    public:
        explicit Step(Workers& workers);
        Step(const Step&) = delete;
        Step& operator=(const Step&) = delete;
        ~Step();

    private:
        Workers& m_workers;
        std::chrono::steady_clock::time_point m_start;
    };

    /// Whether this step, or between steps the next one, uses several threads. If not, its chunks come one by one.
    [[nodiscard]] bool areInUse() const { return m_threads > 1 && !m_trials.staysAlone(); }

    /// Whether a call outside a step may spread its work. Such calls can come from several threads at once, or from
    /// within the game's own jobs, so only the thread that steps the world may.
    [[nodiscard]] bool isAvailable() const { return m_threads > 1 && m_owner == std::this_thread::get_id(); }

    /// Calls `work(i)` for each i below `items`.
    template <typename Work>
    void forEach(std::size_t items, std::size_t least, const Work& work) const {
        split(items, least, [items, work](Chunk mine) {
            const Range range = mine.of(items);
            for (std::uint32_t i = range.begin; i < range.end; ++i)
                work(i);
        });
    }

private:
    /// With more threads than this, several start on each run of deal().
    static constexpr std::uint32_t mostRuns = 8;

    void run(JobSystem::Batch& batch, std::uint32_t count) const;

    std::unique_ptr<JobSystem> m_pool;
    JobSystem* m_jobs;
    std::uint32_t m_threads = 1;
    ThreadTrials m_trials;
    bool m_alone = false; // For this step. The chunks stay the same.
    std::thread::id m_owner = std::this_thread::get_id();
};

} // namespace carom::detail
