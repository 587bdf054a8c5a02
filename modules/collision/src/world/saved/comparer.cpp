#include "world/saved/comparer.hpp"

#include <map>

namespace carom::detail::saved {
namespace {

std::vector<TileId> cellsOf(const SavedForm& form, const TileGrid& grid) {
    std::vector<TileId> cells = grid.cells;
    for (const ChangedTile& changed : form.tiles)
        cells[changed.cell] = changed.tile;
    return cells;
}

/// The path of the part that holds a hitbox's grid.
std::string gridPathOf(const Hitbox& hitbox) {
    const std::string& name = hitbox.node().name;
    const auto* children = std::get_if<Group>(&hitbox.node().content);
    const std::string rest = children != nullptr ? gridPathOf(*std::ranges::find_if(children->children, gridIn)) : "";
    return name.empty() || rest.empty() ? name + rest : name + "/" + rest;
}

/// For two hitboxes that are equal but for their cells.
std::optional<Difference> tileDifference(const SavedForm& a, const Hitbox& hitboxA, const SavedForm& b,
                                         const Hitbox& hitboxB) {
    const TileGrid* grid = gridIn(hitboxA);
    if (grid == nullptr)
        return std::nullopt;
    const std::vector<TileId> first = cellsOf(a, *grid);
    const std::vector<TileId> second = cellsOf(b, *gridIn(hitboxB));
    const auto [inFirst, inSecond] = std::ranges::mismatch(first, second);
    if (inFirst == first.end())
        return std::nullopt;
    const auto cell = inFirst - first.begin();
    return Difference{"the tile of cell (" + std::to_string(cell % grid->columns) + ", " +
                          std::to_string(cell / grid->columns) + ") is " + std::to_string(*inFirst) +
                          " in the first world and " + std::to_string(*inSecond) + " in the second",
                      gridPathOf(hitboxA)};
}

} // namespace

std::optional<Difference> Comparer::forms(std::uint32_t a, std::uint32_t b) {
    if (!m_forms.emplace(a, b).second)
        return std::nullopt;
    SavedForm& first = m_first.forms[a];
    SavedForm& second = m_second.forms[b];
    const Hitbox& hitboxA = m_first.hitboxes[first.hitbox];
    const Hitbox& hitboxB = m_second.hitboxes[second.hitbox];
    if (auto found = items(first.map, second.map, [](Archive& io, Transform& map) { io.transform("scale", map); }))
        return found;
    if (auto found = hitboxes(hitboxA, hitboxB, ""))
        return found;
    if (auto found = edits(first, second))
        return found;
    return tileDifference(first, hitboxA, second, hitboxB);
}

std::optional<Difference> Comparer::hitboxes(const Hitbox& a, const Hitbox& b, const std::string& parentPath) {
    if (!m_nodes.emplace(&a.data(), &b.data()).second)
        return std::nullopt;
    const std::string& name = a.node().name;
    const std::string path = parentPath.empty() || name.empty() ? parentPath + name : parentPath + "/" + name;
    struct Side {
        HitboxNode node;
        std::vector<Hitbox> children{};
    };
    Side first{a.node()};
    Side second{b.node()};
    const auto list = [](Archive& io, Side& side) {
        nodeFields(io, side.node, {[&](Hitbox& child) { side.children.push_back(child); }, [](TileGrid&) {}});
    };
    if (const auto found = items(first, second, list))
        return Difference{found->text, path};
    for (std::size_t i = 0; i < first.children.size(); ++i) {
        if (auto found = hitboxes(first.children[i], second.children[i], path))
            return found;
    }
    return std::nullopt;
}

std::optional<Difference> Comparer::edits(const SavedForm& a, const SavedForm& b) {
    std::map<std::string_view, std::array<PartEdit, 2>> byPath;
    for (std::size_t side = 0; side < 2; ++side) {
        for (const PartEdit& edit : (side == 0 ? a : b).edits) {
            const std::array<PartEdit, 2> untouched{PartEdit{edit.part}, PartEdit{edit.part}};
            byPath.emplace(edit.part->path, untouched).first->second[side] = edit;
        }
    }
    for (auto& [path, both] : byPath) {
        if (const auto found = items(both[0], both[1], [](Archive& io, PartEdit& edit) { fields(io, edit); }))
            return Difference{found->text, std::string{path}};
    }
    return std::nullopt;
}

std::optional<Difference> Comparer::poses(const SavedBody& a, const SavedBody& b) {
    std::map<std::string_view, std::array<Pose, 2>> byPath;
    for (std::size_t side = 0; side < 2; ++side) {
        for (const SavedPartPose& posed : (side == 0 ? a : b).posing.value_or(SavedPosing{}).parts)
            byPath[posed.part->path][side] = posed.pose.now;
    }
    for (auto& [path, both] : byPath) {
        if (const auto found = items(both[0], both[1], [](Archive& io, Pose& pose) { io.pose("pose", pose); }))
            return Difference{found->text, std::string{path}};
    }
    return std::nullopt;
}

} // namespace carom::detail::saved
