// Box2D 3's shape functions and tree, which need no world. Arguments are in pixels.
// Version 3.2 changed some signatures; those differences end here.
#pragma once

#include "engines/box2d/units.hpp"

namespace carom::bench::box2d {

/// In metres. Casts stop between 1 and 0.75 of Box2D's slop inside the surface, so this makes 2 px the outer end.
inline constexpr float bulletRadius = Bullets::radius * metresPerPixel + 0.75F * 0.005F;

/// Any convex part.
struct Piece {
    explicit Piece(const Convex& piece) {
        const auto corners = cornersOf(piece);
        proxy = b2MakeProxy(corners.data(), piece.count, piece.radius * metresPerPixel);
        if (piece.count >= 3) {
            b2Hull hull{.count = piece.count};
            std::ranges::copy(corners, hull.points);
            polygon = b2MakePolygon(&hull, 0);
        }
    }

    [[nodiscard]] b2Circle circle() const { return {proxy.points[0], proxy.radius}; }
    [[nodiscard]] b2Capsule capsule() const { return {proxy.points[0], proxy.points[1], proxy.radius}; }

    b2ShapeProxy proxy{};
    b2Polygon polygon{}; ///< If it has three points or more.
};

#if CAROM_BOX2D_MINOR >= 2
inline b2DistanceInput distanceInput(const b2ShapeProxy& a, const b2ShapeProxy& b, b2Transform poseOfB) {
    return {a, b, poseOfB, true};
}

template <typename Cast, typename Input>
b2CastOutput castOn(const b2Polygon& polygon, Cast cast, const Input& input) {
    return cast(&polygon, &input);
}

template <typename Query, typename... Arguments>
void askWorld(b2WorldId world, Query query, Arguments... arguments) {
    query(world, b2Vec2_zero, arguments...);
}

inline b2DynamicTree newTree() {
    return b2DynamicTree_Create(16);
}

inline void attach(b2RevoluteJointDef& def, b2BodyId a, b2Vec2 anchorA, b2BodyId b, b2Vec2 anchorB) {
    def.base.bodyIdA = a;
    def.base.bodyIdB = b;
    def.base.localFrameA.p = anchorA;
    def.base.localFrameB.p = anchorB;
}
#else
inline b2DistanceInput distanceInput(const b2ShapeProxy& a, const b2ShapeProxy& b, b2Transform poseOfB) {
    return {a, b, b2Transform_identity, poseOfB, true};
}

template <typename Cast, typename Input>
b2CastOutput castOn(const b2Polygon& polygon, Cast cast, const Input& input) {
    return cast(&input, &polygon);
}

template <typename Query, typename... Arguments>
void askWorld(b2WorldId world, Query query, Arguments... arguments) {
    query(world, arguments...);
}

inline b2DynamicTree newTree() {
    return b2DynamicTree_Create();
}

inline void attach(b2RevoluteJointDef& def, b2BodyId a, b2Vec2 anchorA, b2BodyId b, b2Vec2 anchorB) {
    def.bodyIdA = a;
    def.bodyIdB = b;
    def.localAnchorA = anchorA;
    def.localAnchorB = anchorB;
}
#endif

/// `offset` is where the frame of `b` lies in that of `a`.
inline bool touches(const Piece& a, const Piece& b, Vec2 offset) {
    const b2DistanceInput input = distanceInput(a.proxy, b.proxy, {metres(offset), b2Rot_identity});
    b2SimplexCache cache{};
    return b2ShapeDistance(&input, &cache, nullptr, 0).distance <= 0;
}

inline b2ShapeProxy bulletAt(Vec2 position) {
    return {{metres(position)}, 1, bulletRadius};
}

inline std::optional<float> fractionOf(const b2CastOutput& output) {
    return output.hit ? std::optional{output.fraction} : std::nullopt;
}

/// The fraction of its move at which a bullet first touches a polygon.
inline std::optional<float> sweepBullet(const Piece& piece, Vec2 from, Vec2 move) {
    return fractionOf(castOn(piece.polygon, b2ShapeCastPolygon, b2ShapeCastInput{bulletAt(from), metres(move), 1}));
}

inline std::optional<float> castRay(const Piece& piece, Vec2 from, Vec2 move) {
    return fractionOf(castOn(piece.polygon, b2RayCastPolygon, b2RayCastInput{metres(from), metres(move), 1}));
}

/// Holds objects, numbered in the order in which they are added. It pads their bounds, so that most moves are free.
class Tree {
public:
    Tree() = default;
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() { b2DynamicTree_Destroy(&m_tree); }

    void add(const Rect& bounds) {
        m_entries.push_back({b2DynamicTree_CreateProxy(&m_tree, metres(bounds), 1, m_entries.size()), bounds});
    }

    void move(std::size_t object, const Rect& bounds, Vec2 move) {
        Entry& entry = m_entries[object];
        if (entry.padded.contains(bounds.min) && entry.padded.contains(bounds.max))
            return;
        const Rect padding = sweptBounds({}, 4 * move, 3);
        entry.padded = {bounds.min + padding.min, bounds.max + padding.max};
        b2DynamicTree_MoveProxy(&m_tree, entry.proxy, metres(entry.padded));
    }

    /// Calls visit(object).
    template <typename Visit>
    void query(const Rect& bounds, Visit visit) const {
        const auto callback = [](int, std::uint64_t object, void* context) {
            (*static_cast<Visit*>(context))(object);
            return true;
        };
        b2DynamicTree_Query(&m_tree, metres(bounds), 1, callback, &visit);
    }

    /// Calls visit(object), which returns the fraction of the ray that is still of interest.
    template <typename Visit>
    void cast(Vec2 from, Vec2 move, Visit visit) const {
        const auto callback = [](const b2RayCastInput*, int, std::uint64_t object, void* context) {
            return (*static_cast<Visit*>(context))(object);
        };
        const b2RayCastInput input{metres(from), metres(move), 1};
        b2DynamicTree_RayCast(&m_tree, &input, 1, callback, &visit);
    }

private:
    struct Entry {
        int proxy = 0;
        Rect padded;
    };

    b2DynamicTree m_tree = newTree();
    std::vector<Entry> m_entries;
};

} // namespace carom::bench::box2d
