#include "dynamics/contact_batches.hpp"

#include "model/tolerances.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace carom::detail {
namespace {

/// Marks a place in ContactBatches::m_places that is no longer a colour.
constexpr std::uint32_t placedBit = 1U << 31U;

/// The share of its last impulses with which a contact starts.
float carriedShare(const SolverBody& first) {
    return first.coldStart ? 0 : 1;
}

std::uint32_t offsetOf(std::uint32_t body) {
    return body * std::uint32_t{sizeof(Twist)};
}

void packLane(ContactBatch& batch, unsigned i, const BodyPair& pair, const LeafContact& contact, IdPair ids,
              const SolverBodies& bodies) {
    const SolverBody& a = bodies.masses[ids.a];
    const SolverBody& b = bodies.masses[ids.b];
    const Vec2 normal = contact.normal;
    const float carried = carriedShare(a);
    const float slideArm = dot(contact.middle(), normal);
    const float slideArmB = slideArm - dot(pair.offset, normal);
    const float drift = dot(pair.drift, normal);
    const float offsetArm = cross(pair.offset, normal);
    batch.a[i] = offsetOf(ids.a);
    batch.b[i] = offsetOf(ids.b);
    batch.normalX[i] = normal.x;
    batch.normalY[i] = normal.y;
    batch.inverseMassA[i] = a.inverseMass;
    batch.inverseMassB[i] = b.inverseMass;
    batch.inverseInertiaA[i] = a.inverseInertia;
    batch.inverseInertiaB[i] = b.inverseInertia;
    batch.friction[i] = contact.material.friction;
    batch.slideArmA[i] = slideArm;
    batch.slideArmB[i] = slideArmB;
    batch.slideImpulse[i] = contact.slideImpulse * carried;
    batch.points[1].mass[i] = static_cast<float>(contact.count - 1);
    for (unsigned j = 0; j < 2; ++j) {
        const ContactPoint& point = contact.points[j];
        // A disc's normal runs through its centre, whatever rounding says.
        const float armA = selected(a.disc, 0.F, cross(point.anchor, normal));
        const float armB = selected(b.disc, 0.F, cross(point.anchor, normal) - offsetArm);
        ContactBatch::Points& row = batch.points[j];
        row.armA[i] = armA;
        row.armB[i] = armB;
        row.startGap[i] = point.gap + drift + pair.turnedB * armB - pair.turnedA * armA;
        row.impulse[i] = point.impulse * carried;
    }
}

/// Each colour fills its batches lane by lane, which the processor does not foresee. So each lane asks for its share of
/// the next batch.
void prefetchNext(std::span<const ContactBatch> batches, std::uint32_t batch, unsigned lane) {
    constexpr std::size_t rows = sizeof(ContactBatch) / sizeof(Row);
    const auto* next = reinterpret_cast<const char*>(&batches[std::min(batch + 1, countOf(batches) - 1)]);
    fetch(next[lane * sizeof(Row)]);
    fetch(next[std::min<std::size_t>(lane + lanes, rows - 1) * sizeof(Row)]);
}

void packFreedom(std::array<Row, 2>& rows, unsigned lane, Axes locked) {
    rows[0][lane] = hasAny(locked, Axes::X) ? 0 : 1;
    rows[1][lane] = hasAny(locked, Axes::Y) ? 0 : 1;
}

} // namespace

void ContactBatches::pack(const ContactSet& contacts, std::span<const Constraint> constraints,
                          std::span<const std::uint32_t> extended, const Conditioning& conditioning,
                          SolverBodies& bodies) {
    m_burdened.clear();
    for (std::uint32_t i = 0; conditioning.anyBurden() && i < constraints.size(); ++i) {
        if (const float burden = conditioning.burdenOf(bodies, constraints[i].bodies); burden > 0)
            m_burdened.push_back({burden, Conditioning::sweepsFor(burden), i});
    }
    std::ranges::sort(m_burdened, std::greater{}, &Burdened::burden);
    layOut(bodies.velocities);

    const bool prefetches = bodies.nodes > bodiesInNearCache;
    m_workers.forEach(constraints.size(), lanes * batchesPerChunk, [&](std::uint32_t i) {
        const std::uint32_t batch = m_places[i] / lanes;
        const unsigned lane = m_places[i] % lanes;
        if (prefetches)
            prefetchNext(m_batches, batch, lane);
        const Constraint& constraint = constraints[i];
        packLane(m_batches[batch], lane, contacts.pairs[constraint.pair], contacts.contacts[constraint.contact],
                 constraint.bodies, bodies);
    });
    m_extras.clear();
    for (const auto [burden, sweeps, i] : m_burdened) {
        BatchExtras& extras = extrasAt(m_places[i]);
        extras.effort[m_places[i] % lanes] = sweeps;
        const IdPair nodes = constraints[i].bodies;
        // Between two jointed bodies, stiffer springs would fight the joints.
        const bool jointed = nodes.b < bodies.nodes && bodies.masses[nodes.a].jointed != bodies.masses[nodes.b].jointed;
        extras.compliance[m_places[i] % lanes] =
            Conditioning::complianceFor(burden * (jointed ? tolerance::jointedBurden : 1));
    }
    for (const std::uint32_t i : extended) {
        BatchExtras& extras = extrasAt(m_places[i]);
        const unsigned lane = m_places[i] % lanes;
        const LeafContact& contact = contacts.contacts[constraints[i].contact];
        const SolverBody& a = bodies.masses[constraints[i].bodies.a];
        packFreedom(extras.freeA, lane, a.locked);
        packFreedom(extras.freeB, lane, bodies.masses[constraints[i].bodies.b].locked);
        extras.beltSpeed[lane] = contact.material.beltSpeed;
        extras.posedSpeeds[0][lane] = contact.posedSpeeds[0];
        extras.posedSpeeds[1][lane] = contact.posedSpeeds[1];
        extras.rollingLever[lane] = contact.material.rollingLever;
        extras.rollingImpulse[lane] = contact.rollingImpulse * carriedShare(a);
    }
}

void ContactBatches::unpack(std::span<const Constraint> constraints, std::span<LeafContact> contacts,
                            std::span<float> totals) const {
    m_workers.forEach(constraints.size(), lanes * batchesPerChunk, [&](std::uint32_t i) {
        const ContactBatch& batch = m_batches[m_places[i] / lanes];
        const unsigned lane = m_places[i] % lanes;
        LeafContact& contact = contacts[constraints[i].contact];
        fetch(contacts[constraints[std::min(i + 12, countOf(constraints) - 1)].contact].slideImpulse);
        // Adding zero turns a negative zero, whose sign may depend on the other lanes, into a plain one.
        contact.points[0].impulse = batch.points[0].impulse[lane] + 0.F;
        contact.points[1].impulse = batch.points[1].impulse[lane] + 0.F;
        contact.slideImpulse = batch.slideImpulse[lane] + 0.F;
        contact.rollingImpulse = batch.extras != none ? m_extras[batch.extras].rollingImpulse[lane] + 0.F : 0;
        contact.total = totals[i] = batch.total[lane];
    });
}

/// Sweeps count down, so that all contacts have their last one together and none depends on what others need.
std::size_t ContactBatches::iterate(Kernel kernel, const SolverPass& pass) {
    std::size_t solves = m_places.size();
    if (!m_burdened.empty()) {
        m_sweeping.clear();
        for (const Range colour : m_colours)
            m_sweeping.push_back({colour.begin, colour.begin});
        SolverPass extra = pass;
        for (auto left = static_cast<int>(std::ceil(m_burdened[0].sweeps)); left > 0; --left) {
            extra.sweep = static_cast<float>(left);
            const auto takesPart = [&](float effort) { return (effort - (extra.sweep - 1)) * pass.turns > pass.turn; };
            solves += static_cast<std::size_t>(std::ranges::partition_point(m_burdened, takesPart, &Burdened::sweeps) -
                                               m_burdened.begin());
            const float pace = extra.sweep - 1 + tolerance::overRelaxationSweeps;
            extra.overRelaxation = 2 * pace / (pace + tolerance::overRelaxationSweeps);
            for (std::size_t colour = 0; colour < m_colours.size(); ++colour) {
                Range& range = m_sweeping[colour];
                while (range.end < m_colours[colour].end && m_batches[range.end].extras != none &&
                       takesPart(m_extras[m_batches[range.end].extras].effort[0]))
                    ++range.end;
            }
            runColours(kernel, m_sweeping, extra);
        }
    }
    run(kernel, pass);
    return solves;
}

void ContactBatches::colour(std::span<const Constraint> constraints, std::uint32_t nodes) {
    refill(m_taken, nodes);
    m_places.resize(constraints.size());
    m_counts.assign(32, 0);
    const std::span taken = m_taken;
    const std::span places = m_places;
    resizeAmply(m_fixed, constraints.size());
    std::uint32_t* fixed = m_fixed.data();
    for (std::uint32_t i = 0; i < constraints.size(); ++i) {
        const auto [a, b] = constraints[i].bodies;
        const bool bothDynamic = b < taken.size();
        Taken& first = taken[a];
        Taken& second = taken[bothDynamic ? b : a];
        const std::uint32_t free = ~(first.first | second.first);
        if (free == 0) [[unlikely]] {
            first.overflow = second.overflow = std::max(first.overflow, second.overflow) + 1;
            places[i] = 31 + first.overflow;
            m_counts.resize(std::max<std::size_t>(m_counts.size(), places[i] + 1));
            continue;
        }
        // What cannot move has the last word, so that nothing is squeezed into a wall.
        const std::uint32_t bit = bothDynamic ? free & (0U - free) : std::bit_floor(free);
        first.first |= bit;
        second.first |= bit;
        places[i] = static_cast<std::uint32_t>(std::countr_zero(bit));
        first.fixed |= bothDynamic ? 0 : bit;
        *fixed = i;
        fixed += bitIf(!bothDynamic);
    }
    // Only their order on each body counts, so they close up to its other colours, which leaves fewer colours in all.
    for (const std::uint32_t i : std::span{m_fixed.data(), fixed}) {
        const Taken& own = taken[constraints[i].bodies.a];
        places[i] -= static_cast<std::uint32_t>(
            std::max(std::countr_zero(own.fixed) + std::countl_zero(own.first ^ own.fixed) - 32, 0));
    }
    const std::span counts = m_counts;
    for (const std::uint32_t colour : places)
        ++counts[colour];
    share(constraints, nodes);
}

void ContactBatches::share(std::span<const Constraint> constraints, std::uint32_t nodes) {
    const std::uint32_t shares = m_workers.chunksFor(constraints.size(), lanes * batchesPerChunk);
    m_shares.assign(shares > 1 ? shares : 0, {});
    if (shares == 1)
        return;
    resizeAmply(m_shareOf, nodes);
    for (std::uint32_t i = 0, first = 0; i < shares; ++i) {
        const std::uint32_t next = Chunk{i, shares}.of(constraints.size()).end;
        const std::uint32_t end = next < constraints.size() ? constraints[next].bodies.a : nodes;
        std::ranges::fill(sliceOf(m_shareOf, {std::exchange(first, end), end}), i);
    }
    resizeAmply(m_byColour, constraints.size());
    const std::span shareOf = m_shareOf;
    const std::span places = m_places;
    const std::span byColour = m_byColour;
    const std::uint32_t colours = countOf(m_counts);
    std::exclusive_scan(m_counts.begin(), m_counts.end(), m_counts.begin(), 0U);
    for (std::uint32_t i = 0; i < places.size(); ++i)
        byColour[m_counts[places[i]]++] = i;
    m_counts.assign(std::size_t{colours} * (shares + 1), 0);
    for (const std::uint32_t i : byColour) {
        const auto [a, other] = constraints[i].bodies;
        const std::uint32_t b = selected(other < nodes, other, a);
        if (shareOf[a] != shareOf[b]) [[unlikely]]
            shareOf[a] = shareOf[b] = shares;
        places[i] += shareOf[a] * colours;
    }
    for (const std::uint32_t place : places)
        ++m_counts[place];
}

void ContactBatches::layOut(std::vector<Twist>& velocities) {
    const std::size_t colours = m_counts.size() / (m_shares.size() + 1);
    m_colours.clear();
    std::uint32_t batches = 0;
    for (std::size_t share = 0; share <= m_shares.size(); ++share) {
        const std::uint32_t firstColour = countOf(m_colours);
        for (std::uint32_t& count : std::span{m_counts}.subspan(share * colours, colours)) {
            if (count == 0)
                continue;
            const std::uint32_t first = std::exchange(batches, batches + (count + lanes - 1) / lanes);
            m_colours.push_back({first, batches});
            count = first * lanes;
        }
        if (share < m_shares.size())
            m_shares[share] = {firstColour, countOf(m_colours)};
    }
    for (const Burdened& one : m_burdened)
        m_places[one.constraint] = m_counts[m_places[one.constraint]]++ | placedBit;
    for (std::uint32_t& place : m_places)
        place = (place & placedBit) != 0 ? place & ~placedBit : m_counts[place]++;
    if (batches > m_batches.size())
        m_batches.resize(batches);
    for (ContactBatch& batch : std::span{m_batches}.first(batches)) {
        batch.count = lanes;
        batch.extras = none;
    }
    // Spare lanes join a body that nothing moves to itself. Each share has its own, on lines of the cache of its own.
    constexpr std::size_t spacing = 128 / sizeof(Twist);
    for (std::size_t share = 0; share <= m_shares.size(); ++share) {
        velocities.resize(velocities.size() + (m_shares.empty() ? 1 : spacing));
        const std::uint32_t spare = offsetOf(countOf(velocities) - 1);
        for (const std::uint32_t end : std::span{m_counts}.subspan(share * colours, colours)) {
            if (end % lanes == 0)
                continue;
            ContactBatch& last = m_batches[end / lanes] = {};
            last.a.fill(spare);
            last.b.fill(spare);
            last.count = end % lanes;
            last.extras = none;
        }
    }
}

BatchExtras& ContactBatches::extrasAt(std::uint32_t place) {
    ContactBatch& batch = m_batches[place / lanes];
    if (batch.extras == none) {
        batch.extras = countOf(m_extras);
        m_extras.emplace_back();
    }
    return m_extras[batch.extras];
}

} // namespace carom::detail
