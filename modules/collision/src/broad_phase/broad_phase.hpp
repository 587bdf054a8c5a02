/// The interface behind carom::BroadPhase, and its four implementations.
#pragma once

#include "simd/workers.hpp"

namespace carom::detail {

inline bool isEmpty(const Rect& box) {
    return box.min.x > box.max.x;
}

/// Finds which of some boxes meet. It is built anew in each step, and reuses its memory.
/// A box is known by its index. Results come in no set order, and may repeat.
class BoxSearch {
public:
    virtual ~BoxSearch() = default;

    /// Leaves out empty boxes. `boxes` must stay as they are while this is searched.
    virtual void build(std::span<const Rect> boxes, const Workers& workers) = 0;
    /// Appends one chunk of the pairs that meet. Returns how many pairs it compared.
    virtual std::size_t findPairs(Chunk chunk, std::vector<IdPair>& found,
                                  std::vector<std::uint32_t>& scratch) const = 0;
    /// Appends those that meet `box`.
    virtual void findMeeting(const Rect& box, std::vector<std::uint32_t>& found) const = 0;
    /// For each of the first `count` of some other boxes, appends its id with each of these that it meets.
    virtual void findMeetingEach(const BoxColumns& others, std::uint32_t count, std::vector<IdPair>& found,
                                 std::vector<std::uint32_t>& scratch) const {
        for (std::uint32_t i = 0; i < count; ++i) {
            scratch.clear();
            findMeeting(others.box(i), scratch);
            for (const std::uint32_t met : scratch)
                append(found, others.ids[i], met);
        }
    }
    /// Asks the cache for what findMeeting() reads near two points. That takes two steps, the second of which needs the
    /// first, so a point should be given as `later` before it is given as `next`.
    virtual void prefetch(Vec2 /*next*/, Vec2 /*later*/) const {}
    /// True if these boxes suit it badly.
    [[nodiscard]] virtual bool isCrowded() const { return false; }
};

std::unique_ptr<BoxSearch> makePairwise(const Kernels& kernels);
std::unique_ptr<BoxSearch> makeSpatialHash(const Kernels& kernels);
std::unique_ptr<BoxSearch> makeBsp(const Kernels& kernels);
std::unique_ptr<BoxSearch> makeBvh(const Kernels& kernels);

} // namespace carom::detail
