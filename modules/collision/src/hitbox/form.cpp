#include "hitbox/form.hpp"

#include "hitbox/hitbox_data.hpp"

namespace carom::detail {
namespace {

/// Keys take -0 for 0, so adding 0 keeps a form's bits from depending on which of the two was asked for first.
Transform withPlainZeros(const Transform& map) {
    return {map.xAxis + Vec2{}, map.yAxis + Vec2{}, map.translation + Vec2{}};
}

std::size_t weightOf(const Hitbox& hitbox) {
    // A grid's cells are not nodes, but they can be many.
    return hitbox.data().nodes + (hitbox.data().hasGrid ? 4096U : 0U);
}

} // namespace

Form::Form(Hitbox hitbox, const Transform& map, std::vector<PartEdit> edits, PartTable& parts)
    : m_hitbox(std::move(hitbox)), m_map(map), m_edits(std::move(edits)), m_table(&parts),
      m_parts(sharedPartsOf(m_hitbox, parts)), m_frames(m_hitbox.frameCount()) {}

Form::Form(const Form& original, const Transform& map, std::vector<PartEdit> edits)
    : m_hitbox(original.m_hitbox), m_map(map), m_edits(std::move(edits)), m_table(original.m_table),
      m_parts(original.m_parts), m_cells(original.m_cells), m_frames(original.m_frames.size()) {
    // A frame that is past the limit must be refused now, and not by the step that first shows it.
    const float stretch = manhattan(map.xAxis) + manhattan(map.yAxis);
    if (2 * m_hitbox.data().reach * stretch + manhattan(map.translation) > reachLimit)
        buildAllTrees();
}

void Form::buildAllTrees() {
    for (std::size_t frame = 0; !m_hasAllTrees && frame < m_frames.size(); ++frame)
        tree(frame);
    m_hasAllTrees = true;
}

const Skeleton& Form::skeleton(std::size_t frame) {
    std::unique_ptr<Skeleton>& skeleton = m_frames[frame].skeleton;
    if (!skeleton) [[unlikely]]
        skeleton = std::make_unique<Skeleton>(tree(frame), *m_parts);
    return *skeleton;
}

const Tree& Form::tree(std::size_t frame) {
    std::optional<Tree>& tree = m_frames[frame].tree;
    if (!tree) [[unlikely]] {
        tree = buildTree(m_hitbox, frame, m_map, m_edits, *m_table);
        if (m_cells)
            tree->grid->cells = *m_cells;
    }
    return *tree;
}

Tree Form::treeWithAllParts(std::size_t frame, std::span<const PartEdit> edits) const {
    Tree tree = buildTree(m_hitbox, frame, m_map, edits, *m_table, SwitchedOff::Kept);
    if (m_cells)
        tree.grid->cells = *m_cells;
    return tree;
}

const MassProperties& Form::mass(std::size_t frame, const Kernels& kernels) {
    std::optional<MassProperties>& mass = m_frames[frame].mass;
    if (!mass)
        mass = massOf(tree(frame), kernels);
    return *mass;
}

std::vector<Leaf> Form::leavesOf(PartRef part, std::size_t frame) const {
    std::vector<Leaf> leaves;
    const auto collect = [&](const Tree& tree) {
        std::ranges::copy_if(tree.leaves, std::back_inserter(leaves),
                             [&](const Leaf& leaf) { return leaf.part->isInside(part); });
    };
    const auto collectWithTiles = [&](const Tree& tree) {
        collect(tree);
        if (tree.grid)
            std::ranges::for_each(*tree.grid->tiles, collect);
    };
    const bool allOn = std::ranges::all_of(m_edits, &PartEdit::enabled);
    for (std::size_t i = 0; i < m_frames.size() && leaves.empty(); ++i) {
        const std::size_t tried = (frame + i) % m_frames.size();
        if (allOn && m_frames[tried].tree)
            collectWithTiles(*m_frames[tried].tree);
        else
            collectWithTiles(buildTree(m_hitbox, tried, m_map, m_edits, *m_table, SwitchedOff::Kept));
    }
    return leaves;
}

void Form::setTile(std::size_t cell, TileId tile) {
    Cells& cells = m_frames[0].tree->grid->cells;
    m_cells.reset();
    cells.set(cell, tile);
    m_cells = cells;
    m_frames[0].mass.reset();
}

void Form::setCells(const Cells& cells) {
    m_cells = m_frames[0].tree->grid->cells = cells;
    m_frames[0].mass.reset();
}

std::size_t FormCache::KeyHash::operator()(const Key& key) const {
    std::size_t hash = std::hash<const void*>{}(key.hitbox);
    for (const Vec2 v : {key.map.xAxis, key.map.yAxis, key.map.translation})
        hash = (hash * 31 + std::bit_cast<std::uint32_t>(v.x + 0.F)) * 31 + std::bit_cast<std::uint32_t>(v.y + 0.F);
    return static_cast<std::size_t>(mixBits(hash));
}

std::optional<float> FormCache::plainRadius(const Hitbox& hitbox, const Transform& map) {
    const auto* disc = std::get_if<Circle>(std::get_if<Shape>(&hitbox.node().content));
    if (disc == nullptr || map != Transform{} || hitbox.node() != HitboxNode{Shape{Circle{{}, disc->radius}}})
        return std::nullopt;
    return disc->radius;
}

std::shared_ptr<Form> FormCache::get(const Hitbox& hitbox, const Transform& map) {
    if (const auto known = m_forms.find({&hitbox.data(), map}); known != m_forms.end()) {
        known->second->buildAllTrees();
        return known->second;
    }
    auto form = std::make_shared<Form>(hitbox, withPlainZeros(map), std::vector<PartEdit>{}, m_parts);
    form->buildAllTrees();
    add(form);
    return form;
}

std::shared_ptr<Form> FormCache::rescaled(const Form& original, const Transform& map) {
    if (const auto known = m_forms.find({&original.hitbox().data(), map}); known != m_forms.end())
        return known->second;
    auto form = std::make_shared<Form>(original, withPlainZeros(map), std::vector<PartEdit>{});
    add(form);
    return form;
}

void FormCache::add(const std::shared_ptr<Form>& form) {
    // Unused forms are kept for a while, since a body that was mirrored will be mirrored back.
    if (m_weight > m_purgeAt + 8192)
        purge();
    m_weight += weightOf(form->hitbox());
    m_forms.emplace(Key{&form->hitbox().data(), form->map()}, form);
}

void FormCache::purge() {
    std::erase_if(m_forms, [](const auto& entry) { return entry.second.use_count() == 1; });
    m_weight = m_purgeAt = 0;
    for (const auto& entry : m_forms)
        m_purgeAt += weightOf(entry.second->hitbox());
}

} // namespace carom::detail
