#pragma once

#include <carom/collision/hitbox.hpp>

#include <deque>
#include <map>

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

/// Holds each path once, at an address that never changes.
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

private:
    std::deque<Part::Data> m_parts{1};
};

} // namespace detail
} // namespace carom
