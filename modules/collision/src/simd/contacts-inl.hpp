/// The resting solver's passes. kernels.cpp includes this once for each instruction set, after twists-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// One value for each of a contact's two points.
using PerPoint = std::array<Vector, 2>;

HWY_INLINE Vector inverseOrZero(Vector value) {
    return hn::IfThenElseZero(hn::Gt(value, all(0)), all(1) / larger(value, all(1e-30F)));
}

/// Gives each lane's Twist, from its offset in bytes.
template <typename Item>
HWY_INLINE auto atOffsets(Item* twists, const std::uint32_t* offsets) {
    using Byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
    return [=](std::size_t lane) { return reinterpret_cast<Item*>(reinterpret_cast<Byte*>(twists) + offsets[lane]); };
}

/// One vector's worth of a batch, with the motions of its bodies. `Extended` says whether it has BatchExtras.
template <bool Extended>
struct Contacts {
    HWY_INLINE Contacts(ContactBatch& contacts, unsigned first, const SolverPass& shared, const Twist* twists)
        : batch(contacts), extras(Extended ? &shared.extras[contacts.extras] : nullptr), pass(shared), lane(first),
          a(gather(atOffsets(twists, &contacts.a[first]))), b(gather(atOffsets(twists, &contacts.b[first]))),
          normalX(load(contacts.normalX, first)), normalY(load(contacts.normalY, first)) {}

    [[nodiscard]] HWY_INLINE Vector at(const Row& row) const { return load(row, lane); }

    /// How fast, or how far, the bodies part at each point.
    [[nodiscard]] HWY_INLINE PerPoint parting() const {
        const Vector linear = (b.x - a.x) * normalX + (b.y - a.y) * normalY;
        const auto& [first, second] = batch.points;
        return {linear + (b.angle * at(first.armB) - a.angle * at(first.armA)),
                linear + (b.angle * at(second.armB) - a.angle * at(second.armA))};
    }

    /// The same with what posing adds in `seconds`. For velocities, that is 1.
    [[nodiscard]] HWY_INLINE PerPoint partingWithPoses(float seconds) const {
        PerPoint result = parting();
        if constexpr (Extended) {
            if (pass.posed)
                result = {result[0] + at(extras->posedSpeeds[0]) * all(seconds),
                          result[1] + at(extras->posedSpeeds[1]) * all(seconds)};
        }
        return result;
    }

    /// The second body gets the impulse (x, y) and `torqueB`, and the first the opposite impulse and `-torqueA`.
    HWY_INLINE void apply(Vector x, Vector y, Vector torqueA, Vector torqueB) {
        const auto moved = [&](Vector impulse, const Row& inverseMass, [[maybe_unused]] auto free,
                               [[maybe_unused]] std::size_t axis) HWY_ATTR {
            if constexpr (Extended)
                return impulse * at(inverseMass) * at((extras->*free)[axis]);
            else
                return impulse * at(inverseMass);
        };
        a = {a.x - moved(x, batch.inverseMassA, &BatchExtras::freeA, 0),
             a.y - moved(y, batch.inverseMassA, &BatchExtras::freeA, 1), a.angle - torqueA * at(batch.inverseInertiaA)};
        b = {b.x + moved(x, batch.inverseMassB, &BatchExtras::freeB, 0),
             b.y + moved(y, batch.inverseMassB, &BatchExtras::freeB, 1), b.angle + torqueB * at(batch.inverseInertiaB)};
    }

    HWY_INLINE void applyNormal(Vector onFirst, Vector onSecond) {
        const auto& [first, second] = batch.points;
        const Vector sum = onFirst + onSecond;
        apply(sum * normalX, sum * normalY, onFirst * at(first.armA) + onSecond * at(second.armA),
              onFirst * at(first.armB) + onSecond * at(second.armB));
    }

    HWY_INLINE void applySlide(Vector impulse) {
        apply(hn::Neg(impulse * normalY), impulse * normalX, impulse * at(batch.slideArmA),
              impulse * at(batch.slideArmB));
    }

    HWY_INLINE void applyRolling(Vector impulse) {
        a.angle -= impulse * at(batch.inverseInertiaA);
        b.angle += impulse * at(batch.inverseInertiaB);
    }

    /// How much a unit impulse along (x, y) adds to the speed at which the pivots part.
    [[nodiscard]] HWY_INLINE Vector linearResponse(Vector x, Vector y) const {
        const auto ofBody = [&](const Row& inverseMass, [[maybe_unused]] auto free) HWY_ATTR {
            if constexpr (Extended) {
                const Vector freeX = at((extras->*free)[0]);
                const Vector freeY = at((extras->*free)[1]);
                return at(inverseMass) * hn::IfThenElse(hn::Eq(freeX, freeY), freeX, freeX * x * x + freeY * y * y);
            } else {
                return at(inverseMass);
            }
        };
        return ofBody(batch.inverseMassA, &BatchExtras::freeA) + ofBody(batch.inverseMassB, &BatchExtras::freeB);
    }

    [[nodiscard]] HWY_INLINE Vector compliance() const {
        if constexpr (Extended)
            return at(extras->compliance);
        else
            return all(1);
    }

    /// Likewise of its spring, which is also stiffer against a wall.
    [[nodiscard]] HWY_INLINE Vector springCompliance() const {
        return hn::IfThenElse(hn::Gt(at(batch.inverseMassB), all(0)), compliance(),
                              smaller(compliance(), all(pass.wallCompliance)));
    }

    /// The share of each correction that this pass makes.
    [[nodiscard]] HWY_INLINE Vector weight() const {
        if constexpr (Extended) {
            if (pass.sweep > 0)
                return smaller(larger((at(extras->effort) - all(pass.sweep - 1)) * all(pass.turns) - all(pass.turn),
                                      all(0)),
                               all(1)) *
                       all(pass.overRelaxation);
        }
        return all(1);
    }

    /// The impulse that would have to act at a point alone to squeeze it as both points' impulses do.
    [[nodiscard]] HWY_INLINE Vector squeeze(std::size_t i) const {
        return at(batch.points[i].impulse) + at(batch.points[i].coupling) * at(batch.points[1 - i].impulse);
    }

    /// The overlap at a point that the contact's load justifies, times the point's mass.
    [[nodiscard]] HWY_INLINE Vector justified(std::size_t i) const {
        const auto& point = batch.points[i];
        const Vector impulse = at(point.impulse) + hn::Abs(at(point.coupling)) * at(batch.points[1 - i].impulse);
        return smaller(all(pass.give) * springCompliance() * impulse, all(pass.mostSquash) * at(point.mass));
    }

    /// Solves both points as one block in which neither pulls. A guess from the unconstrained solution and one sweep
    /// give the exact answer.
    HWY_INLINE void press() {
        auto& [first, second] = batch.points;
        const PerPoint before{at(first.impulse), at(second.impulse)};
        const Vector firstCoupling = at(first.coupling);
        const Vector secondCoupling = at(second.coupling);
        // The thousandth keeps two points that act as one from dividing by zero.
        const Vector gain = all(1) / (all(1.001F) - firstCoupling * secondCoupling);
        const Vector guess = larger((wanted[1] - secondCoupling * wanted[0]) * gain, hn::Neg(before[1]));
        const Vector onFirst = larger(wanted[0] - firstCoupling * guess, hn::Neg(before[0]));
        const Vector onSecond = larger(wanted[1] - secondCoupling * onFirst, hn::Neg(before[1]));
        const PerPoint after{before[0] + onFirst, before[1] + onSecond};
        store(after[0], first.impulse, lane);
        store(after[1], second.impulse, lane);
        applyNormal(after[0] - before[0], after[1] - before[1]);
        pressure = after[0] + after[1];
    }

    /// Changes an impulse that must stay within `limit` either way, and returns by how much.
    HWY_INLINE Vector changeWithin(Row& impulse, Vector change, Vector limit) const {
        const Vector before = at(impulse);
        if constexpr (Extended)
            change *= weight();
        Vector after = smaller(larger(before + change, hn::Neg(limit)), limit);
        if constexpr (Extended)
            after = hn::IfThenElse(hn::Gt(weight(), all(0)), after, before);
        store(after, impulse, lane);
        return after - before;
    }

    HWY_INLINE void solveFriction() {
        Vector slip = ((b.y - a.y) * normalX - (b.x - a.x) * normalY) +
                      (b.angle * at(batch.slideArmB) - a.angle * at(batch.slideArmA));
        if constexpr (Extended)
            slip -= at(extras->beltSpeed);
        applySlide(
            changeWithin(batch.slideImpulse, hn::Neg(at(batch.slideMass) * slip), at(batch.friction) * pressure));
        if constexpr (Extended) {
            const Vector mass = inverseOrZero(at(batch.inverseInertiaA) + at(batch.inverseInertiaB));
            applyRolling(
                changeWithin(extras->rollingImpulse, mass * (a.angle - b.angle), at(extras->rollingLever) * pressure));
        }
    }

    HWY_INLINE void save() const {
        scatter(a, atOffsets(pass.velocities, &batch.a[lane]));
        scatter(b, atOffsets(pass.velocities, &batch.b[lane]));
    }

    ContactBatch& batch;
    BatchExtras* extras;
    const SolverPass& pass;
    unsigned lane;
    Twists a;
    Twists b;
    Vector normalX;
    Vector normalY;
    PerPoint wanted{}; ///< The change of impulse that each point would need on its own.
    Vector pressure{}; ///< The sum of their impulses.
};

/// Runs a stage on some vectors' worth of one colour. Each of its three parts is a long chain of work, so the vectors
/// take turns, and the processor has one to work on while the other waits.
template <typename Stage, typename... Each>
HWY_INLINE void runSideBySide(Each... contacts) {
    (Stage::prepare(contacts), ...);
    (Stage::press(contacts), ...);
    (Stage::rub(contacts), ...);
    (contacts.save(), ...);
}

/// fetch(), with no loop.
template <std::size_t... Lines>
HWY_INLINE void fetchBatch(const ContactBatch& batch, std::index_sequence<Lines...>) {
    (fetch(reinterpret_cast<const char*>(&batch)[64 * Lines]), ...);
}

template <typename Stage>
void forEachVector(std::span<ContactBatch> batches, const SolverPass& shared) {
    constexpr std::size_t fewBatches = 24; // Of one colour. So many are still in the cache from the last pass.
    const SolverPass pass = shared;        // A copy cannot alias what the stage stores.
    const auto fetchAfter = [&](ContactBatch& batch, std::size_t ahead) HWY_ATTR {
        if (batches.size() > fewBatches)
            fetchBatch(*std::min(&batch + ahead, &batches.back()),
                       std::make_index_sequence<sizeof(ContactBatch) / 64>{});
    };
    for (std::size_t place = 0; place < batches.size(); ++place) {
        ContactBatch& batch = batches[place];
        // Where one vector takes a whole batch, the next batch runs beside it.
        if (width == lanes && place + 1 < batches.size() && batch.extras == none && batches[place + 1].extras == none) {
            fetchAfter(batch, 2);
            fetchAfter(batch, 3);
            ContactBatch& next = batches[++place];
            runSideBySide<Stage>(Contacts<false>{batch, 0, pass, pass.velocities},
                                 Contacts<false>{next, 0, pass, pass.velocities});
            continue;
        }
        fetchAfter(batch, 1);
        if (batch.extras != none) {
            for (unsigned i = 0; i < batch.count; i += width)
                runSideBySide<Stage>(Contacts<true>{batch, i, pass, pass.velocities});
        } else if (2 * width == lanes && batch.count > width) {
            runSideBySide<Stage>(Contacts<false>{batch, 0, pass, pass.velocities},
                                 Contacts<false>{batch, width, pass, pass.velocities});
        } else {
            // Where the lanes are constants, so are the addresses of the rows.
            for (unsigned i = 0; i < (2 * width >= lanes ? 1 : batch.count); i += width)
                runSideBySide<Stage>(Contacts<false>{batch, i, pass, pass.velocities});
        }
    }
}

struct WarmStart {
    template <bool Extended>
    static HWY_INLINE void prepare(Contacts<Extended>& c) {
        ContactBatch& batch = c.batch;
        auto& [first, second] = batch.points;
        const auto angular = [&](const Row& armA, const Row& otherA, const Row& armB, const Row& otherB) HWY_ATTR {
            return c.at(batch.inverseInertiaA) * c.at(armA) * c.at(otherA) +
                   c.at(batch.inverseInertiaB) * c.at(armB) * c.at(otherB);
        };
        const Vector linear = c.linearResponse(c.normalX, c.normalY);
        const Vector exists = c.at(second.mass);
        const Vector mutual = (linear + angular(first.armA, second.armA, first.armB, second.armB)) * exists;
        for (auto& point : batch.points) {
            const Vector mass = inverseOrZero(linear + angular(point.armA, point.armA, point.armB, point.armB));
            store(&point == &first ? mass : mass * exists, point.mass, c.lane);
            store(mass * mutual, point.coupling, c.lane);
            store(c.at(point.startGap), point.gap, c.lane);
        }
        store(inverseOrZero(c.linearResponse(c.normalY, c.normalX) +
                            angular(batch.slideArmA, batch.slideArmA, batch.slideArmB, batch.slideArmB)),
              batch.slideMass, c.lane);
        store(all(0), batch.total, c.lane);
    }
    template <bool Extended>
    static HWY_INLINE void press(Contacts<Extended>& c) {
        c.applyNormal(c.at(c.batch.points[0].impulse), c.at(c.batch.points[1].impulse));
    }
    template <bool Extended>
    static HWY_INLINE void rub(Contacts<Extended>& c) {
        c.applySlide(c.at(c.batch.slideImpulse));
        if constexpr (Extended)
            c.applyRolling(c.at(c.extras->rollingImpulse));
    }
};

struct SolveSoft {
    template <bool Extended>
    static HWY_INLINE void prepare(Contacts<Extended>& c) {
        const Vector softness = all(c.pass.softness) * c.springCompliance();
        const Vector massScale = all(1) / (all(1) + softness);
        PerPoint& wanted = c.wanted = c.partingWithPoses(1);
        for (std::size_t i = 0; i < 2; ++i) {
            const Vector mass = c.at(c.batch.points[i].mass);
            const Vector room = mass * c.at(c.batch.points[i].gap);
            const Vector momentum = mass * wanted[i];
            const Vector spring = all(c.pass.biasRate) * smaller(hn::Neg(room), c.justified(i));
            const Vector soft = massScale * (spring - momentum - softness * c.squeeze(i));
            const Vector speculative = hn::Neg(momentum + room * all(c.pass.inverseSubstep));
            wanted[i] = hn::IfThenElse(hn::Gt(room, all(0)), speculative, soft) * c.weight();
        }
    }
    template <bool Extended>
    static HWY_INLINE void press(Contacts<Extended>& c) {
        c.press();
    }
    template <bool Extended>
    static HWY_INLINE void rub(Contacts<Extended>& c) {
        c.solveFriction();
    }
};

struct Relax {
    template <bool Extended>
    static HWY_INLINE void prepare(Contacts<Extended>& c) {
        // It makes the compiler read the bodies' places again, which is quicker than keeping all of them.
        std::atomic_signal_fence(std::memory_order_seq_cst);
        const PerPoint moved =
            Contacts<Extended>{c.batch, c.lane, c.pass, c.pass.displacements}.partingWithPoses(c.pass.elapsed);
        PerPoint& wanted = c.wanted = c.partingWithPoses(1);
        for (std::size_t i = 0; i < 2; ++i) {
            auto& point = c.batch.points[i];
            const Vector gap = c.at(point.startGap) + moved[i];
            store(gap, point.gap, c.lane);
            const Vector allowed = larger(gap, all(0)) * all(c.pass.inverseSubstep);
            wanted[i] = hn::Neg(c.at(point.mass) * (wanted[i] + allowed)) * c.weight();
        }
    }
    template <bool Extended>
    static HWY_INLINE void press(Contacts<Extended>& c) {
        c.press();
        if (c.pass.sweep == 0)
            store(c.at(c.batch.total) + c.pressure, c.batch.total, c.lane);
    }
    template <bool Extended>
    static HWY_INLINE void rub(Contacts<Extended>& c) {
        c.solveFriction();
    }
};

struct PushApart {
    template <bool Extended>
    static HWY_INLINE void prepare(Contacts<Extended>& c) {
        const Vector softness = all(c.pass.pushSoftness) * c.compliance() * c.compliance();
        const Vector scale = c.weight() / (all(1) + softness);
        PerPoint& wanted = c.wanted = c.parting();
        for (std::size_t i = 0; i < 2; ++i) {
            const auto& point = c.batch.points[i];
            wanted[i] = (c.at(point.gap) - c.at(point.mass) * wanted[i] - softness * c.squeeze(i)) * scale;
        }
    }
    template <bool Extended>
    static HWY_INLINE void press(Contacts<Extended>& c) {
        c.press();
    }
    template <bool Extended>
    static HWY_INLINE void rub(Contacts<Extended>&) {}
};

/// Afterwards `gap` is the least that each point must part, times its mass, and `impulse` is what has been pushed.
template <bool Extended>
HWY_INLINE bool preparePush(const Contacts<Extended>& c) {
    bool needed = false;
    const PerPoint justified{c.justified(0), c.justified(1)};
    for (std::size_t i = 0; i < 2; ++i) {
        auto& point = c.batch.points[i];
        const Vector mass = c.at(point.mass);
        const Vector room = mass * c.at(point.gap);
        const Vector excess = hn::Neg(room + mass * all(c.pass.slop) + justified[i]);
        const auto deep = hn::Gt(excess, mass * all(c.pass.slop));
        const Vector urged = hn::Sqrt(mass) * hn::Sqrt(larger(excess, all(0)) * all(c.pass.perUrgentDepth));
        const Vector wanted = smaller(excess * all(0.5F), larger(mass, urged) * all(c.pass.mostPush));
        store(hn::IfThenElse(deep, wanted, hn::Neg(larger(room, all(0)))), point.gap, c.lane);
        store(all(0), point.impulse, c.lane);
        needed = needed || !hn::AllFalse(floats, deep);
    }
    return needed;
}

bool preparePushes(std::span<ContactBatch> batches, const SolverPass& pass) {
    bool needed = false;
    for (ContactBatch& batch : batches) {
        for (unsigned i = 0; i < batch.count; i += width) {
            needed |= batch.extras == none ? preparePush(Contacts<false>{batch, i, pass, pass.velocities})
                                           : preparePush(Contacts<true>{batch, i, pass, pass.velocities});
        }
    }
    return needed;
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
