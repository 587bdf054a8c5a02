/// Hitbox's calls that find and change parts of a tree.
#include "hitbox/material.hpp"
#include "hitbox/nodes.hpp"
#include "hitbox/part_list.hpp"

#include <utility>

namespace carom {
namespace {

using namespace detail;

/// One part of a hitbox, and the way to each of its nodes.
class PartEditor {
public:
    PartEditor(const Hitbox& root, std::string_view name) : m_root(root) {
        const PartList parts{root, m_table};
        m_target = parts[parts.slotNamed(name)];
    }

    [[nodiscard]] Hitbox first() const { return *firstIn(m_root, m_table.root()); }

    /// `change` makes a new node from each of the part's, or nothing to remove it.
    template <typename Rewrite>
    [[nodiscard]] Hitbox rewrite(const Rewrite& change) const {
        return rewritten(m_root, m_table.root(), change).value_or(Hitbox{});
    }

private:
    [[nodiscard]] static PartRef partOf(const Hitbox& hitbox, PartRef parent) {
        return hitbox.node().name.empty() ? parent : parent->children.at(hitbox.node().name);
    }
    [[nodiscard]] bool isTarget(PartRef part) const { return part == m_target || m_target == m_table.root(); }

    [[nodiscard]] std::optional<Hitbox> firstIn(const Hitbox& hitbox, PartRef parent) const {
        const PartRef part = partOf(hitbox, parent);
        if (isTarget(part))
            return hitbox;
        std::optional<Hitbox> found;
        forEachChildOf(hitbox.node(), [&](const Hitbox& child) {
            if (!found && m_target->isInside(part))
                found = firstIn(child, part);
        });
        return found;
    }

    template <typename Rewrite>
    [[nodiscard]] std::optional<Hitbox> rewritten(const Hitbox& hitbox, PartRef parent, const Rewrite& change) const {
        const PartRef part = partOf(hitbox, parent);
        if (isTarget(part))
            return change(hitbox);
        if (!m_target->isInside(part) || isShapeNode(hitbox.node()))
            return hitbox;
        HitboxNode node = hitbox.node();
        if (auto* children = std::get_if<Group>(&node.content)) {
            for (const Hitbox& child : std::exchange(children->children, {})) {
                if (std::optional<Hitbox> kept = rewritten(child, part, change))
                    children->children.push_back(std::move(*kept));
            }
        } else {
            // Frames and tiles are known by their numbers, so one that is removed leaves an empty one.
            forEachChildOf(node, [&](Hitbox& child) { child = rewritten(child, part, change).value_or(Hitbox{}); });
        }
        return Hitbox{std::move(node)};
    }

    const Hitbox& m_root;
    PartTable m_table;
    PartRef m_target = nullptr;
};

/// Applies `change` to a copy of every node.
template <typename Rewrite>
Hitbox withEveryNode(const Hitbox& hitbox, const Rewrite& change) {
    HitboxNode node = hitbox.node();
    change(node);
    forEachChildOf(node, [&](Hitbox& child) { child = withEveryNode(child, change); });
    return Hitbox{std::move(node)};
}

Hitbox inPlaceOf(const HitboxNode& old, HitboxNode node) {
    const auto keep = [&](auto... members) { ((node.*members = node.*members ? node.*members : old.*members), ...); };
    keep(&HitboxNode::role, &HitboxNode::layer, &HitboxNode::mask, &HitboxNode::priority, &HitboxNode::sweep,
         &HitboxNode::oneWay, &HitboxNode::clash);
    if (hasAny(node.role.value_or(Role::Sensor), Role::Sensor))
        keep(&HitboxNode::field);
    const Material given = std::exchange(node.material, old.material);
    overlay(node.material, given);
    node.name = node.name.empty() ? old.name : node.name;
    node.pose = node.pose == Pose{} ? old.pose : node.pose;
    return Hitbox{std::move(node)};
}

Hitbox withChild(const Hitbox& hitbox, const Hitbox& child) {
    HitboxNode node = hitbox.node();
    if (auto* children = std::get_if<Group>(&node.content))
        children->children.push_back(child);
    else
        node.content = Group{{Hitbox{HitboxNode{std::move(node.content)}}, child}};
    return Hitbox{std::move(node)};
}

} // namespace

Hitbox Hitbox::overrideRole(Role role) const {
    const auto clear = [&](HitboxNode& node) {
        node.role.reset();
        if (!hasAny(role, Role::Sensor))
            node.field.reset();
    };
    return withEveryNode(*this, clear).as(role);
}

Hitbox Hitbox::overrideLayer(Layers layers) const {
    return withEveryNode(*this, [](HitboxNode& node) { node.layer.reset(); }).layer(layers);
}

Hitbox Hitbox::overrideMask(Layers layers) const {
    return withEveryNode(*this, [](HitboxNode& node) { node.mask.reset(); }).mask(layers);
}

std::vector<std::string> Hitbox::partPaths() const {
    PartTable table;
    const PartList parts{*this, table};
    std::vector<std::string> paths;
    for (const PartRef part : parts.all().subspan(1))
        paths.push_back(part->path);
    return paths;
}

Hitbox Hitbox::part(std::string_view name) const {
    return PartEditor{*this, name}.first();
}

Hitbox Hitbox::changePart(std::string_view name, const std::function<Hitbox(const Hitbox&)>& change) const {
    if (!change)
        throw Error("the function that changes the part is empty");
    return PartEditor{*this, name}.rewrite(change);
}

Hitbox Hitbox::replacePart(std::string_view name, const Hitbox& replacement) const {
    return changePart(name, [&](const Hitbox& old) { return inPlaceOf(old.node(), replacement.node()); });
}

Hitbox Hitbox::removePart(std::string_view name) const {
    return PartEditor{*this, name}.rewrite([](const Hitbox&) { return std::optional<Hitbox>{}; });
}

Hitbox Hitbox::addToPart(std::string_view name, const Hitbox& child) const {
    return changePart(name, [&](const Hitbox& old) { return withChild(old, child); });
}

} // namespace carom
