#include "report/clashes.hpp"

#include "report/path.hpp"

namespace carom::detail {
namespace {

/// One body on a straight stretch of its path.
struct Fencer {
    Fencer(const ScanInput& input, std::uint32_t index, Point zero, float start, float end)
        : body(input.state.bodies[index]), motion(Path{input.paths, body}.from(start)),
          sweeps(std::ranges::equal_range(input.sweeps, index, {}, &PoseSweep::body)) {
        motion.offset += body.center - zero;
        tree = body.placed(index, motion.offset, rotationAfter(body, motion.turned));
        float way = body.stride;
        for (const PoseSweep& sweep : sweeps)
            way = std::max(way, sweep.way + sweep.reach);
        stray = std::min(std::abs(motion.spin) * (end - start), 2.F) * body.leverOf(body.tree->all) + way;
    }

    const Body& body;
    Motion motion;
    std::span<const PoseSweep> sweeps;
    PlacedTree tree; ///< At the start of the stretch, with its parts where the step ends.
    float stray = 0; ///< px by which turning and posing may take a leaf from there.
};

/// A Hit leaf on that stretch.
class Blade {
public:
    Blade(const Fencer& owner, const LeafRef& leaf, float end, float stepSeconds)
        : m_owner(owner), m_leaf(movingPosedLeaf(owner.body, owner.motion, leaf, end, stepSeconds)),
          m_seconds(stepSeconds) {
        const auto found = std::ranges::lower_bound(owner.sweeps, leaf.id, {}, &PoseSweep::leaf);
        m_sweep = found != owner.sweeps.end() && found->leaf == leaf.id ? &*found : nullptr;
    }

    [[nodiscard]] Convex at(float time) const {
        return m_sweep != nullptr ? m_sweep->at(m_owner.motion, m_owner.body.rotation, time, m_seconds)
                                  : m_leaf.at(time);
    }
    [[nodiscard]] Vec2 velocity() const {
        return m_sweep != nullptr ? m_owner.motion.velocity : m_leaf.motion.velocity;
    }
    /// px/s that any point may have on top of velocity().
    [[nodiscard]] float swing() const {
        return m_sweep != nullptr ? m_sweep->speed(m_owner.motion, m_seconds)
                                  : std::abs(m_leaf.motion.spin) * m_leaf.shape.coreReach({});
    }

private:
    const Fencer& m_owner;
    MovingLeaf m_leaf;
    const PoseSweep* m_sweep = nullptr;
    float m_seconds;
};

void scanStretchForClashes(const ScanInput& input, IdPair pair, float start, float end, Traversal& traversal,
                           std::vector<Strike>& clashes) {
    const float seconds = input.paths.seconds;
    const Point zero = input.state.bodies[pair.a].center;
    const Fencer first{input, pair.a, zero, start, end};
    const Fencer second{input, pair.b, zero, start, end};
    const Approach approach{RolePairs{}.add(Role::Hit, Role::Hit), first.stray + second.stray + 2 * tolerance::touch,
                            (first.motion.velocity - second.motion.velocity) * (end - start)};
    forEachLeafPair(first.tree, second.tree, approach, traversal, [&](const LeafRef& a, const LeafRef& b) {
        const bool swept = a->sweep != Sweep::None || b->sweep != Sweep::None;
        if (std::max(a->clash, b->clash) == ClashMode::None || (!swept && end < seconds))
            return;
        ++traversal.leafTests;
        const Blade bladeA{first, a, end, seconds};
        const Blade bladeB{second, b, end, seconds};
        const float speed = length(bladeA.velocity() - bladeB.velocity()) + bladeA.swing() + bladeB.swing();
        const auto shapesAt = [&](float time) { return std::pair{bladeA.at(time), bladeB.at(time)}; };
        if (const auto touch = advanceToTouch(shapesAt, speed, swept ? start : end, end, seconds))
            clashes.push_back({{input.state.idOf(pair.a), input.state.idOf(pair.b), a->part},
                               a,
                               b,
                               touch->time / seconds,
                               (zero + touch->near.middle()).rounded(),
                               touch->near.normal,
                               -touch->near.distance});
    });
}

} // namespace

void scanClashes(const ScanInput& input, std::span<const IdPair> pairs, Traversal& traversal,
                 std::vector<Strike>& clashes) {
    for (const IdPair pair : pairs) {
        const Body& a = input.state.bodies[pair.a];
        const Body& b = input.state.bodies[pair.b];
        if (!(a.tree->clashes || b.tree->clashes) || (a.tree->all.roles & b.tree->all.roles & bitsOf(Role::Hit)) == 0 ||
            !input.state.mayMeet(pair.a, pair.b))
            continue;
        for (float time = 0; time < input.paths.seconds;) {
            const float end = std::min(Path{input.paths, a}.nextCorner(time), Path{input.paths, b}.nextCorner(time));
            scanStretchForClashes(input, pair, time, end, traversal, clashes);
            time = end;
        }
    }
}

} // namespace carom::detail
