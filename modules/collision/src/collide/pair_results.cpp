#include "collide/pair_results.hpp"

#include "model/tolerances.hpp"

#include <bit>
#include <utility>

namespace carom::detail {
namespace {

CAROM_NOINLINE void rescale(BodyPair& pair, LeafContact* contacts, float substep) {
    const float scale = pair.substep > 0 ? std::min(substep / pair.substep, tolerance::mostWarmStart) : 0;
    for (LeafContact& contact : std::span{contacts, pair.contacts.size()}) {
        for (float* impulse :
             {&contact.points[0].impulse, &contact.points[1].impulse, &contact.slideImpulse, &contact.rollingImpulse})
            *impulse *= scale;
    }
    pair.substep = substep;
}

/// For a contact of a pair that is at `place` in the step's list.
CAROM_INLINE void describe(const LeafContact& contact, const BodyPair& pair, std::uint32_t place, IdPair slots,
                           ContactEdge& edge) {
    const auto& [first, second] = contact.points;
    const ContactMaterial& material = contact.material;
    const float flatness = positivePart(1 - std::abs(first.gap - second.gap) / tolerance::flatTilt);
    const float load = (first.impulse + second.impulse) * flatness * static_cast<float>(contact.count - 1);
    edge.a = slots.a;
    edge.b = slots.b;
    edge.pair = place;
    edge.flatLoad = contact.normal * load;
    edge.needs.wasGrounded = pair.grounded;
    edge.needs.deep = first.gap < -tolerance::deepOverlap && slots.b != none;
    edge.needs.bouncy = material.restitution > 0;
    edge.needs.extended = pair.posed || std::abs(material.beltSpeed) + material.rollingLever > 0;
}

} // namespace

void PairResults::start(ContactSet& old, Range own, PairLists& whole, Chunk chunk, std::uint32_t pairs, float substep) {
    m_old = &old;
    m_own = own;
    m_whole = &whole;
    m_alone = chunk.count == 1;
    m_inPlace = true;
    m_substep = substep;
    const std::uint32_t firstContact =
        own.begin < old.pairs.size() ? old.pairs[own.begin].contacts.begin : countOf(old.contacts);
    m_first = m_flushed = m_end = {own.begin, chunk.index > 0 ? firstContact : 0};
    m_count = m_written = m_writtenMade = 0;
    made.clear();
    nearMisses.clear();
    // With this room, a step that has a few more contacts than any before it allocates nothing.
    const std::size_t room = std::bit_ceil(std::min(pairs + 1, 1024U));
    nearMisses.reserve(room);
    made.pairs.reserve(m_alone ? lanes : room);
    made.contacts.reserve(m_alone ? std::min(room, std::size_t{16} * lanes) : room);
    if (chunk.index == 0) {
        old.pairs.reserve(room);
        old.contacts.reserve(room);
        whole.pairs.reserve(old.pairs.capacity());
        whole.contacts.reserve(old.contacts.capacity());
        whole.edges.reserve(room);
    }
    m_entries.resize(std::max<std::size_t>(m_entries.size(), m_alone ? lanes : std::bit_ceil(pairs)));
}

bool PairResults::keepsPlaces() const {
    if (m_end.a > m_own.end)
        return false;
    const BodyPair* nextMade = made.pairs.data() + m_writtenMade;
    const BodyPair* old = &m_old->pairs[m_flushed.a];
    std::uint32_t next = m_flushed.b;
    for (const Entry& entry : std::span{m_entries}.first(m_count).subspan(m_written)) {
        const BodyPair& pair = entry.earlier != nullptr ? *entry.earlier : *nextMade++;
        const bool isSame = entry.earlier != nullptr
                                ? &pair == old
                                : pair.bodies == old->bodies && pair.contacts.size() == old->contacts.size();
        if (!isSame || old->contacts.begin != next)
            return false;
        next = old++->contacts.end;
    }
    return true;
}

void PairResults::flush() {
    if (m_count == m_written)
        return;
    const bool wasInPlace = std::exchange(m_inPlace, m_inPlace && keepsPlaces());
    if (m_inPlace) {
        write(*m_old, std::exchange(m_flushed, m_end));
    } else if (m_alone) {
        m_whole->lengthen(m_end);
        std::copy_n(m_old->pairs.begin(), wasInPlace ? m_flushed.a : 0, m_whole->pairs.begin());
        std::copy_n(m_old->contacts.begin(), wasInPlace ? m_flushed.b : 0, m_whole->contacts.begin());
        write(*m_whole, std::exchange(m_flushed, m_end));
    }
    if (m_alone) {
        m_count = m_written = m_writtenMade = 0;
        made.clear();
    }
}

void PairResults::moveTo(IdPair places) {
    m_written = m_writtenMade = 0;
    write(*m_whole, places);
}

void PairResults::write(ContactSet& lists, IdPair places) {
    const std::span edges = m_whole->edges;
    const BodyPair* nextMade = made.pairs.data() + m_writtenMade;
    const std::array<const LeafContact*, 2> sources{m_old->contacts.data(), made.contacts.data()};
    BodyPair* pairs = lists.pairs.data();
    LeafContact* contacts = lists.contacts.data();
    const float substep = m_substep;
    auto [place, next] = places;
    for (const Entry& entry : std::span{m_entries}.first(m_count).subspan(m_written)) {
        const std::size_t isMade = entry.earlier == nullptr ? 1 : 0;
        const BodyPair& from = *selected(isMade != 0, nextMade, entry.earlier);
        nextMade += isMade;
        const std::span own{sources[isMade] + from.contacts.begin, from.contacts.size()};
        BodyPair& pair = pairs[place];
        const bool moves = &pair != &from;
        if (moves)
            pair = from;
        pair.contacts = {next, next + countOf(own)};
        pair.pivot = entry.pivot;
        pair.drift = entry.straying.drift;
        pair.turnedA = entry.straying.turnedA;
        pair.turnedB = entry.straying.turnedB;
        for (const LeafContact& contact : own) {
            if (moves)
                contacts[next] = contact;
            describe(contact, from, place, entry.slots, edges[next++]);
        }
        if (from.substep != substep) [[unlikely]] {
            rescale(pair, contacts + pair.contacts.begin, substep);
            for (std::uint32_t i = pair.contacts.begin; i < next; ++i)
                describe(contacts[i], pair, place, entry.slots, edges[i]);
        }
        ++place;
    }
    m_written = m_count;
    m_writtenMade = made.pairs.size();
}

} // namespace carom::detail
