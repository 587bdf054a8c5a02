/// The resting solver's passes. kernels.cpp includes this once for each instruction set, after search-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

// Processors disagree on the sign of min(0, -0), but not on a comparison.

HWY_INLINE Vector larger(Vector a, Vector b) {
    return hn::IfThenElse(hn::Gt(a, b), a, b);
}

HWY_INLINE Vector smaller(Vector a, Vector b) {
    return hn::IfThenElse(hn::Lt(a, b), a, b);
}

HWY_INLINE void store(Vector value, Row& row, unsigned lane) {
    hn::Store(value, floats, &row[lane]);
}

struct Twists {
    Vector x;
    Vector y;
    Vector angle;
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Twists gather(const Twist* twists, const std::uint32_t* ids) {
    return {all(twists[*ids].x), all(twists[*ids].y), all(twists[*ids].angle)};
}

HWY_INLINE void scatter(const Twists& values, Twist* twists, const std::uint32_t* ids) {
    twists[*ids] = {hn::GetLane(values.x), hn::GetLane(values.y), hn::GetLane(values.angle)};
}

#else

// Whole Twists are loaded and then transposed, which is several times faster than gather instructions.

/// Every fourth Twist from `ids` on, side by side.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> loadSpaced(Tag tag, const Twist* twists, const std::uint32_t* ids) {
    if constexpr (hn::MaxLanes(Tag{}) == 4) {
        return hn::Load(tag, &twists[*ids].x);
    } else {
        constexpr hn::Half<Tag> half;
        return hn::Combine(tag, loadSpaced(half, twists, ids + hn::MaxLanes(half)), loadSpaced(half, twists, ids));
    }
}

template <typename Tag>
HWY_INLINE void storeSpaced(Tag tag, hn::Vec<Tag> values, Twist* twists, const std::uint32_t* ids) {
    if constexpr (hn::MaxLanes(Tag{}) == 4) {
        hn::Store(values, tag, &twists[*ids].x);
    } else {
        constexpr hn::Half<Tag> half;
        storeSpaced(half, hn::LowerHalf(half, values), twists, ids);
        storeSpaced(half, hn::UpperHalf(half, values), twists, ids + hn::MaxLanes(half));
    }
}

HWY_INLINE Twists gather(const Twist* twists, const std::uint32_t* ids) {
    const Vector t0 = loadSpaced(floats, twists, ids);
    const Vector t1 = loadSpaced(floats, twists, ids + 1);
    const Vector t2 = loadSpaced(floats, twists, ids + 2);
    const Vector t3 = loadSpaced(floats, twists, ids + 3);
    const Vector evenLinear = hn::InterleaveLower(floats, t0, t2);
    const Vector oddLinear = hn::InterleaveLower(floats, t1, t3);
    return {hn::InterleaveLower(floats, evenLinear, oddLinear), hn::InterleaveUpper(floats, evenLinear, oddLinear),
            hn::InterleaveLower(floats, hn::InterleaveUpper(floats, t0, t2), hn::InterleaveUpper(floats, t1, t3))};
}

HWY_INLINE void scatter(const Twists& values, Twist* twists, const std::uint32_t* ids) {
    const Vector lowX = hn::InterleaveLower(floats, values.x, values.angle);
    const Vector lowY = hn::InterleaveLower(floats, values.y, all(0));
    const Vector highX = hn::InterleaveUpper(floats, values.x, values.angle);
    const Vector highY = hn::InterleaveUpper(floats, values.y, all(0));
    storeSpaced(floats, hn::InterleaveLower(floats, lowX, lowY), twists, ids);
    storeSpaced(floats, hn::InterleaveUpper(floats, lowX, lowY), twists, ids + 1);
    storeSpaced(floats, hn::InterleaveLower(floats, highX, highY), twists, ids + 2);
    storeSpaced(floats, hn::InterleaveUpper(floats, highX, highY), twists, ids + 3);
}

#endif

std::size_t keepMeetingDiscs(std::span<IdPair> pairs, const Flight* flights) {
    const auto* twists = reinterpret_cast<const Twist*>(flights);
    std::size_t kept = 0;
    for (std::size_t first = 0; first < pairs.size(); first += width) {
        const std::size_t count = std::min<std::size_t>(width, pairs.size() - first);
        std::array<std::uint32_t, width> a{};
        std::array<std::uint32_t, width> b{};
        for (std::size_t i = 0; i < count; ++i) {
            a[i] = 2 * pairs[first + i].a;
            b[i] = 2 * pairs[first + i].b;
        }
        const Twists discA = gather(twists, a.data());
        const Twists discB = gather(twists, b.data());
        const Twists moveA = gather(twists + 1, a.data());
        const Twists moveB = gather(twists + 1, b.data());
        const Vector x = discB.x - discA.x;
        const Vector y = discB.y - discA.y;
        const Vector moveX = moveA.x - moveB.x;
        const Vector moveY = moveA.y - moveB.y;
        const Vector along = (x * moveX + y * moveY) / (moveX * moveX + moveY * moveY + all(1e-20F));
        const Vector nearest = smaller(larger(along, all(0)), all(1));
        const Vector gapX = x - moveX * nearest;
        const Vector gapY = y - moveY * nearest;
        const Vector reach = discA.angle + discB.angle;
        const std::uint32_t meeting = bitsOf(hn::Le(gapX * gapX + gapY * gapY, reach * reach));
        for (std::size_t i = 0; i < count; ++i) {
            pairs[kept] = pairs[first + i];
            kept += meeting >> i & 1U;
        }
    }
    return kept;
}

/// The motions of both bodies in one vector's worth of a batch.
struct Bodies {
    HWY_INLINE Bodies(const ContactBatch& contacts, unsigned first, const Twist* twists)
        : batch(contacts), lane(first), a(gather(twists, &contacts.a[first])), b(gather(twists, &contacts.b[first])),
          normalX(load(contacts.normalX, first)), normalY(load(contacts.normalY, first)) {}

    /// How fast, or how far, the bodies part along a direction.
    [[nodiscard]] HWY_INLINE Vector parting(Vector x, Vector y, const Row& armA, const Row& armB) const {
        return ((b.x - a.x) * x + (b.y - a.y) * y) + (b.angle * load(armB, lane) - a.angle * load(armA, lane));
    }
    [[nodiscard]] HWY_INLINE Vector parting(const ContactBatch::Points& point) const {
        return parting(normalX, normalY, point.armA, point.armB);
    }

    HWY_INLINE void apply(Vector impulse, Vector x, Vector y, const Row& armA, const Row& armB) {
        const Vector onA = impulse * load(batch.inverseMassA, lane);
        const Vector onB = impulse * load(batch.inverseMassB, lane);
        a = {a.x - onA * x, a.y - onA * y, a.angle - impulse * (load(armA, lane) * load(batch.inverseInertiaA, lane))};
        b = {b.x + onB * x, b.y + onB * y, b.angle + impulse * (load(armB, lane) * load(batch.inverseInertiaB, lane))};
    }

    /// Changes a point's impulse, which never pulls.
    HWY_INLINE Vector press(ContactBatch::Points& point, Vector change) {
        const Vector before = load(point.impulse, lane);
        const Vector after = larger(before + change, all(0));
        store(after, point.impulse, lane);
        apply(after - before, normalX, normalY, point.armA, point.armB);
        return after;
    }

    HWY_INLINE void rub(Row& impulse, Vector pressure) {
        const Vector limit = load(batch.friction, lane) * pressure;
        const Vector slip = parting(hn::Neg(normalY), normalX, batch.slideArmA, batch.slideArmB);
        const Vector before = load(impulse, lane);
        const Vector after = smaller(larger(before - load(batch.slideMass, lane) * slip, hn::Neg(limit)), limit);
        store(after, impulse, lane);
        apply(after - before, hn::Neg(normalY), normalX, batch.slideArmA, batch.slideArmB);
    }

    HWY_INLINE void save(Twist* twists) const {
        scatter(a, twists, &batch.a[lane]);
        scatter(b, twists, &batch.b[lane]);
    }

    const ContactBatch& batch;
    unsigned lane;
    Twists a;
    Twists b;
    Vector normalX;
    Vector normalY;
};

void integrate(std::span<Twist> values, const Twist* rates, float seconds) {
    auto* value = reinterpret_cast<float*>(values.data());
    const auto* rate = reinterpret_cast<const float*>(rates);
    const std::size_t count = 4 * values.size();
    std::size_t i = 0;
    for (; i + width <= count; i += width)
        hn::StoreU(hn::LoadU(floats, value + i) + hn::LoadU(floats, rate + i) * all(seconds), floats, value + i);
    for (std::size_t left = count % width; left > 0; --left, ++i)
        value[i] += rate[i] * seconds;
}

HWY_INLINE Vector massAlong(const ContactBatch& batch, unsigned i, const Row& armA, const Row& armB) {
    const Vector response = load(batch.inverseMassA, i) + load(batch.inverseMassB, i) +
                            load(batch.inverseInertiaA, i) * load(armA, i) * load(armA, i) +
                            load(batch.inverseInertiaB, i) * load(armB, i) * load(armB, i);
    return hn::IfThenElseZero(hn::Gt(response, all(0)), all(1) / larger(response, all(1e-30F)));
}

void prepare(std::span<ContactBatch> batches, const SolverState&) {
    for (ContactBatch& batch : batches) {
        for (unsigned i = 0; i < lanes; i += width) {
            auto& [first, second] = batch.points;
            store(massAlong(batch, i, batch.slideArmA, batch.slideArmB), batch.slideMass, i);
            store(massAlong(batch, i, first.armA, first.armB), first.mass, i);
            store(massAlong(batch, i, second.armA, second.armB) * load(second.mass, i), second.mass, i);
            store(load(first.startGap, i), first.gap, i);
            store(load(second.startGap, i), second.gap, i);
            store(all(0), batch.total, i);
        }
    }
}

void warmStart(std::span<ContactBatch> batches, const SolverState& state) {
    for (const ContactBatch& batch : batches) {
        for (unsigned i = 0; i < lanes; i += width) {
            Bodies bodies{batch, i, state.velocities};
            for (const auto& point : batch.points)
                bodies.apply(load(point.impulse, i), bodies.normalX, bodies.normalY, point.armA, point.armB);
            bodies.apply(load(batch.slideImpulse, i), hn::Neg(bodies.normalY), bodies.normalX, batch.slideArmA,
                         batch.slideArmB);
            bodies.save(state.velocities);
        }
    }
}

void solveSoft(std::span<ContactBatch> batches, const SolverState& state) {
    for (ContactBatch& batch : batches) {
        for (unsigned i = 0; i < lanes; i += width) {
            Bodies bodies{batch, i, state.velocities};
            Vector pressure = all(0);
            for (auto& point : batch.points) {
                const Vector mass = load(point.mass, i);
                const Vector gap = load(point.gap, i);
                const Vector impulse = load(point.impulse, i);
                const Vector momentum = mass * bodies.parting(point);
                const Vector spring = all(state.biasRate) * smaller(hn::Neg(mass * gap), all(state.give) * impulse);
                const Vector soft = all(state.massScale) * (spring - momentum) - all(state.impulseScale) * impulse;
                const Vector early = hn::Neg(momentum + mass * gap * all(state.inverseSubstep));
                pressure += bodies.press(point, hn::IfThenElse(hn::Gt(gap, all(0)), early, soft));
            }
            bodies.rub(batch.slideImpulse, pressure);
            bodies.save(state.velocities);
        }
    }
}

void relax(std::span<ContactBatch> batches, const SolverState& state) {
    for (ContactBatch& batch : batches) {
        for (unsigned i = 0; i < lanes; i += width) {
            const Bodies moved{batch, i, state.displacements};
            for (auto& point : batch.points)
                store(load(point.startGap, i) + moved.parting(point), point.gap, i);
            Bodies bodies{batch, i, state.velocities};
            Vector pressure = all(0);
            for (auto& point : batch.points) {
                const Vector allowed = larger(load(point.gap, i), all(0)) * all(state.inverseSubstep);
                const Vector impulse =
                    bodies.press(point, hn::Neg(load(point.mass, i) * (bodies.parting(point) + allowed)));
                pressure += impulse;
            }
            store(load(batch.total, i) + pressure, batch.total, i);
            bodies.rub(batch.slideImpulse, pressure);
            bodies.save(state.velocities);
        }
    }
}

/// A light body between two heavy ones passes a push on very slowly, so pushes use the square roots of the masses.
HWY_INLINE void evenOut(Row& inverseMass, Row& inverseInertia, unsigned i) {
    const Vector root = hn::Sqrt(load(inverseMass, i));
    store(load(inverseInertia, i) / larger(root, all(1e-15F)), inverseInertia, i);
    store(root, inverseMass, i);
}

/// Afterwards `gap` is the least that each point must part, times its mass, and `impulse` is what has been pushed.
bool preparePush(std::span<ContactBatch> batches, const SolverState& state) {
    bool needed = false;
    for (ContactBatch& batch : batches) {
        for (unsigned i = 0; i < lanes; i += width) {
            evenOut(batch.inverseMassA, batch.inverseInertiaA, i);
            evenOut(batch.inverseMassB, batch.inverseInertiaB, i);
            for (auto& point : batch.points) {
                const auto exists = hn::Gt(load(point.mass, i), all(0));
                const Vector gap = load(point.gap, i);
                const Vector justified =
                    all(state.give) * load(point.impulse, i) / larger(load(point.mass, i), all(1e-30F));
                const Vector excess = hn::Neg(gap + all(state.slop)) - justified;
                const auto deep = hn::And(exists, hn::Gt(excess, all(state.slop)));
                const Vector wanted = smaller(excess * all(0.5F), all(state.mostPush));
                const Vector mass = hn::IfThenElseZero(exists, massAlong(batch, i, point.armA, point.armB));
                store(mass, point.mass, i);
                store(mass * hn::IfThenElse(deep, wanted, hn::Neg(larger(gap, all(0)))), point.gap, i);
                store(all(0), point.impulse, i);
                needed = needed || !hn::AllFalse(floats, deep);
            }
        }
    }
    return needed;
}

void push(std::span<ContactBatch> batches, const SolverState& state) {
    for (ContactBatch& batch : batches) {
        for (unsigned i = 0; i < lanes; i += width) {
            Bodies bodies{batch, i, state.velocities};
            for (auto& point : batch.points)
                bodies.press(point, load(point.gap, i) - load(point.mass, i) * bodies.parting(point));
            bodies.save(state.velocities);
        }
    }
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
