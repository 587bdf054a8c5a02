/// Inline maths for the library's own use. It is built with the library's flags, so it gives the same bits everywhere.
#pragma once

#include <carom/core/transform.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

// For the few hot functions on which compilers decide badly.
#ifdef _MSC_VER
#define CAROM_INLINE __forceinline
#define CAROM_NOINLINE __declspec(noinline)
#define CAROM_INLINE_LAMBDA
#else
#define CAROM_INLINE [[gnu::always_inline]] inline
#define CAROM_NOINLINE [[gnu::noinline]]
#define CAROM_INLINE_LAMBDA __attribute__((always_inline))
#endif

namespace carom::detail {

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr std::uint32_t none = ~0U;

// Objects, not functions, so that lookup never also finds the public out-of-line functions of the same names.
inline constexpr auto dot = [](Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; };
inline constexpr auto cross = [](Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; };
inline constexpr auto length = [](Vec2 v) { return std::sqrt(dot(v, v)); };
inline constexpr auto perpendicular = [](Vec2 v) { return Vec2{-v.y, v.x}; };

inline Vec2 unitOr(Vec2 v, Vec2 fallback) {
    const float size = length(v);
    return size > 1e-18F ? v / size : fallback;
}

/// A rotation is the unit vector (cos, sin).
inline Vec2 turn(Vec2 rotation, Vec2 v) {
    return {rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

inline Vec2 turnBack(Vec2 rotation, Vec2 v) {
    return {rotation.x * v.x + rotation.y * v.y, rotation.x * v.y - rotation.y * v.x};
}

inline Vec2 rotationOf(double angle) {
    return angle == 0 ? Vec2{1, 0} : direction(radians(angle));
}

/// A point of the world. Doubles keep slow motion exact far from the origin; differences are small, and floats.
struct Point {
    double x = 0;
    double y = 0;

    [[nodiscard]] static Point at(Vec2 v) { return {v.x, v.y}; }
    [[nodiscard]] Vec2 rounded() const { return {static_cast<float>(x), static_cast<float>(y)}; }
    Point operator+(Vec2 v) const { return {x + v.x, y + v.y}; }
    Vec2 operator-(Point other) const { return Point{x - other.x, y - other.y}.rounded(); }
    bool operator==(const Point&) const = default;
};

/// A pose with its rotation worked out.
struct Frame {
    Vec2 position{};
    Vec2 rotation{1, 0};

    [[nodiscard]] static Frame of(Pose pose) { return {pose.position, rotationOf(pose.angle.asPreciseRadians())}; }
    [[nodiscard]] Vec2 apply(Vec2 v) const { return turn(rotation, v) + position; }
    /// `inner` lies in this frame. The result is where it lies outside it.
    [[nodiscard]] Frame apply(const Frame& inner) const {
        return {apply(inner.position), turn(rotation, inner.rotation)};
    }
    [[nodiscard]] Vec2 undo(Vec2 v) const { return turnBack(rotation, v - position); }
    /// `other` as seen from this frame.
    [[nodiscard]] Frame undo(const Frame& other) const {
        return {undo(other.position), turnBack(rotation, other.rotation)};
    }
};

/// An upright box with rounded corners. With no half size it is a circle.
struct RoundBox {
    Vec2 center;
    Vec2 half;
    float radius = 0;
};

inline Vec2 lower(Vec2 a, Vec2 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y)};
}

inline Vec2 upper(Vec2 a, Vec2 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y)};
}

/// The greater of 0 and any number but minus infinity. Compilers make a branch of std::max() with a constant.
inline float positivePart(float value) {
    return (value + std::abs(value)) / 2;
}

/// 1 or 0. Tests that are joined as these need one branch or none, where `&&` and `||` take one for each.
inline unsigned bitIf(bool condition) {
    return static_cast<unsigned>(condition);
}

/// Clears the lowest bit that is set, and returns its place.
template <typename Bits>
inline unsigned takeLowestBit(Bits& bits) {
    const auto lowest = static_cast<unsigned>(std::countr_zero(bits));
    bits &= bits - 1;
    return lowest;
}

/// `condition ? yes : no` with no branch, for conditions that the processor cannot predict.
template <typename T>
CAROM_INLINE T selected(bool condition, T yes, std::type_identity_t<T> no) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): of a pointer, it is the size of the pointer that counts.
    using Bits = std::conditional_t<sizeof(T) == sizeof(std::uint64_t), std::uint64_t, std::uint32_t>;
    const Bits difference = std::bit_cast<Bits>(yes) ^ std::bit_cast<Bits>(no);
    return std::bit_cast<T>(std::bit_cast<Bits>(no) ^ (difference & (Bits{0} - bitIf(condition))));
}

/// The square of the least distance from a point to the line from zero to `move`. It has no branch.
inline float squaredMiss(Vec2 point, Vec2 move) {
    const float squared = dot(move, move) + 1e-20F;
    const Vec2 gap = point - move * (std::min(positivePart(dot(point, move)), squared) / squared);
    return dot(gap, gap);
}

inline Vec2 absolute(Vec2 v) {
    return {std::abs(v.x), std::abs(v.y)};
}

/// `v == Vec2{}` in one test.
inline bool isZero(Vec2 v) {
    return (std::bit_cast<std::uint64_t>(v) & 0x7FFFFFFF'7FFFFFFFULL) == 0;
}

/// Never below length(), and cheaper.
inline float manhattan(Vec2 v) {
    return std::abs(v.x) + std::abs(v.y);
}

/// The half size of the upright box around a turned one.
inline Vec2 turnedHalf(Vec2 rotation, Vec2 half) {
    const Vec2 r = absolute(rotation);
    return {r.x * half.x + r.y * half.y, r.y * half.x + r.x * half.y};
}

/// Transform::applyToVector() and apply(), for loops that cannot afford a call.
inline Vec2 mapVector(const Transform& map, Vec2 vector) {
    return map.xAxis * vector.x + map.yAxis * vector.y;
}
inline Vec2 mapPoint(const Transform& map, Vec2 point) {
    return mapVector(map, point) + map.translation;
}

inline constexpr float leastPadding = 0.002F;
inline constexpr float paddingPerPixel = 1e-6F;

/// px: more than rounding can move a result whose inputs are this large. Gates and bounds are padded by it.
inline float padding(float magnitude) {
    return leastPadding + magnitude * paddingPerPixel;
}

inline constexpr Rect emptyRect{{infinity, infinity}, {-infinity, -infinity}};

inline Rect merged(const Rect& a, const Rect& b) {
    return {lower(a.min, b.min), upper(a.max, b.max)};
}

/// What two boxes share. Where they do not meet, its least corner is past its greatest.
inline Rect clipped(const Rect& a, const Rect& b) {
    return {upper(a.min, b.min), lower(a.max, b.max)};
}

inline Rect grown(const Rect& rect, float margin) {
    return {rect.min - Vec2{margin, margin}, rect.max + Vec2{margin, margin}};
}

inline Rect swept(const Rect& rect, Vec2 move) {
    return {rect.min + lower(move, {}), rect.max + upper(move, {})};
}

inline bool meet(const Rect& a, const Rect& b) {
    const Vec2 room = lower(b.max - a.min, a.max - b.min);
    return std::min(room.x, room.y) >= 0;
}

/// One round of splitmix64's finaliser.
inline std::uint64_t mixBits(std::uint64_t z) {
    z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27U) * 0x94D049BB133111EBULL;
    return z ^ z >> 31U;
}

/// exp(-x) for x >= 0, from arithmetic alone, since libm's differs between platforms.
inline float decay(double x) {
    if (x > 100)
        return 0;
    int halvings = 0;
    for (; x > 0.03125; ++halvings)
        x /= 2;
    double result = 1 - x * (1 - x / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5 * (1 - x / 6)))));
    for (; halvings > 0; --halvings)
        result *= result;
    return static_cast<float>(result);
}

/// The last of some sorted items whose key is not above `key`, or else the first; null if there are none. Unlike
/// std::upper_bound(), it has no branch that depends on the keys.
template <typename T, typename KeyOf>
T* lastUpTo(std::span<T> items, std::uint64_t key, const KeyOf& keyOfItem) {
    T* found = items.empty() ? nullptr : items.data();
    for (std::size_t size = items.size(); size > 1; size -= size / 2)
        found = selected(keyOfItem(found[size / 2]) <= key, found + size / 2, found);
    return found;
}

/// Asks for an object to be brought into the cache.
template <typename T>
void fetch([[maybe_unused]] const T& object) {
#ifdef __GNUC__
    asm volatile(""); // Without it, g++ 12 takes a function that only prefetches to do nothing, and drops its calls.
    for (std::size_t offset = 0; offset < sizeof(T); offset += 64)
        __builtin_prefetch(reinterpret_cast<const char*>(&object) + offset);
    if constexpr (sizeof(T) > std::max<std::size_t>(16, alignof(T)) && alignof(T) < 64)
        __builtin_prefetch(reinterpret_cast<const char*>(&object) + sizeof(T) - 1);
#endif
}

/// Asks the cache for up to so many of the first items.
template <typename T>
void fetchFirst(std::span<const T> items, std::size_t most) {
    const std::span bytes = std::as_bytes(items.first(std::min(items.size(), most)));
    for (std::size_t offset = 0; offset < bytes.size(); offset += 64)
        fetch(bytes[offset]);
}

/// Like fetch(), for memory that will soon be written. Another core may hold it. The write would then wait until that
/// core gave up its copy, and so would many a read after it.
CAROM_INLINE void claim([[maybe_unused]] std::span<const std::byte> bytes) {
#ifdef __GNUC__
    for (std::size_t offset = 0; offset < bytes.size(); offset += 64) {
#ifdef __x86_64__
        // The builtin only reads, unless a flag names the processor.
        asm volatile("prefetchw (%0)" : : "r"(bytes.data() + offset));
#else
        __builtin_prefetch(bytes.data() + offset, 1);
#endif
    }
#endif
}

/// The same for a place in a list, if the list has room for it.
template <typename T>
void claim(const std::vector<T>& items, std::size_t place) {
    if (place < items.capacity())
        claim(std::as_bytes(std::span{items.data() + place, 1}));
}

/// Like reserve(), but with room to spare, so that a step that is a little busier than the last allocates nothing.
template <typename T>
void reserveAmply(std::vector<T>& items, std::size_t count) {
    if (count > items.capacity())
        items.reserve(count + std::min<std::size_t>(count, 1024) + count / 16);
}

/// Like resize(), with the same room.
template <typename T>
void resizeAmply(std::vector<T>& items, std::size_t count) {
    reserveAmply(items, count);
    items.resize(count);
}

/// Like assign(), with the same room.
template <typename T>
void refill(std::vector<T>& items, std::size_t count, const T& value = {}) {
    reserveAmply(items, count);
    items.assign(count, value);
}

/// Copying this is quicker than the `rep stos` with which g++ clears a new one.
template <typename T>
inline constexpr T blankOf{};

/// Appends what `make` returns, built in its place. Copying a record that has just been written stalls the processor.
template <typename T, typename Make>
CAROM_INLINE T& appendMade(std::vector<T>& items, const Make& make) {
    struct Maker {
        const Make& make;
        CAROM_INLINE operator T() const { return make(); } // NOLINT(google-explicit-constructor)
    };
    return items.emplace_back(Maker{make});
}

/// Likewise replaces an item. What `make` returns must not depend on it.
template <typename T, typename Make>
CAROM_INLINE void remake(T& item, const Make& make) {
    static_assert(std::is_trivially_destructible_v<T>);
    ::new (&item) T(make());
}

template <typename Container>
std::uint32_t countOf(const Container& container) {
    return static_cast<std::uint32_t>(container.size());
}

} // namespace carom::detail
