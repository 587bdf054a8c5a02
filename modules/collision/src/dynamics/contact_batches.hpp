#pragma once

#include "dynamics/conditioning.hpp"
#include "simd/workers.hpp"

namespace carom::detail {

/// Contacts as the kernels take them. They are coloured so that those of one colour share no body, and each colour is
/// packed 16 to a batch. A contact's colour depends only on its own island.
class ContactBatches {
public:
    using Kernel = void (*)(std::span<ContactBatch>, const SolverPass&);

    explicit ContactBatches(const Workers& workers) : m_workers(workers) {}

    /// Adds a last entry to `bodies`, which spare lanes point to. `extended` lists the constraints that have a belt,
    /// rolling resistance or a locked axis.
    void pack(const ContactSet& contacts, std::span<const Constraint> constraints,
              std::span<const std::uint32_t> extended, const Conditioning& conditioning, SolverBodies& bodies);
    /// Writes the impulses back, and lists each constraint's LeafContact::total.
    void unpack(std::span<const Constraint> constraints, std::span<LeafContact> contacts,
                std::span<float> totals) const;

    /// The batch that holds a constraint, and its lane there.
    [[nodiscard]] std::pair<ContactBatch&, unsigned> laneOf(std::uint32_t constraint) {
        return {m_batches[m_places[constraint] / lanes], m_places[constraint] % lanes};
    }
    [[nodiscard]] BatchExtras* extras() { return m_extras.data(); }

    /// Runs a kernel over every batch, one colour after another.
    template <typename Pass>
    void run(const Pass& kernel, const SolverPass& pass) {
        for (const Range colour : m_colours)
            runBatches(kernel, colour, pass);
    }
    /// The same, after the extra sweeps over the contacts that need them. Returns how many contacts it solved.
    std::size_t iterate(Kernel kernel, const SolverPass& pass);

private:
    /// The colours that a body's contacts have taken.
    struct Taken {
        std::uint32_t first = 0;    // A bit for each of the first 32.
        std::uint32_t overflow = 0; // How many after those are closed to it.
    };
    struct Burdened {
        float burden;
        float sweeps;
        std::uint32_t constraint;
    };

    template <typename Pass>
    void runBatches(const Pass& kernel, Range batches, const SolverPass& pass) {
        m_workers.split(batches.size(), batchesPerChunk, [&](Chunk chunk) {
            const Range range = chunk.of(batches.size());
            kernel(std::span{m_batches}.subspan(batches.begin + range.begin, range.size()), pass);
        });
    }

    void colour(std::span<const Constraint> constraints, const SolverBodies& bodies);
    void layOut(std::uint32_t spareBody);
    BatchExtras& extrasAt(std::uint32_t place);

    /// The least batches that are worth a thread.
    static constexpr std::size_t batchesPerChunk = 32;

    const Workers& m_workers;
    std::vector<Taken> m_taken;
    std::vector<std::uint32_t> m_counts; // By colour.
    std::vector<Range> m_colours;        // Of batches.
    std::vector<std::uint32_t> m_places; // By constraint: its batch times 16 plus its lane. At first, its colour.
    std::vector<Burdened> m_burdened;    // The heaviest first. They come first in their colours too.
    std::vector<ContactBatch> m_batches;
    std::vector<BatchExtras> m_extras;
    std::vector<Range> m_sweeping; // By colour: the batches that a sweep has reached.
};

} // namespace carom::detail
