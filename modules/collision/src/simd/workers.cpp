#include "simd/workers.hpp"

#include "geometry/check.hpp"

#include <atomic>
#include <system_error>
#include <thread>

namespace carom::detail {
namespace {

/// A step hands out hundreds of batches a few microseconds long, so threads spin for a while before they sleep.
/// Each thread takes its own piece first, to keep its data in its cache, and then any that nobody has started.
class Pool final : public JobSystem {
public:
    explicit Pool(std::size_t threads) : m_pieces(threads) {
        m_threads.reserve(threads);
        try {
            for (std::size_t i = 1; i < threads; ++i)
                m_threads.emplace_back([this, i] { serve(i); });
        } catch (const std::system_error&) {
            // The system has no more threads to give. Those that did start take the pieces of the others.
            return;
        }
    }

    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    ~Pool() override {
        m_stopping = true;
        announce();
        for (std::thread& thread : m_threads)
            thread.join();
    }

    [[nodiscard]] std::size_t threads() const override { return m_pieces.size(); }

    void run(Batch& batch, std::size_t count) override {
        m_unfinished.store(count, std::memory_order_relaxed);
        for (std::size_t i = 0; i < count; ++i)
            m_pieces[i].store(&batch, std::memory_order_release);
        announce();
        for (std::size_t i = 0; i < count; ++i)
            take(i);
        for (unsigned tries = 0; m_unfinished.load(std::memory_order_acquire) != 0; ++tries) {
            if (tries > spins)
                std::this_thread::yield();
        }
    }

private:
    static constexpr unsigned spins = 20'000;
    static constexpr unsigned yields = 4'000;

    void announce() {
        ++m_round;
        if (m_sleepers > 0)
            m_round.notify_all();
    }

    void take(std::size_t piece) {
        if (m_pieces[piece].load(std::memory_order_relaxed) == nullptr)
            return;
        if (Batch* batch = m_pieces[piece].exchange(nullptr, std::memory_order_acquire)) {
            batch->run(piece);
            m_unfinished.fetch_sub(1, std::memory_order_release);
        }
    }

    void serve(std::size_t own) {
        for (unsigned seen = 0; !m_stopping;) {
            for (unsigned tries = 0; m_round.load(std::memory_order_acquire) == seen; ++tries) {
                // A world that is too small to hand out any work must not pay for a spinning thread.
                if (seen == 0 || tries > spins + yields) {
                    ++m_sleepers;
                    m_round.wait(seen);
                    --m_sleepers;
                } else if (tries > spins) {
                    std::this_thread::yield();
                }
            }
            seen = m_round;
            take(own);
            for (std::size_t i = 1; i < m_pieces.size(); ++i)
                take(i);
        }
    }

    std::vector<Apart<std::atomic<Batch*>>> m_pieces;
    std::vector<std::thread> m_threads;
    alignas(128) std::atomic<unsigned> m_round = 0;
    std::atomic<unsigned> m_sleepers = 0;
    std::atomic<bool> m_stopping = false;
    alignas(128) std::atomic<std::size_t> m_unfinished = 0;
};

} // namespace

Workers::Workers(std::size_t threads, JobSystem* jobs) : m_jobs(jobs) {
    checkRange("the number of threads", static_cast<double>(threads), 0, limits::threads);
    if (jobs != nullptr)
        threads = jobs->threads();
    else if (threads == 0)
        threads = std::thread::hardware_concurrency();
    m_threads = static_cast<std::uint32_t>(std::clamp<std::size_t>(threads, 1, limits::threads));
    if (jobs == nullptr && m_threads > 1) {
        m_pool = std::make_unique<Pool>(m_threads);
        m_jobs = m_pool.get();
    }
}

void Workers::run(JobSystem::Batch& batch, std::uint32_t count) const {
    if (!m_alone)
        return m_jobs->run(batch, count);
    for (std::uint32_t chunk = 0; chunk < count; ++chunk)
        batch.run(chunk);
}

Workers::Step::Step(Workers& workers) : m_workers(workers) {
    workers.m_owner = std::this_thread::get_id();
    if (!workers.m_pool)
        return;
    workers.m_alone = workers.m_trials.staysAlone();
    m_start = std::chrono::steady_clock::now();
}

Workers::Step::~Step() {
    m_workers.m_alone = false;
    if (m_workers.m_pool)
        m_workers.m_trials.noteStep(std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count(),
                                    m_workers.m_threads);
}

} // namespace carom::detail
