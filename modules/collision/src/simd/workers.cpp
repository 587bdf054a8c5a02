#include "simd/workers.hpp"

#include "geometry/check.hpp"

#include <atomic>
#include <system_error>
#include <thread>

namespace carom::detail {
namespace {

/// A step hands out hundreds of batches a few microseconds long, so threads spin for a while before they sleep.
/// Each thread takes its own piece first, to keep its data in its cache, and then any that nobody has started.
///
/// Passing a line of the cache between cores can take half a microsecond. So a piece is offered, taken and finished in
/// one line of its own, and the caller waits for none of that before it starts on the first piece.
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
        wakeAll();
        for (std::thread& thread : m_threads)
            thread.join();
    }

    [[nodiscard]] std::size_t threads() const override { return m_pieces.size(); }

    void run(Batch& batch, std::size_t count) override {
        for (std::size_t i = 1; i < count; ++i) {
            m_pieces[i].batch = &batch;
            m_pieces[i].stage.store(Stage::Offered, std::memory_order_release);
        }
        // This may miss a thread that is just falling asleep. Its piece is then taken below, and the next run wakes it.
        if (m_sleepers.load(std::memory_order_relaxed) > 0)
            wakeAll();
        batch.run(0);
        for (std::size_t i = 1; i < count; ++i)
            take(i);
        for (std::size_t i = 1; i < count; ++i) {
            for (unsigned tries = 0; m_pieces[i].stage.load(std::memory_order_acquire) != Stage::Done; ++tries) {
                if (tries > spins)
                    std::this_thread::yield();
            }
        }
    }

private:
    enum class Stage : std::uint8_t { Done, Offered, Taken };

    struct Piece {
        std::atomic<Stage> stage = Stage::Done;
        Batch* batch = nullptr;
    };

    static constexpr unsigned spins = 20'000;
    static constexpr unsigned yields = 4'000;

    void wakeAll() {
        ++m_alarms;
        m_alarms.notify_all();
    }

    /// Returns false if the piece was not on offer.
    bool take(std::size_t index) {
        Piece& piece = m_pieces[index];
        Stage stage = piece.stage.load(std::memory_order_relaxed);
        if (stage != Stage::Offered ||
            !piece.stage.compare_exchange_strong(stage, Stage::Taken, std::memory_order_acquire))
            return false;
        piece.batch->run(index);
        piece.stage.store(Stage::Done, std::memory_order_release);
        return true;
    }

    void sleep() {
        const unsigned alarms = m_alarms;
        ++m_sleepers;
        if (!m_stopping)
            m_alarms.wait(alarms);
        --m_sleepers;
    }

    void serve(std::size_t own) {
        // It starts asleep, since a world that is too small to hand out any work must not pay for a spinning thread.
        for (sleep(); !m_stopping; sleep()) {
            for (unsigned tries = 0; tries < spins + yields && !m_stopping; ++tries) {
                if (take(own)) {
                    for (std::size_t i = 1; i < m_pieces.size(); ++i)
                        take(i);
                    tries = 0;
                } else if (tries > spins) {
                    std::this_thread::yield();
                }
            }
        }
    }

    std::vector<Apart<Piece>> m_pieces; // The first is always the caller's, and is not used.
    std::vector<std::thread> m_threads;
    alignas(128) std::atomic<unsigned> m_alarms = 0;
    std::atomic<unsigned> m_sleepers = 0;
    std::atomic<bool> m_stopping = false;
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
