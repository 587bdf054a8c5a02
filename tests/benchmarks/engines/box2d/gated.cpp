// Box2D with gates written by hand. There is no world: each object has one entry in a tree, then a rectangle around
// all its parts and one around each, and only what passes these reaches Box2D's shape functions.
#if CAROM_BOX2D_MAJOR >= 3
#include "engines/box2d/v3/pieces.hpp"
#else
#include "engines/box2d/v2/pieces.hpp"
#endif

namespace carom::bench::box2d {
namespace {

bool meets(const Rect& a, const Rect& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

Rect shifted(const Rect& rect, Vec2 offset) {
    return {rect.min + offset, rect.max + offset};
}

Rect boundsOf(std::span<const Convex> parts) {
    Rect bounds{parts[0].corners[0], parts[0].corners[0]};
    for (const Convex& part : parts) {
        for (const Vec2 point : part.points()) {
            bounds.min = {std::min(bounds.min.x, point.x - part.radius), std::min(bounds.min.y, point.y - part.radius)};
            bounds.max = {std::max(bounds.max.x, point.x + part.radius), std::max(bounds.max.y, point.y + part.radius)};
        }
    }
    return bounds;
}

/// A pose or a hull, in its own frame.
struct Gated {
    /// The gate is around the first `targets` parts.
    Gated(const Parts& parts, std::size_t targets)
        : gate(boundsOf({parts.data(), targets})), pieces(parts.begin(), parts.end()) {
        for (const Convex& part : parts)
            bounds.push_back(boundsOf({&part, 1}));
    }

    Rect gate;
    std::vector<Rect> bounds;
    std::vector<Piece> pieces;
};

class Fighters {
public:
    explicit Fighters(const Crowd& crowd) {
        for (const Parts& pose : crowd.poses) {
            m_poses.emplace_back(pose, Crowd::hurtParts);
            m_reaches.push_back(boundsOf(std::span{pose}.subspan(Crowd::hurtParts)));
        }
        for (const Crowd::Fighter& fighter : crowd.fighters)
            m_tree.add(gateOf(fighter));
    }

    void place(const Crowd& crowd) {
        for (std::size_t i = 0; i < crowd.fighters.size(); ++i)
            m_tree.move(i, gateOf(crowd.fighters[i]), crowd.fighters[i].move);
    }

    template <typename Visit>
    void forEachOverlap(const Crowd& crowd, Visit visit) const {
        for (std::size_t i = 0; i < crowd.fighters.size(); ++i) {
            const Crowd::Fighter& attacker = crowd.fighters[i];
            m_tree.query(shifted(m_reaches[attacker.pose], attacker.position), [&](std::size_t j) {
                if (i != j)
                    compare(attacker, crowd.fighters[j], [&](std::size_t hit, std::size_t hurt) {
                        visit(i * Crowd::parts + hit, j * Crowd::parts + hurt);
                    });
            });
        }
    }

private:
    [[nodiscard]] Rect gateOf(const Crowd::Fighter& fighter) const {
        return shifted(m_poses[fighter.pose].gate, fighter.position);
    }

    template <typename Visit>
    void compare(const Crowd::Fighter& attacker, const Crowd::Fighter& target, Visit visit) const {
        const Gated& weapons = m_poses[attacker.pose];
        const Gated& body = m_poses[target.pose];
        const Vec2 offset = attacker.position - target.position;
        for (std::size_t hit = Crowd::hurtParts; hit < Crowd::parts; ++hit) {
            const Rect reach = shifted(weapons.bounds[hit], offset);
            if (!meets(reach, body.gate))
                continue;
            for (std::size_t hurt = 0; hurt < Crowd::hurtParts; ++hurt)
                if (meets(reach, body.bounds[hurt]) && touches(body.pieces[hurt], weapons.pieces[hit], offset))
                    visit(hit, hurt);
        }
    }

    std::vector<Gated> m_poses;
    std::vector<Rect> m_reaches; ///< Around each pose's hit parts.
    Tree m_tree;
};

class Bones {
public:
    explicit Bones(const Skeletons& scene) : m_posed(scene.fighters.size()) {
        for (const Skeletons::Fighter& fighter : scene.fighters)
            m_tree.add({fighter.position, fighter.position});
    }

    void place(const Skeletons& scene) {
        for (std::size_t i = 0; i < m_posed.size(); ++i) {
            Posed& posed = m_posed[i];
            posed.bones = Skeletons::bonesOf(scene.fighters[i]);
            posed.gate = posed.reach = {scene.fighters[i].position, scene.fighters[i].position};
            for (std::size_t p = 0; p < Skeletons::parts; ++p) {
                Skeletons::Bone& bone = posed.bones[p];
                bone.start += scene.fighters[i].position;
                const Rect& box = posed.bounds[p] =
                    sweptBounds(bone.start, bone.end() - bone.start, Skeletons::boneRadius);
                Rect& outer = Skeletons::isHitPart(p) ? posed.reach : posed.gate;
                outer = {{std::min(outer.min.x, box.min.x), std::min(outer.min.y, box.min.y)},
                         {std::max(outer.max.x, box.max.x), std::max(outer.max.y, box.max.y)}};
            }
            m_tree.move(i, posed.gate, scene.fighters[i].move);
        }
    }

    template <typename Visit>
    void forEachOverlap(const Skeletons&, Visit visit) const {
        for (std::size_t i = 0; i < m_posed.size(); ++i)
            m_tree.query(m_posed[i].reach, [&](std::size_t j) {
                if (i != j)
                    compare(m_posed[i], m_posed[j], [&](std::size_t hit, std::size_t hurt) {
                        visit(i * Skeletons::parts + hit, j * Skeletons::parts + hurt);
                    });
            });
    }

private:
    /// In the world.
    struct Posed {
        std::array<Skeletons::Bone, Skeletons::parts> bones;
        std::array<Rect, Skeletons::parts> bounds;
        Rect gate;  ///< Around the hurt parts.
        Rect reach; ///< Around the hit parts.
    };

    template <typename Visit>
    static void compare(const Posed& attacker, const Posed& target, Visit visit) {
        for (std::size_t hit = Skeletons::limbBones - 1; hit < Skeletons::parts; hit += Skeletons::limbBones) {
            if (!meets(attacker.bounds[hit], target.gate))
                continue;
            for (std::size_t hurt = 0; hurt < Skeletons::parts; ++hurt)
                if (!Skeletons::isHitPart(hurt) && meets(attacker.bounds[hit], target.bounds[hurt]) &&
                    touches(Piece{target.bones[hurt].capsule()}, Piece{attacker.bones[hit].capsule()}, {}))
                    visit(hit, hurt);
        }
    }

    std::vector<Posed> m_posed;
    Tree m_tree;
};

class Ships {
public:
    explicit Ships(const Fleet& fleet) : m_fleet(fleet), m_facings(fleet.ships.size()) {
        for (const Parts& hull : fleet.hulls)
            m_hulls.emplace_back(hull, Fleet::parts);
        for (const Fleet::Ship& ship : fleet.ships)
            m_tree.add({ship.position, ship.position});
    }

    void place(const Fleet& fleet) {
        for (std::size_t i = 0; i < fleet.ships.size(); ++i) {
            const Fleet::Ship& ship = fleet.ships[i];
            const Rect& gate = m_hulls[ship.hull].gate;
            const Vec2 facing = m_facings[i] = heading(ship.angle);
            const Vec2 center = ship.position + turned(gate.center(), facing);
            const Vec2 half = halfAround(gate.size() / 2, facing);
            m_tree.move(i, {center - half, center + half}, ship.move);
        }
    }

    [[nodiscard]] std::optional<Strike> sweep(Vec2 from, Vec2 move) const {
        std::optional<Strike> nearest;
        m_tree.query(sweptBounds(from, move, Bullets::radius),
                     [&](std::size_t ship) { descend<sweepBullet>(ship, from, move, Bullets::radius, nearest); });
        return nearest;
    }

    [[nodiscard]] std::optional<Strike> ray(Vec2 from, Vec2 move) const {
        std::optional<Strike> nearest;
        m_tree.cast(from, move, [&](std::size_t ship) {
            descend<castRay>(ship, from, move, 0, nearest);
            return nearest ? nearest->fraction : 1.0F;
        });
        return nearest;
    }

private:
    static Vec2 turned(Vec2 v, Vec2 facing) {
        return {v.x * facing.x - v.y * facing.y, v.x * facing.y + v.y * facing.x};
    }

    /// Half the size of the upright rectangle around a turned one.
    static Vec2 halfAround(Vec2 half, Vec2 facing) {
        const Vec2 along{std::abs(facing.x), std::abs(facing.y)};
        return {half.x * along.x + half.y * along.y, half.x * along.y + half.y * along.x};
    }

    /// Slab test: whether a circle swept along a line can reach a rectangle before the fraction `limit`.
    static bool crosses(const Rect& rect, Vec2 from, Vec2 perMove, float radius, float limit) {
        const Vec2 low = rect.min - Vec2{radius, radius} - from;
        const Vec2 high = rect.max + Vec2{radius, radius} - from;
        const auto [enterX, leaveX] = std::minmax({low.x * perMove.x, high.x * perMove.x});
        const auto [enterY, leaveY] = std::minmax({low.y * perMove.y, high.y * perMove.y});
        return std::max({enterX, enterY, 0.0F}) <= std::min({leaveX, leaveY, limit});
    }

    template <std::optional<float> (*cast)(const Piece&, Vec2, Vec2)>
    void descend(std::size_t ship, Vec2 worldFrom, Vec2 worldMove, float radius, std::optional<Strike>& nearest) const {
        const Gated& hull = m_hulls[m_fleet.ships[ship].hull];
        const Vec2 back{m_facings[ship].x, -m_facings[ship].y};
        const Vec2 from = turned(worldFrom - m_fleet.ships[ship].position, back);
        const Vec2 move = turned(worldMove, back);
        const auto opens = [&, perMove = Vec2{1 / move.x, 1 / move.y}](const Rect& gate) {
            return crosses(gate, from, perMove, radius, nearest ? nearest->fraction : 1);
        };
        if (!opens(hull.gate))
            return;
        for (std::size_t p = 0; p < Fleet::parts; ++p)
            if (opens(hull.bounds[p]))
                if (const std::optional<float> fraction = cast(hull.pieces[p], from, move))
                    keepNearest(nearest, {p, *fraction});
    }

    const Fleet& m_fleet;
    std::vector<Gated> m_hulls;
    std::vector<Vec2> m_facings;
    Tree m_tree;
};

} // namespace
} // namespace carom::bench::box2d

carom::bench::Contender carom::bench::gatedBox2dContender() {
    return {.name = "gated-box2d",
            .kind = Contender::Kind::Handmade,
            .crowd = starter<CrowdQueries<box2d::Fighters>>(),
            .sweptCrowd = starter<CrowdQueries<box2d::Fighters>>(),
            .skeletons = starter<CrowdQueries<box2d::Bones, Skeletons>>(),
            .bullets = starter<BulletQueries<box2d::Ships>>(),
            .bulletBodies = starter<BulletQueries<box2d::Ships>>(),
            .rays = starter<RayQueries<box2d::Ships>>()};
}
