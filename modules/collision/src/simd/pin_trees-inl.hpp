/// Solves trees of pins exactly, one in each lane. kernels.cpp includes this once for each instruction set, after
/// pins-inl.hpp.
///
/// It is the articulated-body algorithm of Roy Featherstone, for impulses in the plane. Going towards the root, each
/// bone adds to its parent the inertia with which it and all its descendants answer a push at its pin. The root is then
/// one body, and going back each bone's velocity follows from its parent's. What is solved for is the *change* of the
/// velocities, so that a fast tree is as exact as a slow one. Aiming, limits and motors are as in Articulation.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE Twists load(const RowTriple& rows, unsigned lane) {
    return {load(rows[0], lane), load(rows[1], lane), load(rows[2], lane)};
}

HWY_INLINE void store(const Twists& value, RowTriple& rows, unsigned lane) {
    store(value.x, rows[0], lane);
    store(value.y, rows[1], lane);
    store(value.angle, rows[2], lane);
}

HWY_INLINE Twists sumOf(const Twists& a, const Twists& b) {
    return {a.x + b.x, a.y + b.y, a.angle + b.angle};
}

HWY_INLINE Twists differenceOf(const Twists& a, const Twists& b) {
    return {a.x - b.x, a.y - b.y, a.angle - b.angle};
}

HWY_INLINE Twists scaled(const Twists& a, Vector factor) {
    return {a.x * factor, a.y * factor, a.angle * factor};
}

HWY_INLINE Twists chosen(LaneMask mask, const Twists& yes, const Twists& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
            hn::IfThenElse(mask, yes.angle, no.angle)};
}

/// The impulse at a point that changes the velocity there by u and the spin by w is (M u + h w - p, h·u + J w - l).
struct Articulated {
    Vector xx; // These three are M.
    Vector xy;
    Vector yy;
    Planar h;
    Vector j;
    Planar p;
    Vector l;

    [[nodiscard]] HWY_INLINE Planar times(const Planar& u) const { return {xx * u.x + xy * u.y, xy * u.x + yy * u.y}; }

    /// Adds another, whose point moves by `sweep` for each unit of spin about this one's.
    HWY_INLINE void add(const Articulated& other, const Planar& sweep) {
        const Planar coupling = other.h.plus(other.times(sweep));
        xx += other.xx;
        xy += other.xy;
        yy += other.yy;
        h = h.plus(coupling);
        j += larger(other.j + sweep.dot(other.h.plus(coupling)), all(0));
        p = p.plus(other.p);
        l += other.l + sweep.dot(other.p);
    }
};

/// A bone while its tree is being solved.
struct Bone {
    // The problem.
    Twists free;   ///< Its velocity without the joints.
    Vector lent;   ///< Inertia that steadies it. See Articulation::steady().
    Vector lentBy; ///< The impulse of that inertia.
    Planar bias;   ///< The velocity that its anchor must have against its parent's.
    LaneMask held; ///< Its spin against its parent must be `aim`. Otherwise that meets `aim - stiffness * spin`.
    Vector aim;
    Vector stiffness;

    // Its spin changes by `alone - yield * h·u + follow * w` when its parent changes by u at the pin, and by w.
    Articulated inertia;
    Planar miss;
    Vector alone;
    Vector yield;
    Vector follow;

    Twists change;  ///< Of the velocity at its anchor, and of its spin.
    Twists solved;  ///< Its velocity.
    Twists impulse; ///< From its parent.
};

/// The rates between which a pin's drive works in one substep. See JointDrive.
struct DriveRates {
    Vector lowest;
    Vector highest;
    Vector target;
    Vector springPush;
};

/// One vector's worth of a PinTreeBatch.
class PinTreeLanes {
public:
    HWY_INLINE PinTreeLanes(PinTreeBatch& batch, const PinTreePass& pass, unsigned lane)
        : m_batch(batch), m_pass(pass), m_limits(pass.tolerances), m_lane(lane), m_root(batch.bones.size() - 1) {}

    void begin() {
        for (std::size_t i = 0; i <= m_root; ++i)
            m_bones[i].free = gather(m_pass.velocities, nodesOf(i));
        converge();
        for (std::size_t i = 0; i <= m_root; ++i) {
            store(differenceOf(m_bones[i].solved, m_bones[i].free), rows(i).reaction, m_lane);
            scatter(m_bones[i].solved, m_pass.velocities, nodesOf(i));
        }
    }

    void move() {
        for (std::size_t i = 0; i <= m_root; ++i) {
            m_bones[i].free = differenceOf(gather(m_pass.velocities, nodesOf(i)), at(rows(i).reaction));
            remember(i, m_pass.substep, m_bones[i].free);
        }
        markCurved(converge());
        for (std::size_t i = 0; i <= m_root; ++i) {
            const Bone& bone = m_bones[i];
            store(bone.solved, rows(i).velocity, m_lane);
            store(differenceOf(bone.solved, bone.free), rows(i).reaction, m_lane);
            scatter(bone.solved, m_pass.velocities, nodesOf(i));
        }
        for (std::size_t i = 0; i < m_root; ++i) {
            store(m_bones[i].impulse, rows(i).impulse, m_lane);
            store(sumOf(at(rows(i).total), m_bones[i].impulse), rows(i).total, m_lane);
        }
        shift(all(m_pass.seconds));
        for (std::size_t i = 0; i <= m_root; ++i) {
            scatter(at(rows(i).moved), m_pass.displacements, nodesOf(i));
            if (m_pass.substep == (m_pass.substeps - 1) / 2)
                store(at(rows(i).moved), rows(i).midway, m_lane);
        }
    }

    void finish() {
        findCurves();
        takeMoves();
        closeGaps();
        project();
    }

private:
    [[nodiscard]] HWY_INLINE BoneBatch& rows(std::size_t i) const { return m_batch.bones[i]; }
    [[nodiscard]] HWY_INLINE const std::uint32_t* nodesOf(std::size_t i) const { return &rows(i).node[m_lane]; }
    [[nodiscard]] HWY_INLINE Vector at(const Row& row) const { return load(row, m_lane); }
    [[nodiscard]] HWY_INLINE Planar at(const RowPair& pair) const { return load(pair, m_lane); }
    [[nodiscard]] HWY_INLINE Twists at(const RowTriple& triple) const { return load(triple, m_lane); }
    [[nodiscard]] HWY_INLINE LaneMask isRigid(std::size_t i) const { return hn::Eq(at(rows(i).min), at(rows(i).max)); }
    [[nodiscard]] HWY_INLINE float stepSeconds() const { return m_pass.seconds * static_cast<float>(m_pass.substeps); }
    HWY_INLINE void markCurved(LaneMask mask) const { m_batch.curved |= bitsOf(mask) << m_lane; }

    HWY_INLINE void remember(std::size_t i, unsigned substep, const Twists& free) const {
        store(differenceOf(free, at(rows(i).velocity)), m_batch.history[(substep + 1) * (m_root + 1) + i].change,
              m_lane);
    }

    HWY_INLINE void eliminate(std::size_t i) {
        Bone& bone = m_bones[i];
        Bone& parent = m_bones[m_batch.parents[i]];
        const Articulated& own = bone.inertia;
        const Planar parentArm = at(rows(i).parentArm);
        const Planar miss = bone.bias.minus(atArm(bone.free, at(rows(i).arm)).minus(atArm(parent.free, parentArm)));
        const Vector rate = bone.free.angle - parent.free.angle;
        const Vector yield = hn::IfThenZeroElse(bone.held, all(1) / (own.j + bone.stiffness));
        const Vector follow = hn::IfThenElse(bone.held, all(1), bone.stiffness * yield);
        const Vector spin = own.l - own.h.dot(miss);
        const Vector alone =
            hn::IfThenElse(bone.held, bone.aim - rate, (bone.aim - bone.stiffness * rate + spin) * yield);
        const Planar given = own.h.times(yield);
        const Articulated passed{own.xx - own.h.x * given.x,
                                 own.xy - own.h.x * given.y,
                                 own.yy - own.h.y * given.y,
                                 own.h.times(follow),
                                 own.j * follow,
                                 own.p.minus(own.times(miss)).minus(own.h.times(alone)),
                                 spin - own.j * alone};
        parent.inertia.add(passed, parentArm.minus(at(rows(m_batch.parents[i]).arm)).perpendicular());
        bone.miss = miss;
        bone.alone = alone;
        bone.yield = yield;
        bone.follow = follow;
    }

    HWY_INLINE void solveRoot(LaneMask wanted) {
        Bone& root = m_bones[m_root];
        const Articulated& own = root.inertia;
        const Vector yield = all(1) / own.j;
        const Planar given = own.h.times(yield);
        const Vector xx = own.xx - own.h.x * given.x;
        const Vector xy = own.xy - own.h.x * given.y;
        const Vector yy = own.yy - own.h.y * given.y;
        const Planar p = own.p.minus(given.times(own.l));
        // The root's own mass is 1, so no true determinant is less.
        const Planar u =
            Planar{yy * p.x - xy * p.y, xx * p.y - xy * p.x}.times(all(1) / larger(xx * yy - xy * xy, all(1)));
        root.change = {u.x, u.y, (own.l - own.h.dot(u)) * yield};
        root.solved = chosen(wanted, sumOf(root.free, root.change), root.solved);
    }

    HWY_INLINE void substitute(std::size_t i, LaneMask wanted) {
        Bone& bone = m_bones[i];
        const Articulated& own = bone.inertia;
        const Twists& above = m_bones[m_batch.parents[i]].change;
        const Planar atPin = atArm(above, at(rows(i).parentArm).minus(at(rows(m_batch.parents[i]).arm)));
        const Vector spin = bone.alone - bone.yield * own.h.dot(atPin) + bone.follow * above.angle;
        const Planar u = atPin.plus(bone.miss);
        const Planar linear = u.minus(at(rows(i).arm).perpendicular().times(spin));
        const Planar force = own.times(u).plus(own.h.times(spin)).minus(own.p);
        bone.change = {u.x, u.y, spin};
        bone.solved = chosen(wanted, sumOf(bone.free, {linear.x, linear.y, spin}), bone.solved);
        bone.impulse = chosen(wanted, {force.x, force.y, own.h.dot(u) + own.j * spin - own.l}, bone.impulse);
    }

    /// The lanes that are not `wanted` keep their last solution, so that no tree depends on its neighbours.
    void solve(LaneMask wanted) {
        for (std::size_t i = 0; i <= m_root; ++i) {
            Bone& bone = m_bones[i];
            const Vector mass = at(rows(i).mass);
            const Planar arm = at(rows(i).arm);
            bone.inertia = {mass,
                            all(0),
                            mass,
                            {mass * arm.y, hn::Neg(mass * arm.x)},
                            at(rows(i).inertia) + bone.lent + mass * arm.dot(arm),
                            {all(0), all(0)},
                            bone.lentBy};
        }
        for (std::size_t i = 0; i < m_root; ++i)
            eliminate(i);
        solveRoot(wanted);
        for (std::size_t i = m_root; i-- > 0;)
            substitute(i, wanted);
    }

    /// Solves for an instant or for positions, once Bone::free, Bone::held and Bone::aim are set.
    void solvePlainly() {
        for (Bone& bone : std::span{m_bones}.first(m_root + 1)) {
            bone.lent = bone.lentBy = bone.stiffness = all(0);
            bone.bias = {all(0), all(0)};
            bone.solved = bone.impulse = bone.free;
        }
        solve(hn::FirstN(floats, width));
    }

    /// Returns the lanes in which any bone is lent inertia.
    HWY_INLINE LaneMask steady() {
        for (std::size_t i = 0; i <= m_root; ++i)
            m_bones[i].lent = all(0);
        for (std::size_t i = 0; i < m_root; ++i) {
            const Planar pull{at(rows(i).impulse[0]), at(rows(i).impulse[1])};
            m_bones[i].lent += pull.dot(at(rows(i).arm));
            m_bones[m_batch.parents[i]].lent -= pull.dot(at(rows(i).parentArm));
        }
        Vector most = all(0);
        for (std::size_t i = 0; i <= m_root; ++i) {
            Bone& bone = m_bones[i];
            bone.solved = bone.impulse = at(rows(i).velocity);
            bone.lent = larger(bone.lent * all(m_pass.seconds) - at(rows(i).inertia), all(0));
            bone.lentBy = bone.lent * (bone.solved.angle - bone.free.angle);
            most = larger(most, bone.lent);
        }
        return hn::Gt(most, all(0));
    }

    /// How far the end of an arm strays from its tangent in a substep. Faster turns than a substep can follow count as
    /// the fastest that it can, which opens the joint a little and can only lose energy.
    [[nodiscard]] HWY_INLINE Planar bendOf(const Planar& arm, Vector spin) const {
        const Vector turn = within(spin * all(m_pass.seconds), all(1.5F * m_limits.turn));
        const Vector square = turn * turn;
        return arm.turnedBy({square * (square * all(1.F / 24) - all(0.5F)), square * turn * all(-1.F / 6)});
    }

    /// Makes up for the bend of the arms, and for the little that the last substep missed by.
    [[nodiscard]] HWY_INLINE Planar biasOf(std::size_t i) const {
        const Planar gap = at(rows(i).gap);
        const Vector slight = hn::IfThenElseZero(hn::Lt(gap.manhattan(), all(2 * m_limits.drift)), all(1));
        return bendOf(at(rows(i).parentArm), m_bones[m_batch.parents[i]].solved.angle)
            .minus(bendOf(at(rows(i).arm), m_bones[i].solved.angle))
            .minus(gap.times(slight))
            .times(all(1 / m_pass.seconds));
    }

    [[nodiscard]] HWY_INLINE DriveRates ratesOf(std::size_t i) const {
        const BoneBatch& pin = rows(i);
        const Vector angle = at(pin.angle);
        const Vector inverse = hn::IfThenZeroElse(isRigid(i), all(1 / m_pass.seconds));
        const Vector lowest = smaller(at(pin.min) - angle, all(0)) * inverse;
        const Vector highest = larger(at(pin.max) - angle, all(0)) * inverse;
        const Vector lastRate = at(pin.velocity[2]) - at(rows(m_batch.parents[i]).velocity[2]);
        return {lowest, highest, between(at(pin.motorSpeed), lowest, highest),
                at(pin.springPerRate) * lastRate - at(pin.springPerAngle) * angle};
    }

    HWY_INLINE void aim(std::size_t i) {
        Bone& bone = m_bones[i];
        const DriveRates& rates = m_rates[i];
        const Vector segment = at(rows(i).segment);
        const Vector most = at(rows(i).motorImpulse);
        const LaneMask atLimit = hn::Gt(hn::Abs(segment), all(1));
        const Vector limit = hn::IfThenElse(hn::Gt(segment, all(0)), rates.lowest, rates.highest);
        bone.held = hn::Or(atLimit, hn::And(hn::Eq(segment, all(0)), hn::Gt(most, all(0))));
        bone.aim =
            hn::IfThenElse(bone.held, hn::IfThenElse(atLimit, limit, rates.target), rates.springPush + segment * most);
    }

    /// Moves a drive towards the segment on which it would be if its parent stood firm. Returns the lanes that must be
    /// solved again for that.
    HWY_INLINE LaneMask reviewDrive(std::size_t i, LaneMask wanted, bool mayRelease) {
        const Bone& bone = m_bones[i];
        const DriveRates& rates = m_rates[i];
        const Vector rate = bone.solved.angle - m_bones[m_batch.parents[i]].solved.angle;
        const Vector mobility = all(1) / (bone.inertia.j + bone.stiffness);
        const Vector sprung = rate - (bone.impulse.angle - rates.springPush + bone.stiffness * rate) * mobility;
        const Vector most = at(rows(i).motorImpulse);
        const LaneMask hasMotor = hn::Gt(most, all(0));
        const Vector driven = between(rates.target, sprung - most * mobility, sprung + most * mobility);
        const Vector straining = hn::IfThenElse(hn::Lt(driven, rates.target), all(1),
                                                hn::IfThenElseZero(hn::Gt(driven, rates.target), all(-1)));
        const Vector found = hn::IfThenElse(
            hn::Lt(driven, rates.lowest), all(2),
            hn::IfThenElse(hn::Gt(driven, rates.highest), all(-2), hn::IfThenElseZero(hasMotor, straining)));
        const Vector segment = at(rows(i).segment);
        const LaneMask stays = mayRelease ? isRigid(i) : bone.held;
        const LaneMask moves = hn::AndNot(stays, hn::And(wanted, hn::Ne(found, segment)));
        const Vector stride = within(found - segment, hn::IfThenElse(hasMotor, all(1), all(2)));
        store(hn::IfThenElse(moves, segment + stride, segment), rows(i).segment, m_lane);
        const Vector error = hn::Abs(between(driven, rates.lowest, rates.highest) - rate);
        return hn::And(moves, hn::Or(hasMotor, hn::Gt(error, all(m_limits.twist / m_pass.seconds))));
    }

    /// Solves a substep until the drives and the arms' bends agree with the result. Returns the lanes in which the
    /// substep was too long for that.
    LaneMask converge() {
        const LaneMask steadied = steady();
        for (std::size_t i = 0; i < m_root; ++i) {
            m_rates[i] = ratesOf(i);
            m_bones[i].stiffness = at(rows(i).springStiffness);
            m_bones[i].bias = biasOf(i);
            aim(i);
        }
        LaneMask wanted = hn::FirstN(floats, width);
        for (unsigned round = 0; round < m_limits.rounds && !hn::AllFalse(floats, wanted); ++round) {
            solve(wanted);
            LaneMask wrong = hn::FirstN(floats, 0);
            for (std::size_t i = 0; i < m_root; ++i) {
                const Planar bias = biasOf(i);
                const Vector missed = bias.minus(m_bones[i].bias).manhattan();
                wrong = hn::Or(wrong, hn::Or(hn::Gt(missed, all(2 * m_limits.drift / m_pass.seconds)),
                                             reviewDrive(i, wanted, 2 * round < m_limits.rounds)));
                m_bones[i].bias = bias;
                aim(i);
            }
            wanted = hn::And(wanted, wrong);
        }
        Vector fastest = all(0);
        for (std::size_t i = 0; i <= m_root; ++i)
            fastest = larger(fastest, hn::Abs(m_bones[i].solved.angle));
        return hn::Or(hn::Or(steadied, wanted), hn::Gt(fastest, all(m_limits.turn / m_pass.seconds)));
    }

    /// Moves each bone by its Bone::solved times `factor`.
    void shift(Vector factor) {
        for (std::size_t i = m_root + 1; i-- > 0;) {
            Bone& bone = m_bones[i];
            BoneBatch& pin = rows(i);
            bone.change = scaled(bone.solved, factor);
            bone.miss = turnOf(bone.change.angle);
            store(sumOf(at(pin.moved), bone.change), pin.moved, m_lane);
            if (i == m_root)
                continue;
            const Bone& parent = m_bones[m_batch.parents[i]];
            const Twists apart = differenceOf(bone.change, parent.change);
            const Planar swung = at(pin.arm).turnedBy(bone.miss);
            const Planar parentSwung = at(pin.parentArm).turnedBy(parent.miss);
            store(at(pin.gap).plus(swung.minus(parentSwung).plus({apart.x, apart.y})), pin.gap, m_lane);
            store(at(pin.arm).plus(swung), pin.arm, m_lane);
            store(at(pin.parentArm).plus(parentSwung), pin.parentArm, m_lane);
            store(at(pin.angle) + apart.angle, pin.angle, m_lane);
        }
    }

    void findCurves() const {
        const unsigned half = (m_pass.substeps + 1) / 2;
        const Vector share = all(static_cast<float>(half) / static_cast<float>(m_pass.substeps));
        for (const BoneBatch& bone : m_batch.bones) {
            const Twists off = differenceOf(at(bone.midway), scaled(at(bone.moved), share));
            const Vector sweep = hn::Abs(off.x) + hn::Abs(off.y) + hn::Abs(off.angle) * at(bone.lever);
            markCurved(hn::And(hn::Gt(sweep, all(m_limits.chord)), hn::Ge(at(bone.lever), all(0))));
        }
    }

    /// The lanes in which a limit has held a pin, and the pin is still there.
    [[nodiscard]] HWY_INLINE LaneMask isStopped(std::size_t i) const {
        const BoneBatch& pin = rows(i);
        const LaneMask atMin =
            hn::And(hn::Gt(at(pin.segment), all(1)), hn::Lt(at(pin.angle) - at(pin.min), all(m_limits.bend)));
        const LaneMask atMax =
            hn::And(hn::Lt(at(pin.segment), all(-1)), hn::Lt(at(pin.max) - at(pin.angle), all(m_limits.bend)));
        return hn::Or(isRigid(i), hn::Or(atMin, atMax));
    }

    /// Passes the pushes out of overlaps through the joints, and turns back the pins that are past their limits.
    void takeMoves() {
        for (std::size_t i = 0; i <= m_root; ++i) {
            m_bones[i].free = gather(m_pass.moves, nodesOf(i));
            scatter({all(0), all(0), all(0)}, m_pass.moves, nodesOf(i));
        }
        for (std::size_t i = 0; i < m_root; ++i) {
            const Vector angle = at(rows(i).angle);
            const Vector back = between(angle, at(rows(i).min), at(rows(i).max)) - angle;
            const Vector pace = larger(all(m_limits.closingSpin), all(m_limits.closingRate) * hn::Abs(back));
            m_bones[i].held = hn::Or(isStopped(i), hn::Ne(back, all(0)));
            m_bones[i].aim = within(back, pace * all(stepSeconds()));
        }
        solvePlainly();
        Vector widest = all(m_limits.turn);
        for (std::size_t i = 0; i <= m_root; ++i)
            widest = larger(widest, hn::Abs(m_bones[i].solved.angle));
        shift(all(m_limits.turn) / widest);
    }

    /// A tree that is tied to nothing can be closed without turning: each bone goes to its parent and takes its
    /// descendants along, and then all go back together so that the centre of mass stays where it was. Only a gap with
    /// which the step began is closed by degrees.
    void closeGaps() {
        Planar moment{all(0), all(0)};
        Vector mass = all(1);
        m_bones[m_root].miss = moment;
        for (std::size_t i = m_root; i-- > 0;) {
            const Planar gap = at(rows(i).gap);
            const Vector size = larger(hn::Sqrt(gap.dot(gap)), all(m_limits.drift));
            const Vector before = at(rows(i).startGap);
            const Vector pace = larger(all(m_limits.closingSpeed), all(m_limits.closingRate) * before);
            const Vector left = between(before - pace * all(stepSeconds()), all(0), size);
            const Vector share = hn::IfThenElseZero(hn::Gt(size, all(m_limits.drift)), all(1) - left / size);
            m_bones[i].miss = m_bones[m_batch.parents[i]].miss.minus(gap.times(share));
            moment = moment.plus(m_bones[i].miss.times(at(rows(i).mass)));
            mass += at(rows(i).mass);
        }
        const Planar mean = moment.times(all(1) / mass);
        for (std::size_t i = 0; i <= m_root; ++i) {
            const Planar way = m_bones[i].miss.minus(mean);
            scatter(sumOf(at(rows(i).moved), {way.x, way.y, all(0)}), m_pass.displacements, nodesOf(i));
        }
    }

    /// Makes the velocities keep the joints whole as they are now.
    void project() {
        for (std::size_t i = 0; i <= m_root; ++i) {
            m_bones[i].free = gather(m_pass.velocities, nodesOf(i));
            remember(i, m_pass.substeps, m_bones[i].free);
        }
        for (std::size_t i = 0; i < m_root; ++i) {
            const LaneMask isDriven =
                hn::And(hn::Eq(at(rows(i).segment), all(0)), hn::Gt(at(rows(i).motorImpulse), all(0)));
            m_bones[i].held = hn::Or(isStopped(i), isDriven);
            m_bones[i].aim = hn::IfThenElseZero(isDriven, ratesOf(i).target);
        }
        solvePlainly();
        for (std::size_t i = 0; i <= m_root; ++i) {
            store(m_bones[i].solved, rows(i).velocity, m_lane);
            scatter(m_bones[i].solved, m_pass.velocities, nodesOf(i));
            if (i < m_root)
                store(sumOf(at(rows(i).total), m_bones[i].impulse), rows(i).total, m_lane);
        }
    }

    PinTreeBatch& m_batch;
    const PinTreePass m_pass;
    const PinTreePass::Tolerances m_limits;
    const unsigned m_lane;
    const std::size_t m_root;
    std::array<Bone, mostBones> m_bones;
    std::array<DriveRates, mostBones> m_rates;
};

void solvePinTrees(PinTreeBatch& batch, const PinTreePass& pass) {
    for (unsigned lane = 0; lane < batch.count; lane += width) {
        PinTreeLanes trees{batch, pass, lane};
        if (pass.stage == PinTreePass::Stage::Begin)
            trees.begin();
        else if (pass.stage == PinTreePass::Stage::Move)
            trees.move();
        else
            trees.finish();
    }
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
