#pragma once

#include "dynamics/conditioning.hpp"
#include "simd/workers.hpp"

namespace carom::detail {

/// Contacts as the kernels take them. They are coloured so that those of one colour share no body, and each colour is
/// packed 16 to a batch. A contact's colour depends only on its own island.
///
/// Each thread gets a *share* of the bodies, and goes through all the colours of their contacts without waiting for any
/// other. The *seam* comes last: the contacts between two shares, and those that must follow such a contact on one of
/// their bodies. Every body thus meets its contacts in the order of their colours, however many shares there are.
class ContactBatches {
public:
    using Kernel = void (*)(std::span<ContactBatch>, const SolverPass&);

    explicit ContactBatches(const Workers& workers) : m_workers(workers) {}

    /// This comes before pack(). The bodies from `nodes` on are not dynamic.
    void colour(std::span<const Constraint> constraints, std::uint32_t nodes);
    /// Adds some last entries to `bodies`, which spare lanes point to. `extended` lists the constraints that have a
    /// belt, rolling resistance or a locked axis.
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
        runColours(kernel, m_colours, pass);
    }
    /// The same, after the extra sweeps over the contacts that need them. Returns how many contacts it solved.
    std::size_t iterate(Kernel kernel, const SolverPass& pass);

private:
    /// The colours that a body's contacts have taken.
    struct Taken {
        std::uint32_t first = 0;    // A bit for each of the first 32.
        std::uint32_t fixed = 0;    // Of those, the ones of its contacts with bodies that are not dynamic.
        std::uint32_t overflow = 0; // How many after those are closed to it.
    };
    struct Burdened {
        float burden;
        float sweeps;
        std::uint32_t constraint;
    };

    /// `colours` has the batches that take part, for each of m_colours.
    template <typename Pass>
    void runColours(const Pass& kernel, std::span<const Range> colours, const SolverPass& pass) {
        const std::uint32_t seam = m_shares.empty() ? 0 : m_shares.back().end;
        if (seam > 0) {
            std::size_t batches = 0;
            for (const Range colour : colours.first(seam))
                batches += colour.size();
            m_workers.forEach(m_shares.size(), batches >= batchesPerChunk ? 1 : m_shares.size(), [&](std::uint32_t i) {
                for (const Range colour : sliceOf(colours, m_shares[i]))
                    kernel(sliceOf(m_batches, colour), pass);
            });
        }
        for (const Range colour : colours.subspan(seam)) {
            m_workers.split(colour.size(), batchesPerChunk, [&](Chunk chunk) {
                const Range range = chunk.of(colour.size());
                kernel(std::span{m_batches}.subspan(colour.begin + range.begin, range.size()), pass);
            });
        }
    }

    /// Gives each share, and the seam, colours of its own.
    void share(std::span<const Constraint> constraints, std::uint32_t nodes);
    void layOut(std::vector<Twist>& velocities);
    BatchExtras& extrasAt(std::uint32_t place);

    /// The least batches that are worth a thread.
    static constexpr std::size_t batchesPerChunk = 32;

    const Workers& m_workers;
    std::vector<Taken> m_taken;
    std::vector<std::uint32_t> m_fixed;    // The constraints with a body that is not dynamic.
    std::vector<std::uint32_t> m_counts;   // By colour.
    std::vector<Range> m_colours;          // Of batches. Those of the seam are the last.
    std::vector<Range> m_shares;           // Of m_colours. With one thread there are none, and all is seam.
    std::vector<std::uint32_t> m_byColour; // The constraints.
    std::vector<std::uint32_t> m_shareOf;  // By node. It is the number of shares once the node has been in the seam.
    std::vector<std::uint32_t> m_places;   // By constraint: its batch times 16 plus its lane. At first, its colour.
    std::vector<Burdened> m_burdened;      // The heaviest first. They come first in their colours too.
    std::vector<ContactBatch> m_batches;
    std::vector<BatchExtras> m_extras;
    std::vector<Range> m_sweeping; // By colour: the batches that a sweep has reached.
};

} // namespace carom::detail
