/// Points and poses in vectors. kernels.cpp includes this once for each instruction set, after twists-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE float leastOf(Vector values) {
    return hn::GetLane(hn::MinOfLanes(floats, values));
}

HWY_INLINE float mostOf(Vector values) {
    return hn::GetLane(hn::MaxOfLanes(floats, values));
}

/// A Vec2 in each lane.
struct Vectors {
    Vector x;
    Vector y;
};

HWY_INLINE Vectors loadVectors(const std::array<Row, 2>& rows, unsigned lane) {
    return {load(rows[0], lane), load(rows[1], lane)};
}

HWY_INLINE Vectors plus(const Vectors& a, const Vectors& b) {
    return {a.x + b.x, a.y + b.y};
}

HWY_INLINE Vectors minus(const Vectors& a, const Vectors& b) {
    return {a.x - b.x, a.y - b.y};
}

HWY_INLINE Vectors times(const Vectors& v, Vector factor) {
    return {v.x * factor, v.y * factor};
}

HWY_INLINE Vector dotOf(const Vectors& a, const Vectors& b) {
    return a.x * b.x + a.y * b.y;
}

HWY_INLINE Vectors perpendicularTo(const Vectors& v) {
    return {hn::Neg(v.y), v.x};
}

HWY_INLINE Vector manhattanOf(const Vectors& v) {
    return hn::Abs(v.x) + hn::Abs(v.y);
}

HWY_INLINE Vector lengthOf(const Vectors& v) {
    return hn::Sqrt(dotOf(v, v));
}

HWY_INLINE Vectors turned(const Vectors& rotation, const Vectors& v) {
    return {rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

HWY_INLINE Vectors turnedBack(const Vectors& rotation, const Vectors& v) {
    return {rotation.x * v.x + rotation.y * v.y, rotation.x * v.y - rotation.y * v.x};
}

HWY_INLINE Vectors choose(LaneMask condition, const Vectors& yes, const Vectors& no) {
    return {hn::IfThenElse(condition, yes.x, no.x), hn::IfThenElse(condition, yes.y, no.y)};
}

/// A Frame in each lane, or any other four floats.
struct Frames {
    Vectors position;
    Vectors rotation;
};

#if HWY_TARGET == HWY_SCALAR

template <typename PlaceOf>
HWY_INLINE Frames gatherFrames(const PlaceOf& placeOf) {
    std::array<float, 4> four;
    std::memcpy(four.data(), placeOf(0), sizeof(four));
    return {{all(four[0]), all(four[1])}, {all(four[2]), all(four[3])}};
}

template <typename PlaceOf>
HWY_INLINE void scatterFrames(const Frames& values, const PlaceOf& placeOf) {
    *placeOf(0) = std::bit_cast<std::remove_reference_t<decltype(*placeOf(0))>>(
        Frame{{hn::GetLane(values.position.x), hn::GetLane(values.position.y)},
              {hn::GetLane(values.rotation.x), hn::GetLane(values.rotation.y)}});
}

#else

/// Swaps rows with columns within each four lanes.
HWY_INLINE Frames transposed(Vector first, Vector second, Vector third, Vector fourth) {
    const Vector evenLow = hn::InterleaveLower(floats, first, third);
    const Vector oddLow = hn::InterleaveLower(floats, second, fourth);
    const Vector evenHigh = hn::InterleaveUpper(floats, first, third);
    const Vector oddHigh = hn::InterleaveUpper(floats, second, fourth);
    return {{hn::InterleaveLower(floats, evenLow, oddLow), hn::InterleaveUpper(floats, evenLow, oddLow)},
            {hn::InterleaveLower(floats, evenHigh, oddHigh), hn::InterleaveUpper(floats, evenHigh, oddHigh)}};
}

/// The four floats from `placeOf(lane)` on, for each lane.
template <typename PlaceOf>
HWY_INLINE Frames gatherFrames(const PlaceOf& placeOf) {
    return transposed(loadSpaced(floats, placeOf, 0), loadSpaced(floats, placeOf, 1), loadSpaced(floats, placeOf, 2),
                      loadSpaced(floats, placeOf, 3));
}

template <typename PlaceOf>
HWY_INLINE void scatterFrames(const Frames& values, const PlaceOf& placeOf) {
    static_assert(sizeof(*placeOf(0)) == 4 * sizeof(float));
    const Frames rows = transposed(values.position.x, values.position.y, values.rotation.x, values.rotation.y);
    storeSpaced(floats, rows.position.x, placeOf, 0);
    storeSpaced(floats, rows.position.y, placeOf, 1);
    storeSpaced(floats, rows.rotation.x, placeOf, 2);
    storeSpaced(floats, rows.rotation.y, placeOf, 3);
}

#endif

template <typename Four>
HWY_INLINE void storeFrames(const Frames& values, Four* frames) {
    scatterFrames(values, [=](std::size_t lane) { return frames + lane; });
}

template <typename Four>
HWY_INLINE Frames gatherFrames(const Four* frames, const std::uint32_t* ids) {
    static_assert(sizeof(Four) == 4 * sizeof(float));
    return gatherFrames([=](std::size_t lane) { return &frames[ids[lane]]; });
}

/// Of each lane's record, the four words from one field on.
template <typename Record, typename Field>
HWY_INLINE Frames gatherFields(const Record* const* records, Field Record::*first) {
    return gatherFrames([=](std::size_t lane) { return &(records[lane]->*first); });
}

template <typename Four>
HWY_INLINE Frames loadFrames(const Four* frames) {
    return gatherFrames(frames, inOrder.data());
}

void findDirections(const double* HWY_RESTRICT angles, Vec2* HWY_RESTRICT directions) {
    for (unsigned i = 0; i < lanes; ++i) {
        const auto [x, y] = directionOfAny(angles[i]);
        directions[i].x = x;
        directions[i].y = y;
    }
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
