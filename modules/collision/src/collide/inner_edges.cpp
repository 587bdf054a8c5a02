#include "collide/inner_edges.hpp"

#include "collide/one_way.hpp"

namespace carom::detail {
namespace {

/// A leaf with its body and where it lies.
struct Side {
    std::uint32_t index;
    const Body& body;
    const Motion& motion;
    const LeafRef& leaf;
    const Convex& shape;
};

/// The surface of which one leaf is a piece, as a visiting leaf meets it. Normals point out of the surface.
class PiecedSurface {
public:
    PiecedSurface(const Encounter& pair, Side owner, Side visitor, const Surroundings& around)
        : m_pair(pair), m_owner(owner), m_visitor(visitor), m_around(around) {}

    [[nodiscard]] bool isAtInnerEdge(const Proximity& near) const {
        const Vec2 point = surfacePoint(near, near.deepest());
        return isCovered(point, near.normal, near.face == Face::OfA ? tolerance::flush : tolerance::touch);
    }

    /// To the nearest face that is in the open where the visitor is. It has no points if there is none.
    [[nodiscard]] Proximity toOpenFace(const Proximity& near) const {
        Proximity best;
        best.distance = near.distance - tolerance::deepOverlap;
        for (unsigned face = 0; face < m_owner.shape.edges(); ++face) {
            if (dot(m_owner.shape.normal(face), near.normal) < tolerance::seamFacing)
                continue;
            const Proximity toFace = proximityToFace(m_owner.shape, face, m_visitor.shape, tolerance::flush);
            if (toFace.count > 0 && toFace.distance > best.distance && isOpen(face, toFace))
                best = toFace;
        }
        return best;
    }

private:
    static Vec2 surfacePoint(const Proximity& near, unsigned i) {
        return near.points[i] - near.normal * (near.gaps[i] / 2);
    }

    /// The end of a face may touch a neighbour that rises beside it, so this looks a little way along it.
    [[nodiscard]] bool isOpen(unsigned face, const Proximity& near) const {
        const Convex& shape = m_owner.shape;
        const Vec2 start = shape.corner(face) + near.normal * shape.radius;
        const Vec2 along = perpendicular(near.normal);
        const float span = std::max(dot(shape.corner(shape.next(face)) - shape.corner(face), along), 0.F);
        const auto isOpenAt = [&](unsigned point, float beyond) {
            const float way = std::clamp(dot(near.points[point] - start, along) + beyond, 0.F, span);
            return !isCovered(start + along * way, near.normal, tolerance::flush);
        };
        return isOpenAt(0, -tolerance::seamStride) || isOpenAt(near.count - 1, tolerance::seamStride);
    }

    /// Whether a neighbour touches a point of the owner and reaches more than `proud` px beyond it along `normal`.
    [[nodiscard]] bool isCovered(Vec2 point, Vec2 normal, float proud) const {
        const Body& owner = m_owner.body;
        const Vec2 rotation = rotationAfter(owner, m_owner.motion.turned);
        if (!owner.tree->isLone() &&
            coversIn(owner.placed(m_owner.index, m_owner.motion.offset, rotation), point, normal, proud))
            return true;
        if (owner.isDynamic() || m_owner.motion.spin != 0)
            return false;
        return std::ranges::any_of(m_around.pairs, [&](IdPair other) {
            const Body& body = m_pair.state.bodies[other.b];
            if (body.isDynamic() || other.b == m_owner.index)
                return false;
            const Motion& motion = m_pair.paths.motionOf(body);
            const Vec2 pivot = m_owner.motion.offset + (body.center - owner.center);
            const float reach = reachOf(body) + tolerance::contactMargin;
            return dot(point - pivot, point - pivot) <= reach * reach && motion.velocity == m_owner.motion.velocity &&
                   motion.spin == 0 && m_pair.state.mayMeet(other.a, other.b) &&
                   coversIn(body.placed(other.b, pivot, body.rotation), point, normal, proud);
        });
    }

    [[nodiscard]] bool coversIn(const PlacedTree& tree, Vec2 point, Vec2 normal, float proud) const {
        const Vec2 local = tree.frame.undo(point);
        const Vec2 axis = turnBack(tree.frame.rotation, normal);
        const float rounding = 2e-7F * (manhattan(local) + manhattan(point));
        const float near = tolerance::flush + rounding;
        const GateProbe probe{{point, {}, near}, {}, 0, bitsOf(Role::Solid), m_visitor.leaf->mask};
        bool covered = false;
        forEachLeafNear(tree, probe, m_around.descent, [&](const LeafRef& leaf) {
            if (covered || (tree.body == m_owner.index && leaf.id == m_owner.leaf.id) ||
                !leaf->meets(*m_visitor.leaf.leaf))
                return;
            const Vec2 inLeaf = local - leaf.offset;
            covered = leaf->shape.extent(axis) + tree.extraRadius > dot(inLeaf, axis) + proud + rounding &&
                      proximity(leaf->shape, Convex::disc(inLeaf, tree.extraRadius), near).distance <= near &&
                      holdsVisitor(tree, leaf);
        });
        return covered;
    }

    /// A neighbour that some bodies may pass through hides nothing from one that is doing so.
    [[nodiscard]] bool holdsVisitor(const PlacedTree& tree, const LeafRef& leaf) const {
        const Body& body = m_pair.state.bodies[tree.body];
        if (!leaf->isOneWay() && !m_around.veto.concerns(body, m_visitor.body))
            return true;
        const Proximity near = proximity(tree.shapeOf(leaf), m_visitor.shape);
        return -near.distance <= tolerance::oneWayDepth &&
               blocks(body, leaf->oneWay, m_visitor.body, {}, near.normal, -near.distance, false);
    }

    const Encounter& m_pair;
    Side m_owner;
    Side m_visitor;
    const Surroundings& m_around;
};

/// `near` points out of the surface. Returns false if the leaves do not meet.
bool crossSeam(const PiecedSurface& surface, Proximity& near, bool& atSeam) {
    if (!surface.isAtInnerEdge(near))
        return true;
    const Proximity open = surface.toOpenFace(near);
    // A body that is buried in a surface has to be pushed out somehow.
    if (open.count == 0)
        return near.distance < -tolerance::deepOverlap;
    atSeam = atSeam || dot(open.normal, near.normal) < tolerance::sameNormal;
    near = open;
    return true;
}

} // namespace

bool avoidInnerEdges(const Encounter& pair, LeafPair& leaves, const Surroundings& around) {
    const Side a{pair.ids.a, pair.a, pair.motionA, leaves.a, leaves.shapeA};
    const Side b{pair.ids.b, pair.b, pair.motionB, leaves.b, leaves.shapeB};
    if (!pair.b.tree->isLone() || (!pair.b.isDynamic() && around.pairs.size() > 1)) {
        Proximity near = mirrored(leaves.near);
        if (!crossSeam({pair, b, a, around}, near, leaves.atSeam))
            return false;
        leaves.near = mirrored(near);
    }
    // A normal that the second body's open face has given is not taken back.
    return pair.a.tree->isLone() || leaves.atSeam || crossSeam({pair, a, b, around}, leaves.near, leaves.atSeam);
}

} // namespace carom::detail
