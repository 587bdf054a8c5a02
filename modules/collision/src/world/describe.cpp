/// Turns bodies back into plain data.
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

Pose composed(Pose outer, Pose inner) {
    return {Frame::of(outer).apply(inner.position), outer.angle + inner.angle};
}

PartEdit overridesOf(const HitboxNode& node) {
    return {.layer = node.layer, .mask = node.mask, .material = node.material, .field = node.field};
}

/// `target` is a HitboxNode or a PartEdit.
template <typename Target>
void setOverrides(Target& target, const PartEdit& edit) {
    target.layer = edit.layer ? edit.layer : target.layer;
    target.mask = edit.mask ? edit.mask : target.mask;
    target.field = edit.field ? edit.field : target.field;
    overlay(target.material, edit.material);
}

void clearOverridden(HitboxNode& node, const PartEdit& edit) {
    node.layer = edit.layer ? std::nullopt : node.layer;
    node.mask = edit.mask ? std::nullopt : node.mask;
    node.field = edit.field ? std::nullopt : node.field;
    unset(node.material, edit.material);
}

/// The same field, for a node that lies at `pose`.
ForceField seenFrom(Pose pose, const ForceField& field) {
    return LeafField{&field, field.center, {1, 0}}.placed(Frame::of(pose).undo(Frame{}), {});
}

/// Works a body's edits and changed tiles into a copy of its hitbox.
class Baker {
public:
    Baker(std::vector<PartEdit> edits, const Tree& tree) : m_edits(std::move(edits)), m_tree(tree) {
        std::ranges::sort(m_edits, std::less{}, &PartEdit::part);
    }

    [[nodiscard]] HitboxNode bakeRoot(const Hitbox& hitbox, PartRef root) const {
        const PartEdit* edit = editOf(root);
        HitboxNode node = bake(hitbox, root, edit != nullptr ? *edit : PartEdit{});
        if (edit != nullptr) {
            // Whatever the root node still sets comes from an edit of its own, which is further in.
            PartEdit outer = *edit;
            if (outer.field)
                outer.field = seenFrom(node.pose, *outer.field);
            const PartEdit inner = overridesOf(node);
            setOverrides(node, outer);
            setOverrides(node, inner);
            node.pose = composed(edit->pose, node.pose);
            if (!edit->enabled)
                empty(node);
        }
        return node;
    }

private:
    [[nodiscard]] const PartEdit* editOf(PartRef part) const {
        const auto edit = std::ranges::lower_bound(m_edits, part, std::less{}, &PartEdit::part);
        return edit != m_edits.end() && edit->part == part ? &*edit : nullptr;
    }

    static void empty(HitboxNode& node) {
        if (auto* animation = std::get_if<Animation>(&node.content)) {
            for (HitboxFrame& frame : animation->frames)
                frame.hitbox = {};
        } else {
            node.content = Group{};
        }
    }

    /// `above` holds what the edits of the parts around this node override.
    [[nodiscard]] HitboxNode bake(const Hitbox& hitbox, PartRef parent, PartEdit above) const {
        HitboxNode node = hitbox.node();
        const PartRef part = node.name.empty() ? parent : parent->children.at(node.name);
        const PartEdit* edit = part != parent ? editOf(part) : nullptr;
        clearOverridden(node, above);
        if (edit != nullptr) {
            setOverrides(node, *edit);
            setOverrides(above, *edit);
        }
        const auto bakeChild = [&](Hitbox& child) { child = Hitbox{bake(child, part, above)}; };
        if (auto* children = std::get_if<Group>(&node.content)) {
            std::ranges::for_each(children->children, bakeChild);
        } else if (auto* animation = std::get_if<Animation>(&node.content)) {
            std::ranges::for_each(animation->frames, bakeChild, &HitboxFrame::hitbox);
        } else if (auto* grid = std::get_if<TileGrid>(&node.content)) {
            std::ranges::for_each(grid->tiles, bakeChild);
            for (std::size_t cell = 0; cell < grid->cells.size(); ++cell)
                grid->cells[cell] = m_tree.grid->cells.at(cell);
        }
        if (edit != nullptr) {
            node.pose = composed(node.pose, edit->pose);
            if (!edit->enabled)
                empty(node);
        }
        return node;
    }

    std::vector<PartEdit> m_edits; // Sorted, for editOf().
    const Tree& m_tree;
};

/// A BodyDef has no shear, but any map is a turn, a scale and another turn.
void describeMap(const Transform& map, BodyDef& def) {
    const Vec2 u = map.xAxis;
    const Vec2 v = map.yAxis;
    if (u.y == 0 && v.x == 0) {
        def.scale = {u.x, v.y};
        def.origin = {0 - map.translation.x / u.x, 0 - map.translation.y / v.y};
        return;
    }
    const Vec2 conformal{u.x + v.y, u.y - v.x};
    const Vec2 anticonformal{u.x - v.y, u.y + v.x};
    const Angle inner = (angleOf(conformal) - angleOf(anticonformal)) / 2;
    def.angle += (angleOf(conformal) + angleOf(anticonformal)) / 2;
    def.scale = Vec2{1, 1} * (detail::length(conformal) / 2) + Vec2{1, -1} * (detail::length(anticonformal) / 2);
    def.origin = rotated(map.inverse().translation, inner);
    const Pose pose = composed({{}, inner}, def.hitbox.node().pose);
    def.hitbox = def.hitbox.at(pose.position, pose.angle);
}

/// By places in `bodies`, which is sorted.
std::vector<IgnoredPair> ignoredPairsOf(const State& state, std::span<const BodyId> bodies) {
    const auto placeOf = [&](BodyId body) {
        return static_cast<std::size_t>(std::ranges::lower_bound(bodies, body) - bodies.begin());
    };
    std::vector<IgnoredPair> pairs;
    for (const IgnoredPairs::Entry& entry : state.ignored.entries()) {
        if (entry.byGame && state.contains(entry.a) && state.contains(entry.b))
            pairs.push_back({placeOf(entry.a), placeOf(entry.b)});
    }
    std::ranges::sort(pairs);
    return pairs;
}

} // namespace

Hitbox detail::bakedHitbox(const Core& core, std::uint32_t index) {
    const Body& body = core.state.bodies[index];
    const Details& details = core.state.details[index];
    std::vector<PartEdit> edits = editsWithPoses(core.state, index);
    if (edits.empty() && !details.form->hasChangedTiles())
        return hitboxOf(body, details);
    return Hitbox{Baker{std::move(edits), *body.tree}.bakeRoot(hitboxOf(body, details), core.forms.parts().root())};
}

Vec2 World::scale(BodyId body) const {
    BodyDef def;
    describeMap(hitboxTransform(body), def);
    return def.scale;
}

BodyDef World::describe(BodyId id) const {
    const Body& body = m_data->bodyOf(id);
    const Details& details = m_data->detailsOf(id);
    const Form& form = *details.form;
    BodyDef def{.name = name(id),
                .type = body.type,
                .hitbox = bakedHitbox(*m_data, id.index),
                .position = body.pose().position,
                .angle = body.pose().angle,
                .velocity = body.velocity,
                .spin = radians(body.spin),
                .friction = body.friction,
                .restitution = body.restitution,
                .damping = body.damping,
                .gravityScale = body.gravityScale,
                .fixedRotation = details.fixedRotation,
                .report = body.report,
                .hitRules = details.hitRules,
                .userData = details.userData,
                .lockedAxes = details.lockedAxes,
                .topSpeed = topSpeed(id),
                .enabled = !body.disabled,
                .collisionGroup = details.group,
                .impactSpeed = impactSpeed(id),
                .filtersContacts = body.filtersContacts,
                .pivot = details.pivot};
    if (body.hasAngularDamping)
        def.angularDamping = details.angularDamping;
    const bool edited = !form.edits().empty() || form.hasChangedTiles() || details.posing != none;
    describeMap(form.map(), def);
    if (details.givenMass > 0)
        def.mass = details.givenMass;
    else if (body.isDynamic() && (edited || details.playback.frame != 0))
        def.mass = details.mass.mass;
    if (body.playing && details.playback.clip != none)
        def.clip = form.animation()->clips[details.playback.clip].name;
    else if (!body.playing && form.animation() != nullptr)
        def.frame = details.playback.frame;
    return def;
}

SceneDef World::describe() const {
    SceneDef scene{m_data->state.gravity, m_data->state.walls};
    for (const BodyId body : bodies())
        scene.bodies.emplace_back(describe(body)).hitRules.owner = {};
    scene.joints = sceneJointsOf(m_data->state, bodies());
    scene.ignoredPairs = ignoredPairsOf(m_data->state, bodies());
    return scene;
}

} // namespace carom
