#include "collide/inner_edges.hpp"

#include "collide/materials.hpp"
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
    PiecedSurface(const Encounter& pair, Side owner, Side visitor, const PairContext& around)
        : m_pair(pair), m_owner(owner), m_visitor(visitor), m_around(around) {}

    [[nodiscard]] bool isRound() const { return m_owner.shape.radius > 0; }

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

    /// Whether the normal of a neighbour's open face is a shorter way out of the owner than `open` is. That happens
    /// where a seam ends in an outer corner: the owner's open face is then the one round the corner.
    [[nodiscard]] bool hasShorterWayOut(const Proximity& near, const Proximity& open) const {
        bool isShorter = false;
        const Vec2 point = surfacePoint(near, near.deepest());
        forEachNeighbourNear(point, [&](const PlacedTree& tree, const LeafRef& leaf) {
            if (isShorter || !touches(tree, leaf, point))
                return;
            const Body& body = m_pair.state.bodies[tree.body];
            Motion motion = m_owner.motion;
            motion.offset += body.center - m_owner.body.center;
            const Convex shape = tree.shapeOf(leaf);
            const PiecedSurface next{m_pair, {tree.body, body, motion, leaf, shape}, m_visitor, m_around};
            Proximity way = proximity(shape, m_visitor.shape);
            way = next.isAtInnerEdge(way) ? next.toOpenFace(way) : way;
            const float gap = -(m_owner.shape.extent(way.normal) + m_visitor.shape.extent(-way.normal));
            isShorter = way.count > 0 && gap > open.distance + tolerance::level &&
                        dot(way.normal, open.normal) < tolerance::sameNormal;
        });
        return isShorter;
    }

    /// The material of the visitor on the neighbour that touches a point. Of several, it takes the first.
    [[nodiscard]] std::optional<ContactMaterial> materialAt(Vec2 point) const {
        std::optional<ContactMaterial> material;
        std::pair<std::uint32_t, std::uint64_t> first{none, 0};
        forEachNeighbourNear(point, [&](const PlacedTree& tree, const LeafRef& leaf) {
            if (std::pair{tree.body, leaf.id} < first && touches(tree, leaf, point)) {
                first = {tree.body, leaf.id};
                material = materialOf(m_visitor.body, *m_visitor.leaf.leaf, m_pair.state.bodies[tree.body], *leaf.leaf);
            }
        });
        return material;
    }

private:
    static Vec2 surfacePoint(const Proximity& near, unsigned i) {
        return near.points[i] - near.normal * (near.gaps[i] / 2);
    }

    /// The end of a face may touch a neighbour that rises beside it, so this looks a little way along it. A visitor
    /// that just fills the gap between two such neighbours has the open stretch under its middle.
    [[nodiscard]] bool isOpen(unsigned face, const Proximity& near) const {
        const Convex& shape = m_owner.shape;
        const Vec2 start = shape.corner(face) + near.normal * shape.radius;
        const Vec2 along = perpendicular(near.normal);
        const float span = std::max(dot(shape.corner(shape.next(face)) - shape.corner(face), along), 0.F);
        const auto isOpenAt = [&](Vec2 point, float beyond) {
            const float way = std::clamp(dot(point - start, along) + beyond, 0.F, span);
            return !isCovered(start + along * way, near.normal, tolerance::flush);
        };
        const Vec2 first = near.points[0];
        const Vec2 last = near.points[near.count - 1];
        return isOpenAt(first, -tolerance::seamStride) || isOpenAt(last, tolerance::seamStride) ||
               (near.count > 1 && isOpenAt((first + last) / 2, 0));
    }

    /// Whether a neighbour touches a point of the owner and reaches more than `proud` px beyond it along `normal`.
    [[nodiscard]] bool isCovered(Vec2 point, Vec2 normal, float proud) const {
        bool covered = false;
        forEachNeighbourNear(point, [&](const PlacedTree& tree, const LeafRef& leaf) {
            if (covered)
                return;
            const Vec2 local = tree.frame.undo(point);
            const Vec2 axis = turnBack(tree.frame.rotation, normal);
            const float beyond = leaf.extent(axis) + tree.extraRadius - dot(local - leaf.offset, axis);
            covered = beyond > proud + roundingAt(local, point) && touches(tree, leaf, point);
        });
        return covered;
    }

    static float roundingAt(Vec2 local, Vec2 point) { return 2e-7F * (manhattan(local) + manhattan(point)); }

    [[nodiscard]] bool touches(const PlacedTree& tree, const LeafRef& leaf, Vec2 point) const {
        const Vec2 local = tree.frame.undo(point);
        const float near = tolerance::flush + roundingAt(local, point);
        return proximity(leaf.shape(), Convex::disc(local - leaf.offset, tree.extraRadius), near).distance <= near &&
               holdsVisitor(tree, leaf);
    }

    /// Calls `visit(tree, leaf)` for each neighbour that may touch a point, in no set order.
    template <typename Visit>
    void forEachNeighbourNear(Vec2 point, const Visit& visit) const {
        const GateProbe probe{{point, {}, tolerance::flush}, {}, 0, bitsOf(Role::Solid), m_visitor.leaf->mask};
        const auto search = [&](const PlacedTree& tree) {
            const auto offer = [&](const LeafRef& leaf) {
                if ((tree.body != m_owner.index || leaf.id != m_owner.leaf.id) && leaf->meets(*m_visitor.leaf.leaf) &&
                    isPosedAlike(tree, leaf))
                    visit(tree, leaf);
            };
            forEachLeafNear(tree, probe, m_around.traversal, offer,
                            tree.body == m_pair.ids.b ? m_around.veto.tilesFor(m_pair.a, m_pair.b) : Tiles::Each);
        };
        const Body& owner = m_owner.body;
        if (!owner.tree->hasOneSolid())
            search(owner.placed(m_owner.index, m_owner.motion.offset, rotationAfter(owner, m_owner.motion.turned)));
        if (owner.isDynamic() || m_owner.motion.spin != 0)
            return;
        for (const IdPair other : m_around.pairs) {
            const Body& body = m_pair.state.bodies[other.b];
            if (body.isDynamic() || other.b == m_owner.index)
                continue;
            const Motion& motion = m_pair.paths.motionOf(body);
            const Vec2 pivot = m_owner.motion.offset + (body.center - owner.center);
            const float reach = reachOf(body) + tolerance::contactMargin;
            if (dot(point - pivot, point - pivot) <= reach * reach && motion.velocity == m_owner.motion.velocity &&
                motion.spin == 0 && m_pair.state.mayMeet(other.a, other.b))
                search(body.placed(other.b, pivot, body.rotation));
        }
    }

    /// Leaves that posing moves against each other make no surface together.
    [[nodiscard]] bool isPosedAlike(const PlacedTree& tree, const LeafRef& leaf) const {
        const PartMotion* own = m_owner.body.tree->motionOf(*m_owner.leaf.leaf);
        const PartMotion* other = tree.tree->motionOf(*leaf.leaf);
        return own == other ||
               (own != nullptr && other != nullptr && tree.body == m_owner.index && own->movesLike(*other));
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
    const PairContext& m_around;
};

/// `near` points out of the surface. Returns false if the leaves do not meet.
bool crossSeam(const PiecedSurface& surface, Proximity& near, bool& atSeam) {
    if (!surface.isAtInnerEdge(near))
        return true;
    const Proximity open = surface.toOpenFace(near);
    // A body that is buried in a surface has to be pushed out somehow. So has one that slides into the wedge where a
    // round piece leaves its neighbour, since no face is there to stop it.
    if (open.count == 0)
        return near.distance < -(surface.isRound() ? tolerance::graze : tolerance::deepOverlap);
    // A piece whose open face looks away from its inner edge comes to a point, as at an outer corner of the surface.
    if (dot(open.normal, near.normal) < 0 && open.distance < 0 && surface.hasShorterWayOut(near, open))
        return false;
    atSeam = atSeam || dot(open.normal, near.normal) < tolerance::sameNormal;
    near = open;
    return true;
}

} // namespace

void blendAlongSlide(const Encounter& pair, const LeafPair& leaves, const PairContext& around,
                     ContactMaterial& material) {
    const Proximity& near = leaves.near;
    if (near.face != Face::OfB || (!pair.b.tree->hasMaterials && (pair.b.isDynamic() || around.pairs.size() < 2)))
        return;
    const Vec2 point = (near.points[0] + near.points[near.count - 1]) / 2 +
                       near.normal * ((near.gaps[0] + near.gaps[near.count - 1]) / 4);
    const float slide = dot(pair.move(), perpendicular(near.normal));
    const Vec2 heading = perpendicular(near.normal) * (slide < 0 ? -1.F : 1.F);
    const float toEnd = std::max(leaves.shapeB.extent(heading) - dot(point, heading), 0.F);
    const float beyond = std::abs(slide) - toEnd;
    if (beyond <= 0)
        return;
    const PiecedSurface surface{pair,
                                {pair.ids.b, pair.b, pair.motionB, leaves.b, leaves.shapeB},
                                {pair.ids.a, pair.a, pair.motionA, leaves.a, leaves.shapeA},
                                around};
    if (const auto next = surface.materialAt(point + heading * (toEnd + beyond / 2))) {
        for (const auto value :
             {&ContactMaterial::friction, &ContactMaterial::beltSpeed, &ContactMaterial::rollingLever})
            material.*value += (*next.*value - material.*value) * (beyond / std::abs(slide));
    }
}

bool avoidInnerEdges(const Encounter& pair, LeafPair& leaves, const PairContext& around) {
    const Side a{pair.ids.a, pair.a, pair.motionA, leaves.a, leaves.shapeA};
    const Side b{pair.ids.b, pair.b, pair.motionB, leaves.b, leaves.shapeB};
    const auto isPieced = [&](const Body& body) { return !leaves.isAlone && !body.tree->hasOneSolid(); };
    if (isPieced(pair.b) || (!pair.b.isDynamic() && around.pairs.size() > 1)) {
        mirror(leaves.near);
        const bool meet = crossSeam({pair, b, a, around}, leaves.near, leaves.atSeam);
        mirror(leaves.near);
        if (!meet)
            return false;
    }
    // A normal that the second body's open face has given is not taken back.
    return !isPieced(pair.a) || leaves.atSeam || crossSeam({pair, a, b, around}, leaves.near, leaves.atSeam);
}

} // namespace carom::detail
