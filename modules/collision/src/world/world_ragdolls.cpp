/// World's calls that turn parts into bodies.
#include "hitbox/nodes.hpp"
#include "model/posing.hpp"
#include "model/tolerances.hpp"
#include "world/world_data.hpp"

#include <numeric>
#include <utility>

namespace carom {
namespace {

using namespace detail;

/// Shapes with one of these roles are stuff that can fall. A sensor is not.
constexpr Role bodily = Role::Solid | Role::Hit | Role::Hurt;

/// A part that becomes a body.
struct Cut {
    PartRef part = nullptr;
    std::optional<AngleLimits> limits{};
    std::uint32_t bone = 0;
    std::uint32_t parent = none; ///< The cut that it hangs from.
    PartMotion motion{};
    Hitbox shapes{}; ///< In the pixels of the old body's hitbox, and with something Solid.
    BodyDef def{};
    BodyId body{};
};

/// Says which cut each shape of a body goes to. The first cut takes all in `root` that no other does.
class Division {
public:
    Division(PartRef root, std::span<const Cut> cuts) : m_root(root) {
        for (std::uint32_t i = 1; i < cuts.size(); ++i)
            m_cuts.emplace(cuts[i].part, i);
    }

    /// `none` for a part that stays on the body.
    [[nodiscard]] std::uint32_t cutOf(PartRef part) const {
        for (; part != nullptr && part != m_root; part = part->parent) {
            if (const auto found = m_cuts.find(part); found != m_cuts.end())
                return found->second;
        }
        return part != nullptr ? 0 : none;
    }

    /// The nodes that lead to one cut's shapes, so that paths and all that is inherited stay as they were.
    [[nodiscard]] std::optional<Hitbox> extract(const Hitbox& hitbox, PartRef parent, std::uint32_t cut,
                                                Role added = Role::None, Role role = Role::Solid) const {
        HitboxNode node = hitbox.node();
        const PartRef part = node.name.empty() ? parent : parent->children.at(node.name);
        role = node.role.value_or(role);
        auto* children = std::get_if<Group>(&node.content);
        if (children == nullptr) {
            if (cutOf(part) != cut)
                return std::nullopt;
            return added != Role::None && hasAny(role, bodily) && isShapeNode(node) ? hitbox.as(role | added) : hitbox;
        }
        for (const Hitbox& child : std::exchange(children->children, {})) {
            if (std::optional<Hitbox> kept = extract(child, part, cut, added, role))
                children->children.push_back(std::move(*kept));
        }
        return children->children.empty() ? std::nullopt : std::optional{Hitbox{std::move(node)}};
    }

private:
    PartRef m_root;
    std::unordered_map<PartRef, std::uint32_t> m_cuts;
};

Hitbox frozen(const Hitbox& hitbox, std::size_t frame) {
    const auto* animation = std::get_if<Animation>(&hitbox.node().content);
    if (animation == nullptr)
        return hitbox;
    HitboxNode node = hitbox.node();
    node.content = Group{{animation->frames[frame].hitbox}};
    return Hitbox{std::move(node)};
}

/// Where shapes overlap, the centres and inertias of the pieces do not quite add up to those of the body that they
/// were. So the `heavier` of them make up the difference in momentum, linear and angular, with one rigid motion.
void keepMomentum(const Body& before, std::span<Body* const> pieces, std::span<Body* const> heavier) {
    float mass = 0;
    Vec2 middle;
    for (const Body* body : heavier) {
        mass += 1 / body->inverseMass;
        middle += (body->center - before.center) / body->inverseMass;
    }
    const auto armOf = [&](const Body& body) { return (body.center - before.center) - middle / mass; };
    float inertia = 0;
    for (const Body* body : heavier)
        inertia += 1 / body->inverseInertia + detail::dot(armOf(*body), armOf(*body)) / body->inverseMass;
    // Both are reckoned in the frame that moves with the old centre, about the middle of the heavier pieces.
    Vec2 lacking;
    float lackingSpin = before.spin / before.inverseInertia;
    for (const Body* body : pieces) {
        const Vec2 momentum = (body->velocity - before.velocity) / body->inverseMass;
        lacking -= momentum;
        lackingSpin -= body->spin / body->inverseInertia + detail::cross(armOf(*body), momentum);
    }
    for (Body* body : heavier) {
        body->velocity += lacking / mass + detail::perpendicular(armOf(*body)) * (lackingSpin / inertia);
        body->spin += lackingSpin / inertia;
    }
}

/// Works everything out first, so that an Error leaves the world as it was.
class Dismantler {
public:
    Dismantler(World& world, Core& core, BodyId id, PartRef root, const DetachOptions& options)
        : m_world(world), m_core(core), m_id(id), m_root(root), m_options(options),
          m_before(core.state.bodies[id.index]), m_whole(world.describe(id)), m_mass(world.mass(id).mass),
          m_isWhole(root->parent == nullptr) {
        const PartList& parts = *details().form->parts();
        if (parts.hasTiles(parts.slotOf(root)))
            throw Error("tiles cannot come off, since a body with a tile grid cannot be dynamic");
        m_whole.hitbox = frozen(m_whole.hitbox, details().playback.frame);
        m_cuts.push_back({root, {}, boneOf(core.state, id.index, root)});
    }

    void choose(const RagdollDef& def) {
        for (const RagdollPart& chosen : def.parts) {
            const PartRef part = details().form->partNamed(chosen.name);
            if (!part->isInside(m_root))
                throw Error("part " + inQuotes(part->path) + " is not inside " + inQuotes(m_root->path));
            m_cuts.push_back({part, chosen.limits ? chosen.limits : def.limits});
        }
        for (const Leaf& leaf : m_before.tree->leaves) {
            if (def.parts.empty() && hasAny(leaf.role, bodily) && leaf.part->isInside(m_root))
                m_cuts.push_back({leaf.part, def.limits});
        }
        for (const Cut& cut : m_cuts)
            checkJointDef({.angleLimits = cut.limits});
        dropEmptyCuts();
    }

    std::vector<Limb> carryOut() {
        plan();
        for (Cut& cut : m_cuts)
            cut.body = m_isWhole && &cut == m_cuts.data() ? convertBody(cut) : m_world.create(cut.def);
        if (!m_isWhole)
            trimBody();
        setVelocities();
        std::vector<Limb> limbs;
        limbs.reserve(m_cuts.size());
        for (std::size_t i = 0; i < m_cuts.size(); ++i) {
            const Cut& cut = m_cuts[i];
            limbs.push_back({Part{cut.part}, cut.body,
                             i > 0 ? m_world.join(m_cuts[cut.parent].body, cut.body, m_hinges[i - 1]) : JointId{}});
        }
        if (!m_options.collide && m_whole.collisionGroup == CollisionGroup::None)
            ignoreEachOther();
        return limbs;
    }

private:
    [[nodiscard]] Details& details() const { return m_core.state.details[m_id.index]; }

    /// Keeps the cuts that have shapes, once each and in the order of the tree. If the root has none of its own, the
    /// next cut takes its place.
    void dropEmptyCuts() {
        const Division division{m_root, m_cuts};
        std::vector<bool> filled(m_cuts.size());
        for (const Leaf& leaf : m_before.tree->leaves) {
            if (const std::uint32_t cut = division.cutOf(leaf.part); cut != none && hasAny(leaf.role, bodily))
                filled[cut] = true;
        }
        std::vector<Cut> kept;
        for (std::size_t i = 0; i < m_cuts.size(); ++i) {
            if (filled[i])
                kept.emplace_back(m_cuts[i]).bone = boneOf(m_core.state, m_id.index, m_cuts[i].part);
        }
        std::ranges::sort(kept, {}, &Cut::bone);
        if (kept.empty())
            kept.push_back(m_cuts[0]);
        m_cuts = std::move(kept);
    }

    [[nodiscard]] Tree treeOf(const Hitbox& hitbox) const {
        return buildTree(hitbox, 0, Transform::from({}, m_whole.scale), {}, m_core.forms.parts());
    }

    /// One cut's shapes, made Solid if none is.
    [[nodiscard]] std::optional<Hitbox> solidShapesOf(const Division& division, const Hitbox& hitbox,
                                                      std::uint32_t cut) const {
        const PartRef top = m_core.forms.parts().root();
        std::optional<Hitbox> shapes = division.extract(hitbox, top, cut);
        return shapes && treeOf(*shapes).solid.empty() ? division.extract(hitbox, top, cut, Role::Solid) : shapes;
    }

    /// Area times density. Shapes with no area still need some mass.
    [[nodiscard]] float weightOf(const Hitbox& hitbox) const {
        return std::max(massOf(treeOf(hitbox), m_core.kernels).mass, tolerance::leastLimbWeight);
    }

    void plan() {
        const State& state = m_core.state;
        const Division division{m_root, m_cuts};
        for (std::uint32_t i = 0; i < m_cuts.size(); ++i) {
            Cut& cut = m_cuts[i];
            const std::optional<Hitbox> shapes = solidShapesOf(division, m_whole.hitbox, i);
            if (!shapes || treeOf(*shapes).all.empty())
                throw Error((m_isWhole ? "it" : "part " + inQuotes(m_root->path)) +
                            " has no shape that is switched on");
            cut.shapes = *shapes;
            cut.motion = latestMotionOf(state, m_id.index, cut.bone);
            cut.def = definitionOf(cut, withRole(*shapes));
            if (i > 0) {
                cut.parent = division.cutOf(cut.part->parent);
                m_hinges.push_back(hingeOf(cut));
            }
        }
        shareMass(solidShapesOf(division, m_whole.hitbox, none));
        if (m_isWhole) {
            const Hitbox own = frozen(bakedHitbox(m_core, m_id.index), details().playback.frame);
            m_cuts[0].def.hitbox = withRole(*solidShapesOf(division, own, 0));
        }
        if (m_world.bodyCount() + m_cuts.size() > limits::bodies ||
            state.joints.size() + m_hinges.size() > limits::joints)
            throw Error("its parts would take the world past its limit of bodies or joints");
    }

    /// In proportion to area times density. What a cut overlaps of the one that it hangs from counts for the cut alone,
    /// but leaves that one at least a quarter of its own.
    void shareMass(const std::optional<Hitbox>& rest) {
        std::vector<float> own;
        own.reserve(m_cuts.size() + 1);
        for (const Cut& cut : m_cuts)
            own.push_back(weightOf(cut.shapes));
        own.push_back(rest ? weightOf(*rest) : 0);
        std::vector<float> weights = own;
        for (std::size_t i = rest ? 0 : 1; i < m_cuts.size(); ++i) {
            const std::size_t outer = i > 0 ? m_cuts[i].parent : m_cuts.size();
            const float both = weightOf(group({m_cuts[i].shapes, i > 0 ? m_cuts[outer].shapes : *rest}));
            weights[outer] = std::max(weights[outer] - (own[i] + own[outer] - both), own[outer] / 4);
        }
        const float total = std::accumulate(weights.begin(), weights.end(), 0.F);
        const auto massOfShare = [&](std::size_t i) {
            return std::max(m_mass * (weights[i] / total), limits::smallestMass);
        };
        for (std::size_t i = 0; i < m_cuts.size(); ++i)
            m_cuts[i].def.mass = massOfShare(i);
        m_restMass = massOfShare(m_cuts.size());
    }

    [[nodiscard]] Hitbox withRole(const Hitbox& shapes) const {
        return m_options.role ? shapes.overrideRole(*m_options.role) : shapes;
    }

    [[nodiscard]] float handedness() const { return m_whole.scale.x * m_whole.scale.y < 0 ? -1 : 1; }

    /// The body's origin is the part's pivot. It also takes the part's angle, unless an uneven scale would then shear
    /// it.
    [[nodiscard]] BodyDef definitionOf(const Cut& cut, const Hitbox& shapes) const {
        const Transform frame = m_before.tree->frameOf(cut.bone);
        const Pose turned{{}, m_whole.angle - radians(m_before.angle)};
        const Transform inHitbox = Transform::from(turned, m_whole.scale, m_whole.origin).inverse() * frame;
        const bool isEven = std::abs(m_whole.scale.x) == std::abs(m_whole.scale.y);
        const Angle angle = isEven ? angleOf(inHitbox.xAxis) : Angle{};
        BodyDef def = m_whole;
        def.name += (def.name.empty() || cut.part->path.empty() ? "" : "/") + cut.part->path;
        def.type = BodyType::Dynamic;
        def.hitbox = group({shapes}).at(rotated(-inHitbox.translation, -angle), -angle);
        def.position = (m_before.origin() + turn(m_before.rotation, frame.translation)).rounded();
        def.angle += angle * handedness();
        def.origin = def.velocity = {};
        def.spin = {};
        def.fixedRotation = false;
        def.lockedAxes = Axes::None;
        def.clip.clear();
        def.frame.reset();
        def.pivot.reset();
        checkPose({def.position, def.angle});
        return def;
    }

    /// The sum of the angles of the poses of a part and of those around it.
    [[nodiscard]] Angle posedAngleOf(PartRef part) const {
        const Posing* posing = m_core.state.posingOf(m_id.index);
        Angle sum;
        for (; posing != nullptr && part != nullptr; part = part->parent)
            sum += posing->now[details().form->parts()->slotOf(part)].angle;
        return sum;
    }

    [[nodiscard]] JointDef hingeOf(const Cut& cut) const {
        const Angle middle = cut.limits ? (cut.limits->min + cut.limits->max) / 2 : Angle{};
        const Angle angle =
            middle + (posedAngleOf(cut.part) - posedAngleOf(m_cuts[cut.parent].part) - middle).wrapped();
        JointDef hinge{.name = cut.part->path, .anchor = cut.def.position, .angle = angle * handedness()};
        if (cut.limits) {
            const Angle first = std::min(cut.limits->min, angle) * handedness();
            const Angle second = std::max(cut.limits->max, angle) * handedness();
            hinge.angleLimits = {std::min(first, second), std::max(first, second)};
        }
        return hinge;
    }

    BodyId convertBody(const Cut& cut) {
        m_world.setHitbox(m_id, cut.def.hitbox);
        m_world.setType(m_id, BodyType::Dynamic);
        m_world.setFixedRotation(m_id, false);
        m_world.setLockedAxes(m_id, Axes::None);
        m_world.setMass(m_id, cut.def.mass);
        return m_id;
    }

    void trimBody() {
        // A kinematic body goes on spinning about the same point.
        if (!m_before.isDynamic() && m_before.localCenter != Vec2{} && !details().pivot)
            details().pivot = details().form->map().inverse().applyToVector(m_before.localCenter);
        m_world.setPartEnabled(m_id, m_root->path, false);
        m_world.setMass(m_id, m_restMass);
    }

    /// Each body gets the velocity that the material at its centre had, and a cut also that of its poses.
    void setVelocities() {
        std::vector<Body*> moved;
        moved.reserve(m_cuts.size() + 1);
        for (const Cut& cut : m_cuts)
            moved.push_back(&m_core.state.bodies[cut.body.index]);
        if (!m_isWhole && m_before.isDynamic())
            moved.push_back(&m_core.state.bodies[m_id.index]);
        for (Body* body : moved) {
            body->velocity = m_before.velocity + detail::perpendicular(body->center - m_before.center) * m_before.spin;
            body->spin = m_before.spin;
        }
        if (m_before.isDynamic() && m_before.inverseInertia > 0) {
            const std::span<Body* const> all{moved};
            keepMomentum(m_before, all, !m_isWhole && 2 * m_restMass > m_mass ? all.last(1) : all.first(m_cuts.size()));
        }
        for (std::size_t i = 0; i < m_cuts.size(); ++i) {
            moved[i]->velocity += posedVelocityAt(m_before, m_cuts[i].motion, moved[i]->center);
            moved[i]->spin += m_cuts[i].motion.spin;
        }
        for (Body* body : moved) {
            body->velocity = body->alongFreeAxes(body->velocity);
            limitSpeed(body->velocity, body->spin);
        }
    }

    void ignoreEachOther() {
        for (std::size_t i = 0; i < m_cuts.size(); ++i) {
            for (const Cut& other : std::span{m_cuts}.first(i))
                m_world.setPairIgnored(m_cuts[i].body, other.body);
            if (!m_isWhole)
                m_world.setPairIgnored(m_cuts[i].body, m_id);
        }
    }

    World& m_world;
    Core& m_core;
    BodyId m_id;
    PartRef m_root;
    const DetachOptions& m_options;
    Body m_before; // Its tree is valid only until the first change.
    BodyDef m_whole;
    float m_mass;
    bool m_isWhole;
    std::vector<Cut> m_cuts;
    std::vector<JointDef> m_hinges; // For each cut but the first.
    float m_restMass = 0;
};

} // namespace

BodyId World::detach(BodyId body, std::string_view name, const DetachOptions& options) {
    const PartRef part = m_data->partOf(body, name);
    return onOwnBody(m_data->state, body, [&](std::uint32_t) {
        if (part->parent == nullptr)
            throw Error("only a part with a name can be detached");
        return Dismantler{*this, *m_data, body, part, options}.carryOut()[0].body;
    });
}

std::vector<Limb> World::makeRagdoll(BodyId body, const RagdollDef& def) {
    const PartRef root = m_data->partOf(body, def.root);
    return onOwnBody(m_data->state, body, [&](std::uint32_t) {
        Dismantler dismantler{*this, *m_data, body, root, def.options};
        dismantler.choose(def);
        return dismantler.carryOut();
    });
}

} // namespace carom
