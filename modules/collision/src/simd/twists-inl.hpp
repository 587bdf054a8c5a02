/// Loops over arrays of Twists. kernels.cpp includes this once for each instruction set, after search-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

// Processors disagree on the sign of min(0, -0), but not on a comparison. The instructions of x86 are that comparison.
constexpr bool minIsComparison = HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;

HWY_INLINE Vector larger(Vector a, Vector b) {
    return minIsComparison ? hn::Max(a, b) : hn::IfThenElse(hn::Gt(a, b), a, b);
}

HWY_INLINE Vector smaller(Vector a, Vector b) {
    return minIsComparison ? hn::Min(a, b) : hn::IfThenElse(hn::Lt(a, b), a, b);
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

template <typename PlaceOf>
HWY_INLINE Twists gather(const PlaceOf& placeOf) {
    return {all(placeOf(0)->x), all(placeOf(0)->y), all(placeOf(0)->angle)};
}

template <typename PlaceOf>
HWY_INLINE void scatter(const Twists& values, const PlaceOf& placeOf) {
    *placeOf(0) = {hn::GetLane(values.x), hn::GetLane(values.y), hn::GetLane(values.angle)};
}

#else

// Whole Twists are loaded and then transposed, which is several times faster than gather instructions.

/// The four floats at `placeOf(lane)` and those of every fourth lane after it, side by side.
template <typename Tag, typename PlaceOf>
HWY_INLINE hn::Vec<Tag> loadSpaced(Tag tag, const PlaceOf& placeOf, std::size_t lane) {
    if constexpr (hn::MaxLanes(Tag{}) == 4) {
        return hn::LoadU(tag, reinterpret_cast<const float*>(placeOf(lane)));
    } else {
        constexpr hn::Half<Tag> half;
        return hn::Combine(tag, loadSpaced(half, placeOf, lane + hn::MaxLanes(half)), loadSpaced(half, placeOf, lane));
    }
}

template <typename Tag, typename PlaceOf>
HWY_INLINE void storeSpaced(Tag tag, hn::Vec<Tag> values, const PlaceOf& placeOf, std::size_t lane) {
    if constexpr (hn::MaxLanes(Tag{}) == 4) {
        hn::StoreU(values, tag, reinterpret_cast<float*>(placeOf(lane)));
    } else {
        constexpr hn::Half<Tag> half;
        storeSpaced(half, hn::LowerHalf(half, values), placeOf, lane);
        storeSpaced(half, hn::UpperHalf(half, values), placeOf, lane + hn::MaxLanes(half));
    }
}

/// `placeOf(lane)` points to the Twist of each lane.
template <typename PlaceOf>
HWY_INLINE Twists gather(const PlaceOf& placeOf) {
    const Vector t0 = loadSpaced(floats, placeOf, 0);
    const Vector t1 = loadSpaced(floats, placeOf, 1);
    const Vector t2 = loadSpaced(floats, placeOf, 2);
    const Vector t3 = loadSpaced(floats, placeOf, 3);
    const Vector evenLinear = hn::InterleaveLower(floats, t0, t2);
    const Vector oddLinear = hn::InterleaveLower(floats, t1, t3);
    return {hn::InterleaveLower(floats, evenLinear, oddLinear), hn::InterleaveUpper(floats, evenLinear, oddLinear),
            hn::InterleaveLower(floats, hn::InterleaveUpper(floats, t0, t2), hn::InterleaveUpper(floats, t1, t3))};
}

template <typename PlaceOf>
HWY_INLINE void scatter(const Twists& values, const PlaceOf& placeOf) {
    const Vector lowX = hn::InterleaveLower(floats, values.x, values.angle);
    const Vector lowY = hn::InterleaveLower(floats, values.y, all(0));
    const Vector highX = hn::InterleaveUpper(floats, values.x, values.angle);
    const Vector highY = hn::InterleaveUpper(floats, values.y, all(0));
    storeSpaced(floats, hn::InterleaveLower(floats, lowX, lowY), placeOf, 0);
    storeSpaced(floats, hn::InterleaveUpper(floats, lowX, lowY), placeOf, 1);
    storeSpaced(floats, hn::InterleaveLower(floats, highX, highY), placeOf, 2);
    storeSpaced(floats, hn::InterleaveUpper(floats, highX, highY), placeOf, 3);
}

#endif

HWY_INLINE Twists gather(const Twist* twists, const std::uint32_t* ids) {
    return gather([=](std::size_t lane) { return &twists[ids[lane]]; });
}

HWY_INLINE void scatter(const Twists& values, Twist* twists, const std::uint32_t* ids) {
    scatter(values, [=](std::size_t lane) { return &twists[ids[lane]]; });
}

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

void extrapolate(std::span<Twist> values, Twist* earlier) {
    auto* value = reinterpret_cast<float*>(values.data());
    auto* old = reinterpret_cast<float*>(earlier);
    const std::size_t count = 4 * values.size();
    std::size_t i = 0;
    for (; i + width <= count; i += width) {
        const Vector now = hn::LoadU(floats, value + i);
        hn::StoreU(now + (now - hn::LoadU(floats, old + i)), floats, value + i);
        hn::StoreU(now, floats, old + i);
    }
    for (std::size_t left = count % width; left > 0; --left, ++i) {
        const float now = value[i];
        value[i] = now + (now - old[i]);
        old[i] = now;
    }
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
