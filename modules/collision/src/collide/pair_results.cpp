#include "collide/pair_results.hpp"

#include <bit>

namespace carom::detail {

void PairResults::start(const ContactSet& old, std::uint32_t pairs, float substep, bool isAlone) {
    m_old = &old;
    m_substep = substep;
    m_isAlone = isAlone;
    m_keptContacts = 0;
    // With this room, a step that has a few more contacts than any before it allocates nothing.
    const std::size_t room = std::bit_ceil(std::min(pairs + 1, 1024U));
    const auto prepare = [room](auto&... lists) { ((lists.clear(), lists.reserve(room)), ...); };
    prepare(made.pairs, made.contacts, edges, nearMisses);
    m_entries.clear();
    m_entries.reserve(isAlone ? 0 : std::bit_ceil(pairs));
}

void PairResults::rescale(BodyPair& pair, std::span<LeafContact> contacts) const {
    const float scale = pair.substep > 0 ? std::min(m_substep / pair.substep, tolerance::mostWarmStart) : 0;
    for (LeafContact& contact : contacts) {
        for (float* impulse :
             {&contact.points[0].impulse, &contact.points[1].impulse, &contact.slideImpulse, &contact.rollingImpulse})
            *impulse *= scale;
    }
    pair.substep = m_substep;
}

void PairResults::moveTo(ContactSet& all, std::span<ContactEdge> allEdges, std::uint32_t firstPair,
                         std::uint32_t firstContact) {
    const BodyPair* nextMade = made.pairs.data();
    std::uint32_t place = firstPair;
    std::uint32_t next = firstContact;
    for (const Entry& entry : m_entries) {
        BodyPair& pair = all.pairs[place] = entry.earlier != nullptr ? *entry.earlier : *nextMade++;
        const std::span from = (entry.earlier != nullptr ? *m_old : made).of(pair.contacts);
        const std::span to = std::span{all.contacts}.subspan(next, from.size());
        for (std::size_t i = 0; i < from.size(); ++i)
            to[i] = from[i];
        pair.contacts = {next, next + countOf(from)};
        if (entry.earlier != nullptr)
            entry.drift.applyTo(pair);
        finish(pair, to, place++, entry.slots, [&]() -> ContactEdge& { return allEdges[next++]; });
    }
    for (NearMiss& miss : nearMisses)
        miss.lasting = {miss.lasting.begin + firstContact, miss.lasting.end + firstContact};
}

} // namespace carom::detail
