#pragma once

#include "hitbox/skeleton.hpp"

#include <unordered_map>

namespace carom::detail {

/// A hitbox as one world uses it: scaled, edited, and with a Tree for each frame. Bodies and snapshots share it, so
/// its meaning never changes; trees and masses are filled in when first needed.
class Form {
public:
    Form(Hitbox hitbox, const Transform& map, std::vector<PartEdit> edits, PartTable& parts);
    /// The same hitbox and map with other edits. Changed tiles carry over.
    Form(const Form& original, const Transform& map, std::vector<PartEdit> edits);

    [[nodiscard]] const Hitbox& hitbox() const { return m_hitbox; }
    [[nodiscard]] const Transform& map() const { return m_map; }
    [[nodiscard]] std::span<const PartEdit> edits() const { return m_edits; }
    /// Null unless animated.
    [[nodiscard]] const Animation* animation() const { return std::get_if<Animation>(&m_hitbox.node().content); }
    [[nodiscard]] std::size_t frameCount() const { return m_frames.size(); }
    [[nodiscard]] bool hasChangedTiles() const { return m_cells.has_value(); }

    [[nodiscard]] const std::shared_ptr<const PartList>& parts() const { return m_parts; }

    const Tree& tree(std::size_t frame);
    void buildAllTrees();
    const Skeleton& skeleton(std::size_t frame);
    /// A new tree that also has the parts that are switched off, with other edits. It points into those and this form.
    [[nodiscard]] Tree treeWithAllParts(std::size_t frame, std::span<const PartEdit> edits) const;
    const MassProperties& mass(std::size_t frame, const Kernels& kernels);
    /// The leaves inside a part, switched on or not, in the first frame from `frame` on that has any. Tiles come once.
    /// They point into this form.
    [[nodiscard]] std::vector<Leaf> leavesOf(PartRef part, std::size_t frame) const;
    /// Only for a form that nothing else shares.
    void setTile(std::size_t cell, TileId tile);
    /// Likewise, for many tiles at once. The cells must be a changed copy of this form's.
    void setCells(const Cells& cells);

    /// Takes a path, or an end of one. Throws Error, listing the parts, unless it names exactly one.
    [[nodiscard]] PartRef partNamed(std::string_view name) const { return (*m_parts)[m_parts->slotNamed(name)]; }

private:
    struct Slot {
        std::optional<Tree> tree;
        std::optional<MassProperties> mass;
        std::unique_ptr<Skeleton> skeleton;
    };

    Hitbox m_hitbox;
    Transform m_map;
    std::vector<PartEdit> m_edits;
    PartTable* m_table;
    std::shared_ptr<const PartList> m_parts;
    std::optional<Cells> m_cells;
    std::vector<Slot> m_frames;
    bool m_hasAllTrees = false;
};

/// Finds the one Form of each hitbox and map, so that bodies share it.
class FormCache {
public:
    /// With all its trees built, so that showing another frame allocates nothing.
    std::shared_ptr<Form> get(const Hitbox& hitbox, const Transform& map);
    /// The form of the same hitbox with another map. Its trees are built when they are first shown, since a scale that
    /// is being tweened lasts for one step. `original` must have no edits and no changed tiles.
    std::shared_ptr<Form> rescaled(const Form& original, const Transform& map);
    /// If the hitbox is a plain circle, its radius. All such bodies share point(), made fatter.
    [[nodiscard]] static std::optional<float> plainRadius(const Hitbox& hitbox, const Transform& map);
    std::shared_ptr<Form> point() { return get(m_point, {}); }

    [[nodiscard]] const PartTable& parts() const { return m_parts; }
    [[nodiscard]] PartTable& parts() { return m_parts; }
    /// Forgets the forms that no body or snapshot has.
    void purge();

private:
    struct Key {
        const void* hitbox;
        Transform map;

        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const;
    };

    void add(const std::shared_ptr<Form>& form);

    PartTable m_parts;
    Hitbox m_point = circle(0);
    std::unordered_map<Key, std::shared_ptr<Form>, KeyHash> m_forms;
    std::size_t m_weight = 0; // Nodes of the forms that were added since the last purge.
    std::size_t m_purgeAt = 0;
};

} // namespace carom::detail
