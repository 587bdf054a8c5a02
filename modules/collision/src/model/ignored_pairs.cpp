#include "model/ignored_pairs.hpp"

#include "model/state.hpp"

namespace carom::detail {

std::size_t IgnoredPairs::placeOf(BodyId a, BodyId b) const {
    if (b < a)
        std::swap(a, b);
    const std::size_t mask = m_entries.size() - 1;
    std::size_t place = mixBits(mixBits(std::bit_cast<std::uint64_t>(a)) + std::bit_cast<std::uint64_t>(b)) & mask;
    while (m_entries[place].a && (m_entries[place].a != a || m_entries[place].b != b))
        place = (place + 1) & mask;
    return place;
}

IgnoredPairs::Entry& IgnoredPairs::at(const State& state, BodyId a, BodyId b) {
    if (2 * m_count >= m_entries.size())
        makeRoom(state);
    Entry& entry = m_entries[placeOf(a, b)];
    if (!entry.a) {
        entry = {std::min(a, b), std::max(a, b)};
        ++m_count;
        notePartners(entry);
    }
    return entry;
}

void IgnoredPairs::notePartners(const Entry& entry) {
    m_partners.resize(std::max<std::size_t>({m_partners.size(), entry.a.index + 1, entry.b.index + 1}));
    m_partners[entry.a.index] |= std::uint64_t{1} << entry.b.index % 64;
    m_partners[entry.b.index] |= std::uint64_t{1} << entry.a.index % 64;
}

void IgnoredPairs::makeRoom(const State& state) {
    std::vector<Entry> kept = std::move(m_entries);
    std::erase_if(kept, [&](const Entry& entry) {
        return !entry.isIgnored() || !state.contains(entry.a) || !state.contains(entry.b);
    });
    m_entries.assign(std::bit_ceil(3 * kept.size() + 64), {});
    m_partners.clear();
    for (const Entry& entry : kept) {
        m_entries[placeOf(entry.a, entry.b)] = entry;
        notePartners(entry);
    }
    m_count = kept.size();
}

} // namespace carom::detail
