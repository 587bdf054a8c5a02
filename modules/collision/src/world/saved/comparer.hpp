/// Comparing the lists of fields, and the forms, of two saved worlds.
#pragma once

#include "world/saved/fields.hpp"

#include <set>

namespace carom::detail::saved {

struct Difference {
    std::string text;
    std::optional<std::string> part{}; ///< The path of the part that it is in.
};

class Comparer {
public:
    /// Both worlds must have been decoded with the same PartTable.
    Comparer(SavedWorld& first, SavedWorld& second) : m_first(first), m_second(second) {}

    /// Compares what `list(archive, item)` shows of each.
    template <typename Item, typename List>
    std::optional<Difference> items(Item& a, Item& b, const List& list) {
        m_listings[0].clear();
        m_listings[1].clear();
        list(m_listings[0], a);
        list(m_listings[1], b);
        const std::optional<std::string> text = m_listings[0].firstDifference(m_listings[1]);
        return text ? std::optional{Difference{*text}} : std::nullopt;
    }

    /// A form of the first world and one of the second.
    std::optional<Difference> forms(std::uint32_t a, std::uint32_t b);
    /// Where the parts are now. A part that was never posed is where the hitbox has it.
    std::optional<Difference> poses(const SavedBody& a, const SavedBody& b);

private:
    std::optional<Difference> hitboxes(const Hitbox& a, const Hitbox& b, const std::string& parentPath);
    std::optional<Difference> edits(const SavedForm& a, const SavedForm& b);

    SavedWorld& m_first;
    SavedWorld& m_second;
    std::array<Listing, 2> m_listings;
    // Those that were found equal, or are being compared.
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_forms;
    std::set<std::pair<const void*, const void*>> m_nodes;
};

} // namespace carom::detail::saved
