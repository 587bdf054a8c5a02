#pragma once

#include <carom/collision/hitbox.hpp>

#include <deque>
#include <map>
#include <set>

namespace carom {

struct Part::Data {
    std::string path;
    const Data* parent = nullptr;
    std::size_t index = 0;
    /// A hash of the path. Results are ordered by it, since `index` depends on what else the world has held.
    std::uint64_t key = 0;
    mutable std::map<std::string, const Data*, std::less<>> children{};

    /// True for `other` itself too.
    [[nodiscard]] bool isInside(const Data* other) const {
        const Data* part = this;
        while (part != nullptr && part != other)
            part = part->parent;
        return part != nullptr;
    }
};

namespace detail {

using PartRef = const Part::Data*;

class PartList;

/// Holds each path once, at an address that never changes. A path that is released leaves a *hole*, which has no parent
/// and an empty path, for a later one to fill.
class PartTable {
public:
    [[nodiscard]] PartRef root() const { return &m_parts.front(); }
    /// The part that a public handle stands for; the root if it is not from this table.
    [[nodiscard]] PartRef find(Part part) const {
        return part.index() < m_parts.size() ? &m_parts[part.index()] : root();
    }
    /// The part `name` inside `parent`; `parent` itself if the name is empty.
    PartRef child(PartRef parent, std::string_view name);

    /// By index, so each comes after its parent.
    [[nodiscard]] const std::deque<Part::Data>& all() const { return m_parts; }
    /// Takes back the newest parts, to which nothing may point any more, until `count` are left.
    void truncate(std::size_t count);

    /// Keeps release() from a list's paths for as long as anything holds the list.
    void keepWhileAlive(const std::shared_ptr<const PartList>& list);
    /// Frees every path that is in no living list, not marked in `used`, which is by index, and has no such path inside
    /// it. Returns how many.
    std::size_t release(std::vector<bool> used);

    std::shared_ptr<const PartList> plainList; ///< That of every hitbox with no name and no grid.

private:
    std::deque<Part::Data> m_parts{1};
    std::set<std::size_t> m_holes;
    std::vector<std::weak_ptr<const PartList>> m_lists;
};

} // namespace detail
} // namespace carom
