#include "hitbox/part_list.hpp"

#include "geometry/check.hpp"
#include "hitbox/hitbox_data.hpp"
#include "hitbox/nodes.hpp"

#include <bit>
#include <numeric>

namespace carom::detail {
namespace {

struct PartCollector {
    PartTable& table;
    std::vector<PartRef> parts{};
    std::vector<PartRef> tiled{};

    void add(const Hitbox& hitbox, PartRef parent, bool inTile) {
        const HitboxNode& node = hitbox.node();
        const PartRef part = table.child(parent, node.name);
        if (part != parent)
            parts.push_back(part);
        if (hitbox.data().hasGrid || (inTile && part != parent))
            tiled.push_back(part);
        const bool inGrid = inTile || std::holds_alternative<TileGrid>(node.content);
        forEachChildOf(node, [&](const Hitbox& child) { add(child, part, inGrid); });
    }
};

/// Compares the last letters first. A slash is before every other letter, so the paths that end in one name are next
/// to each other, and come straight after that name.
bool endsBefore(std::string_view a, std::string_view b) {
    const auto rank = [](char letter) { return letter == '/' ? -1 : int{static_cast<unsigned char>(letter)}; };
    return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend(),
                                        [&](char first, char second) { return rank(first) < rank(second); });
}

bool endsWithName(std::string_view path, std::string_view name) {
    return path.size() > name.size() && path.ends_with(name) && path[path.size() - name.size() - 1] == '/';
}

} // namespace

PartList::PartList(const Hitbox& hitbox, PartTable& table) {
    PartCollector found{table, {table.root()}};
    found.add(hitbox, table.root(), false);
    m_parts = std::move(found.parts);
    std::ranges::sort(m_parts, {}, &Part::Data::index);
    m_parts.erase(std::unique(m_parts.begin(), m_parts.end()), m_parts.end());
    m_parts.shrink_to_fit();
    std::ranges::sort(m_parts, {}, &Part::Data::path);

    m_byKey.assign(std::bit_ceil(3 * m_parts.size()), none);
    for (std::uint32_t slot = 0; slot < m_parts.size(); ++slot) {
        std::size_t place = m_parts[slot]->key & (m_byKey.size() - 1);
        while (m_byKey[place] != none)
            place = (place + 1) & (m_byKey.size() - 1);
        m_byKey[place] = slot;
    }
    m_byEnding.resize(m_parts.size());
    std::iota(m_byEnding.begin(), m_byEnding.end(), 0U);
    std::ranges::sort(m_byEnding, endsBefore,
                      [&](std::uint32_t slot) { return std::string_view{m_parts[slot]->path}; });
    if (hitbox.data().hasGrid) {
        m_tiled.resize(m_parts.size());
        m_tiled[0] = true;
        for (const PartRef part : found.tiled)
            m_tiled[slotOf(part)] = true;
    }
}

std::uint32_t PartList::slotNamed(std::string_view name) const {
    const auto pathOf = [&](std::uint32_t slot) { return std::string_view{m_parts[slot]->path}; };
    const auto first = std::ranges::lower_bound(m_byEnding, name, endsBefore, pathOf);
    if (first == m_byEnding.end())
        refuseName(name);
    const bool isOnly = first + 1 == m_byEnding.end() || !endsWithName(pathOf(first[1]), name);
    if (pathOf(*first) != name && !(isOnly && endsWithName(pathOf(*first), name)))
        refuseName(name);
    return *first;
}

void PartList::refuseName(std::string_view name) const {
    const auto matches = [&](PartRef part) { return endsWithName(part->path, name); };
    const bool isAmbiguous = std::ranges::any_of(m_parts, matches);
    std::vector<std::string> paths;
    for (const PartRef part : all().subspan(1)) {
        if (!isAmbiguous || matches(part))
            paths.push_back(part->path);
    }
    throw Error(isAmbiguous ? inQuotes(name) + " could be any of the parts " + listed(paths)
                            : "there is no part " + inQuotes(name) + "; the parts are " + listed(paths));
}

std::shared_ptr<const PartList> sharedPartsOf(const Hitbox& hitbox, PartTable& table) {
    const bool isPlain = !hitbox.data().hasNames && !hitbox.data().hasGrid;
    if (isPlain && table.plainList)
        return table.plainList;
    auto list = std::make_shared<const PartList>(hitbox, table);
    if (isPlain)
        table.plainList = list;
    else
        table.keepWhileAlive(list);
    return list;
}

} // namespace carom::detail
