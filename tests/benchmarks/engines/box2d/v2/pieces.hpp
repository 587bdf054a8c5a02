// Box2D 2.4's shape functions and tree, which need no world. Arguments are in pixels.
#pragma once

#include "engines/box2d/units.hpp"

#include <box2d/b2_distance.h>

namespace carom::bench::box2d {

/// Any convex part. This version has no capsule, but its distance functions take any points with a radius.
struct Piece {
    explicit Piece(const Convex& piece) {
        const auto corners = cornersOf(piece);
        if (piece.count >= 3)
            shape.Set(corners.data(), piece.count);
        else
            std::copy_n(corners.begin(), shape.m_count = piece.count, shape.m_vertices);
        shape.m_radius = piece.radius * metresPerPixel;
    }

    b2PolygonShape shape;
};

inline b2Transform movedBy(Vec2 offset) {
    b2Transform transform;
    transform.q.SetIdentity();
    transform.p = metres(offset);
    return transform;
}

/// `offset` is where the frame of `b` lies in that of `a`.
inline bool touches(const Piece& a, const Piece& b, Vec2 offset) {
    return b2TestOverlap(&a.shape, 0, &b.shape, 0, movedBy({}), movedBy(offset));
}

/// The fraction of its move at which a bullet first touches a shape.
inline std::optional<float> sweepBullet(const b2Shape& shape, const b2Transform& pose, Vec2 from, Vec2 move) {
    b2CircleShape bullet;
    bullet.m_radius = Bullets::radius * metresPerPixel;
    if (b2TestOverlap(&shape, 0, &bullet, 0, pose, movedBy(from)))
        return 0.0F;
    // The cast stops anywhere within this much of the surface.
    bullet.m_radius -= 0.5F * b2_linearSlop;
    b2ShapeCastInput input{.transformA = pose, .transformB = movedBy(from), .translationB = metres(move)};
    input.proxyA.Set(&shape, 0);
    input.proxyB.Set(&bullet, 0);
    b2ShapeCastOutput output;
    return b2ShapeCast(&output, &input) ? std::optional{output.lambda} : std::nullopt;
}

inline std::optional<float> sweepBullet(const Piece& piece, Vec2 from, Vec2 move) {
    return sweepBullet(piece.shape, movedBy({}), from, move);
}

inline std::optional<float> castRay(const Piece& piece, Vec2 from, Vec2 move) {
    b2RayCastOutput output;
    const bool hit = piece.shape.RayCast(&output, {metres(from), metres(from + move), 1}, movedBy({}), 0);
    return hit ? std::optional{output.fraction} : std::nullopt;
}

/// Holds objects, numbered in the order in which they are added. It pads their bounds itself.
class Tree {
public:
    void add(const Rect& bounds) {
        m_proxies.push_back(m_tree.CreateProxy(metres(bounds), asUserData(m_proxies.size())));
    }

    void move(std::size_t object, const Rect& bounds, Vec2 move) {
        m_tree.MoveProxy(m_proxies[object], metres(bounds), metres(move));
    }

    /// Calls visit(object).
    template <typename Visit>
    void query(const Rect& bounds, Visit visit) const {
        Callback<Visit> callback{m_tree, visit};
        m_tree.Query(&callback, metres(bounds));
    }

    /// Calls visit(object), which returns the fraction of the ray that is still of interest.
    template <typename Visit>
    void cast(Vec2 from, Vec2 move, Visit visit) const {
        Callback<Visit> callback{m_tree, visit};
        m_tree.RayCast(&callback, {metres(from), metres(from + move), 1});
    }

private:
    // NOLINTBEGIN(readability-identifier-naming): Box2D calls these by name.
    template <typename Visit>
    struct Callback {
        bool QueryCallback(int proxy) {
            visit(fromUserData(tree.GetUserData(proxy)));
            return true;
        }
        float RayCastCallback(const b2RayCastInput& /*input*/, int proxy) {
            return visit(fromUserData(tree.GetUserData(proxy)));
        }

        const b2DynamicTree& tree;
        Visit& visit;
    };
    // NOLINTEND(readability-identifier-naming)

    b2DynamicTree m_tree;
    std::vector<int> m_proxies;
};

} // namespace carom::bench::box2d
