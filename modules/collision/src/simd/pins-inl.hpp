/// The passes over a net's hinges. kernels.cpp includes this once for each instruction set, after twists-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// A vector of the plane in each lane.
struct Planar {
    Vector x;
    Vector y;

    [[nodiscard]] HWY_INLINE Planar plus(const Planar& other) const { return {x + other.x, y + other.y}; }
    [[nodiscard]] HWY_INLINE Planar minus(const Planar& other) const { return {x - other.x, y - other.y}; }
    [[nodiscard]] HWY_INLINE Planar times(Vector factor) const { return {x * factor, y * factor}; }
    [[nodiscard]] HWY_INLINE Vector dot(const Planar& other) const { return x * other.x + y * other.y; }
    [[nodiscard]] HWY_INLINE Vector cross(const Planar& other) const { return x * other.y - y * other.x; }
    [[nodiscard]] HWY_INLINE Planar perpendicular() const { return {hn::Neg(y), x}; }
    [[nodiscard]] HWY_INLINE Vector manhattan() const { return hn::Abs(x) + hn::Abs(y); }
    /// The product of two complex numbers. With (cos, sin) it turns this one.
    [[nodiscard]] HWY_INLINE Planar turnedBy(const Planar& by) const {
        return {by.x * x - by.y * y, by.y * x + by.x * y};
    }
};

HWY_INLINE Planar load(const RowPair& rows, unsigned lane) {
    return {load(rows[0], lane), load(rows[1], lane)};
}

HWY_INLINE void store(const Planar& value, RowPair& rows, unsigned lane) {
    store(value.x, rows[0], lane);
    store(value.y, rows[1], lane);
}

HWY_INLINE Vector between(Vector value, Vector least, Vector most) {
    return smaller(larger(value, least), most);
}

HWY_INLINE Vector within(Vector value, Vector most) {
    return between(value, hn::Neg(most), most);
}

/// The velocity, or the small move, of the point at the end of an arm.
HWY_INLINE Planar atArm(const Twists& body, const Planar& arm) {
    return {body.x - body.angle * arm.y, body.y + body.angle * arm.x};
}

/// (cos - 1, sin), from a Padé approximation of the half angle's tangent. It is a true rotation for any angle, and that
/// angle is good to 1e-5 up to one radian.
HWY_INLINE Planar turnOf(Vector angle) {
    const Vector square = angle * angle;
    const Vector rise = angle * (all(60) - square);
    const Vector run = all(120) - all(12) * square;
    const Vector scale = (rise + rise) / (rise * rise + run * run);
    return {hn::Neg(rise * scale), run * scale};
}

/// One vector's worth of a PinBatch.
struct Pins {
    PinBatch& batch;
    const NetPass& pass;
    unsigned lane;

    /// Returns how far the anchor has moved.
    [[nodiscard]] HWY_INLINE Planar place(PinBatch::Side& side) const {
        const Twists moved = gather(pass.displacements, &side.node[lane]);
        const Planar start = load(side.startArm, lane);
        const Planar swung = start.turnedBy(turnOf(moved.angle));
        store(start.plus(swung), side.arm, lane);
        return swung.plus({moved.x, moved.y});
    }

    HWY_INLINE void measure() const {
        store(load(batch.startGap, lane).plus(place(batch.b).minus(place(batch.a))), batch.gap, lane);
        const Planar armA = load(batch.a.arm, lane);
        const Planar armB = load(batch.b.arm, lane);
        const Planar sweptA = armA.times(load(batch.a.inverseInertia, lane));
        const Planar sweptB = armB.times(load(batch.b.inverseInertia, lane));
        const Planar turning{sweptA.y * armA.y + sweptB.y * armB.y, sweptA.x * armA.x + sweptB.x * armB.x};
        const Planar linear = load(batch.a.inverseMass, lane).plus(load(batch.b.inverseMass, lane));
        // Locked axes can leave a direction in which nothing moves. A trace of mobility keeps the inverse finite.
        const Vector sum = (linear.x + linear.y) + (turning.x + turning.y);
        const Vector unit = hn::IfThenElseZero(hn::Gt(sum, all(0)), all(1) / larger(sum, all(1e-30F)));
        const Vector xx = (linear.x + turning.x) * unit + all(1e-5F);
        const Vector yy = (linear.y + turning.y) * unit + all(1e-5F);
        const Vector xy = (sweptA.x * armA.y + sweptB.x * armB.y) * unit;
        const Vector scale = unit / (xx * yy - xy * xy);
        store(yy * scale, batch.mass[0], lane);
        store(xy * scale, batch.mass[1], lane);
        store(xx * scale, batch.mass[2], lane);
    }

    HWY_INLINE void apply(const PinBatch::Side& side, const Twists& body, const Planar& impulse) const {
        const Planar mobility = load(side.inverseMass, lane);
        scatter({body.x + impulse.x * mobility.x, body.y + impulse.y * mobility.y,
                 body.angle + load(side.arm, lane).cross(impulse) * load(side.inverseInertia, lane)},
                pass.velocities, &side.node[lane]);
    }

    /// The impulse that would bring the anchors' relative velocity to `wanted`.
    [[nodiscard]] HWY_INLINE Planar impulseFor(const Twists& a, const Twists& b, const Planar& wanted) const {
        const Planar missing = wanted.minus(atArm(b, load(batch.b.arm, lane)).minus(atArm(a, load(batch.a.arm, lane))));
        const Vector xy = load(batch.mass[1], lane);
        return {load(batch.mass[0], lane) * missing.x + xy * missing.y,
                xy * missing.x + load(batch.mass[2], lane) * missing.y};
    }

    /// A spring pulls only as hard as its load justifies, and a little more, so that a wide gap throws nothing.
    [[nodiscard]] HWY_INLINE Planar closingVelocity(const Planar& impulse) const {
        const Vector mass = smaller(load(batch.mass[0], lane), load(batch.mass[2], lane)) + all(1e-30F);
        const Vector most = all(pass.closingSpeed) + all(4 * (1 - pass.share)) * impulse.manhattan() / mass;
        const Planar wanted = load(batch.gap, lane).times(all(-pass.bias));
        return {within(wanted.x, most), within(wanted.y, most)};
    }

    template <NetPass::Stage Stage>
    HWY_INLINE void solve() const {
        const Twists a = gather(pass.velocities, &batch.a.node[lane]);
        const Twists b = gather(pass.velocities, &batch.b.node[lane]);
        const Planar impulse = load(batch.impulse, lane);
        Planar change = impulse;
        if constexpr (Stage == NetPass::Stage::Solve) {
            change = impulseFor(a, b, closingVelocity(impulse))
                         .times(all(pass.share))
                         .minus(impulse.times(all(1 - pass.share)));
        } else if constexpr (Stage == NetPass::Stage::Relax) {
            change = impulseFor(a, b, {all(0), all(0)});
            store(load(batch.total, lane).plus(impulse.plus(change)), batch.total, lane);
        }
        if constexpr (Stage != NetPass::Stage::WarmStart)
            store(impulse.plus(change), batch.impulse, lane);
        apply(batch.a, a, change.times(all(-1)));
        apply(batch.b, b, change);
    }
};

void solveNet(std::span<PinBatch> batches, const NetPass& shared) {
    using Stage = NetPass::Stage;
    const NetPass pass = shared; // A copy cannot alias what the stage stores.
    for (PinBatch& batch : batches) {
        for (unsigned lane = 0; lane < lanes; lane += width) {
            const Pins pins{batch, pass, lane};
            if (pass.stage == Stage::Measure || pass.stage == Stage::Relax)
                pins.measure();
            if (pass.stage == Stage::WarmStart)
                pins.solve<Stage::WarmStart>();
            else if (pass.stage == Stage::Solve)
                pins.solve<Stage::Solve>();
            else if (pass.stage == Stage::Relax)
                pins.solve<Stage::Relax>();
        }
    }
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
