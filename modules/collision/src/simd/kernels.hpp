/// The loops that run as vector code, and the data that they read. Each is compiled for several instruction sets, and
/// gives the same bits on all: none fuses a multiply with an add or sums across lanes.
#pragma once

#include "simd/bone_block.hpp"
#include "simd/contact_batch.hpp"

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace carom {
struct Ray;
}

namespace carom::detail {

/// Up to 16 sibling gates. A lane with no roles is empty.
struct alignas(64) GateBlock {
    Row x{};
    Row y{};
    Row halfX{};
    Row halfY{};
    Row radius{};
    BitRow roles{};
    BitRow layers{};
    BitRow target{};          ///< What is behind each gate: a leaf, or another block.
    std::uint32_t groups = 0; ///< A bit for each lane whose target is a block.
    std::uint32_t count = 0;

    [[nodiscard]] RoundBox gate(unsigned i) const { return {{x[i], y[i]}, {halfX[i], halfY[i]}, radius[i]}; }

    void setGate(unsigned i, const RoundBox& gate) {
        x[i] = gate.center.x;
        y[i] = gate.center.y;
        halfX[i] = gate.half.x;
        halfY[i] = gate.half.y;
        radius[i] = gate.radius + padding(manhattan(gate.center) + manhattan(gate.half) + gate.radius);
    }

    void add(const RoundBox& gate, std::uint32_t roleBits, std::uint32_t layerBits, std::uint32_t behind, bool group) {
        setGate(count, gate);
        roles[count] = roleBits;
        layers[count] = layerBits;
        target[count] = behind;
        groups |= (group ? 1U : 0U) << count;
        ++count;
    }
};

/// A round box swept along a line, looking for some roles on some layers.
struct GateProbe {
    RoundBox from;
    Vec2 move;
    float moveLength = 0; ///< Of `move`, or more.
    std::uint32_t roles = ~0U;
    std::uint32_t layers = ~0U;
};

/// One probe against the gates of one block.
struct GateTest {
    const GateBlock* block;
    std::uint32_t probe;
    std::uint32_t reached; ///< The result: a bit for each gate.
};

/// Boxes by column, followed by `lanes` spare entries that a vector may read.
struct BoxColumns {
    std::vector<float> minX;
    std::vector<float> minY;
    std::vector<float> maxX;
    std::vector<float> maxY;
    std::vector<std::uint32_t> ids;

    void resize(std::size_t count) {
        for (auto* column : {&minX, &minY, &maxX, &maxY})
            column->resize(count + lanes);
        ids.resize(count + lanes);
    }
    void set(std::size_t i, const Rect& box, std::uint32_t id) {
        minX[i] = box.min.x;
        minY[i] = box.min.y;
        maxX[i] = box.max.x;
        maxY[i] = box.max.y;
        ids[i] = id;
    }
    [[nodiscard]] Rect box(std::size_t i) const { return {{minX[i], minY[i]}, {maxX[i], maxY[i]}}; }
};

struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    [[nodiscard]] std::uint32_t size() const { return end - begin; }
    [[nodiscard]] bool contains(std::uint32_t place) const { return place - begin < size(); }
};

template <typename Items>
auto sliceOf(Items& items, Range range) {
    return std::span{items}.subspan(range.begin, range.size());
}

struct IdPair {
    std::uint32_t a;
    std::uint32_t b;

    auto operator<=>(const IdPair&) const = default;
};

/// Compares as the pair does, with no branch.
inline constexpr auto keyOf = [](IdPair pair) { return std::uint64_t{pair.a} << 32U | pair.b; };

/// Unlike push_back() of a temporary, this is inlined and keeps both numbers in registers.
inline void append(std::vector<IdPair>& pairs, std::uint32_t a, std::uint32_t b) {
    const IdPair pair{a, b};
    pairs.push_back(pair);
}

/// The longer side. It is negative for an empty box.
inline float sideOf(const Rect& box) {
    return std::max(box.max.x - box.min.x, box.max.y - box.min.y);
}

/// Some boxes, summed up.
struct BoxCensus {
    std::uint32_t count = 0;
    float side = 0;           ///< Of the largest.
    Rect corners = emptyRect; ///< Around their top left corners.

    void add(const BoxCensus& other) {
        count += other.count;
        side = std::max(side, other.side);
        corners = merged(corners, other.corners);
    }
};

/// Cells, and the buckets in which they are filed. A cell's right neighbour is in the next bucket, and the one below it
/// `rowStep` buckets on, both modulo the number of buckets.
struct CellLayout {
    Vec2 origin;
    Vec2 perPixel{1, 1};
    std::uint32_t rowStep = 0;
    std::uint32_t buckets = 0; ///< A power of two.

    [[nodiscard]] std::uint32_t column(float x) const {
        return static_cast<std::uint32_t>((x - origin.x) * perPixel.x);
    }
    [[nodiscard]] std::uint32_t row(float y) const { return static_cast<std::uint32_t>((y - origin.y) * perPixel.y); }
    [[nodiscard]] std::uint32_t key(std::uint32_t cellColumn, std::uint32_t cellRow) const {
        return (cellRow * rowStep + cellColumn) & (buckets - 1);
    }
};

/// A hash table of cells over boxes that are sorted by bucket.
struct Buckets {
    /// The key of the `lanes` places that follow the last box. It is far beyond any other.
    static constexpr std::uint32_t lastKey = 1U << 30U;

    const CellLayout& cells;
    const std::uint32_t* starts = nullptr; ///< Of each bucket, and the end of the last.
    const std::uint32_t* keys = nullptr;   ///< The bucket of each box, plus `firstKey`.
    std::uint32_t firstKey = 0;
};

/// How many of some keys are below a range, and how many within it.
struct PickedKeys {
    std::uint32_t below = 0;
    std::uint32_t within = 0;
};

/// The bit sets of a BoxSieve for up to 256 boxes.
struct alignas(64) SievePage {
    static constexpr std::size_t strips = 256;
    static constexpr std::size_t words = 4;
    using Bits = std::array<std::uint64_t, words>;

    /// For each edge of a region and each strip, the boxes that are not wholly beyond that edge.
    std::array<std::array<Bits, strips>, 4> sets;
};

/// The strips of a box's left, top, right and bottom.
using SieveEdges = std::array<std::uint32_t, 4>;

/// For each of those edges: where the first strip begins, and how many there are to the px.
struct SieveScale {
    std::array<float, 4> origin{};
    std::array<float, 4> perPixel{};
};

/// A circle that holds a body all along a straight path through the step: its centre at the start, with its radius in
/// place of the angle. That is infinite if it has no such path. The middle of the body's box is half way along the
/// path. The centre must be right in either case, since it tells which region a body belongs to.
using Flight = Twist;

/// A box of any direction, with rounded corners. The kernel reads it as two groups of four floats.
struct TurnedBox {
    Vec2 center;
    Vec2 axis{1, 0};
    Vec2 half; ///< Along the axis and across it. A capsule has one of these, and a circle neither.
    float rounding = 0;
    float unused = 0;
};

/// Where two bodies are. The kernel reads it as three groups of four floats.
struct BodyFrames {
    Frame a;
    Frame b;
    std::array<float, 4> extraRadii{}; ///< The first two are added to the rounding of their boxes.
};

/// A box on each of two bodies.
struct BoxPair {
    const BodyFrames* bodies = nullptr;
    const TurnedBox* a = nullptr;
    const TurnedBox* b = nullptr;
    // The results, as Proximity and its middle() have them.
    float distance = 0;
    Frame contact; ///< The point and the normal.
};

/// How the gates of one block lie in the frame of another, and what each looks for there.
struct BlockMeeting {
    static constexpr std::size_t most = 32; ///< In one call of the kernel.

    const GateBlock* outer = nullptr;
    const GateBlock* inner = nullptr;
    Frame frame;
    float margin = 0;
    std::uint32_t layers = 0; ///< A gate that has none of these looks for nothing that the other block has.
    /// Two boxes, each around some of the other block's shapes. A gate must reach one that has a shape it looks for.
    const std::array<Rect, 2>* around = nullptr;
    std::array<std::uint32_t, 2> roles{}; ///< Of the gates that look for something in each box.
    std::uint64_t wanted = 0;             ///< For each set of roles, in four bits: the roles that it looks for.
};

/// A gate of each block of a BlockMeeting. Each is given by its target, which must be below `lanes`.
struct GatePair {
    std::uint32_t bits = 0;

    [[nodiscard]] unsigned meeting() const { return bits / (lanes * lanes); }
    [[nodiscard]] unsigned outer() const { return bits / lanes % lanes; }
    [[nodiscard]] unsigned inner() const { return bits % lanes; }
};

/// What became of the gates of some BlockMeetings.
struct MetGates {
    std::uint32_t tests = 0;
    std::uint32_t pairs = 0;
};

/// See Kernels::rankPairs.
inline constexpr std::uint32_t mostRankedIds = 256;

// See pair_batch.hpp.
struct PairBatch;
struct PairLimits;
// See shape_batch.hpp.
struct ShapeBatch;
// See ray_passage.hpp.
struct RayPassage;
struct RayTrace;
// See joint_batch.hpp.
struct PinBatch;
struct NetPass;
struct PinTreeBatch;
struct PinTreePass;

struct Kernels {
    /// A bit for each gate that the probe reaches.
    std::uint32_t (*testGates)(const GateBlock& block, const GateProbe& probe);
    /// Lists the GatePair::bits of the gates that reach each other, in the order of their lanes; their layers may still
    /// differ. The list needs room for every pair of lanes of every meeting.
    MetGates (*testGatePairs)(std::span<const BlockMeeting> meetings, std::uint32_t* met);
    /// testGates for many tests. None waits for another, so they overlap in time.
    void (*testManyGates)(std::span<GateTest> tests, const GateProbe* probes);
    /// Lists a prospect for each leaf whose gate a ray may reach.
    void (*traceRays)(const RayPassage* passages, RayTrace& trace);
    /// Appends the id of each box in the run that meets `box`.
    void (*scanBoxes)(const BoxColumns& boxes, Range run, const Rect& box, std::vector<std::uint32_t>& found);
    /// Appends the ids of each of the first `count` of `boxes` and each box in a run of `others` that it meets. If
    /// those are the same columns, a box is paired only with later ones.
    void (*pairBoxes)(const BoxColumns& boxes, std::uint32_t count, const BoxColumns& others, Range run,
                      std::vector<IdPair>& found);
    /// scanBoxes for the boxes in a block of cells. Returns how many it compared.
    std::size_t (*scanCells)(const BoxColumns& boxes, const Buckets& buckets, Range columns, Range rows,
                             const Rect& box, std::vector<std::uint32_t>& found);
    /// Appends the pairs of each box in the range with those in later neighbouring cells. Returns how many it compared.
    std::size_t (*pairNeighbours)(const BoxColumns& boxes, const Buckets& buckets, Range range,
                                  std::vector<IdPair>& found);
    /// Sorts pairs whose numbers are below those of `ends`, drops repeats, and returns how many are left. Neither end
    /// is above mostRankedIds.
    std::size_t (*rankPairs)(std::span<const IdPair> pairs, IdPair ends, IdPair* sorted);

    /// Of the boxes in a run that are not empty and have no side above `most`. Appends the places of the larger ones.
    BoxCensus (*takeCensus)(const Rect* boxes, Range run, float most, std::vector<std::uint32_t>& larger);
    /// The key of the cell of the top left corner of each such box. The others get `spare`.
    void (*findKeys)(std::span<const Rect> boxes, float most, const CellLayout& cells, std::uint32_t spare,
                     std::uint32_t* keys);
    /// Lists the places in a run whose keys are `wanted`. The list needs room for `lanes` more than the run has.
    PickedKeys (*pickKeys)(const std::uint32_t* keys, Range run, Range wanted, std::uint32_t* places);
    /// Turns counts into the ends of their runs, the first of which starts at `first`.
    void (*accumulateCounts)(std::span<std::uint32_t> counts, std::uint32_t first);
    /// Fills a range of the columns from the boxes that its ids name.
    void (*fillColumns)(BoxColumns& columns, Range range, const Rect* boxes);

    void (*findStrips)(std::span<const Rect> boxes, const SieveScale& scale, SieveEdges* edges);
    /// Appends the place of each region with that of each box of a page that is near it. Those count from `firstBox`.
    void (*sieveRegions)(const SievePage& page, std::span<const SieveEdges> regions, std::uint32_t firstBox,
                         std::vector<IdPair>& pairs);

    /// The box around each ray. The bounds of bodies have the padding for rounding.
    void (*boundRays)(std::span<const Ray> rays, Rect* boxes);
    /// Keeps, at the front, the pairs of a ray and a box that it may cross, and returns how many.
    std::size_t (*keepCrossing)(std::span<IdPair> pairs, const Ray* rays, const Rect* boxes);
    /// Keeps, at the front, the pairs whose flights come to touch or stay within `margin`, and returns how many.
    std::size_t (*keepMeetingDiscs)(std::span<IdPair> pairs, const Flight* flights, const Rect* boxes, float margin);

    /// Fills in the results of so many lanes.
    void (*triagePairs)(PairBatch& batch, std::uint32_t count, const PairLimits& limits);
    /// Likewise.
    void (*measureShapes)(ShapeBatch& batch, std::uint32_t count);

    /// Fills in their results. It may spoil the `lanes` places that follow the list.
    void (*measureBoxes)(std::span<BoxPair*> pairs);

    /// Turns each bone about its pivot.
    void (*turnBones)(const BoneTurns& bones);
    /// The same with a body in each lane, which also lets it follow the chains of bones.
    void (*turnSkeletons)(const SkeletonTurns& turns);
    /// Moves each box by the shift of its bone, and sets its gate. It spoils the gates of the lanes that hold no leaf.
    LeafBounds (*placeBoxes)(const BoneBlock& block, const Frame* shifts, std::uint32_t solidRoles, GateBlock& gates);

    /// direction() of `lanes` angles, given as their boundedRadians().
    void (*findDirections)(const double* angles, Vec2* directions);

    /// values[i] += rates[i] * seconds.
    void (*integrate)(std::span<Twist> values, const Twist* rates, float seconds);
    /// Adds to each value what it has gained since `earlier`, which then takes the value as it was.
    void (*extrapolate)(std::span<Twist> values, Twist* earlier);
    /// Works out the masses, clears the totals and applies the impulses with which the contacts start. Until then, a
    /// second point's mass is 1 if the point exists.
    void (*warmStart)(std::span<ContactBatch> batches, const SolverPass& pass);
    void (*solveSoft)(std::span<ContactBatch> batches, const SolverPass& pass);
    /// Measures the gaps again, and takes out the speed that the springs gave.
    void (*relax)(std::span<ContactBatch> batches, const SolverPass& pass);
    /// Turns the batches into problems of position. Returns whether any has overlap to remove.
    bool (*preparePush)(std::span<ContactBatch> batches, const SolverPass& pass);
    /// One iteration on those, with `pass.velocities` holding the moves.
    void (*push)(std::span<ContactBatch> batches, const SolverPass& pass);

    /// Each runs the stage that its pass names.
    void (*solveNet)(std::span<PinBatch> batches, const NetPass& pass);
    void (*solvePinTrees)(PinTreeBatch& batch, const PinTreePass& pass);
};

/// `target` is "auto" or one of simdTargets(). Throws Error, listing those, for any other.
Kernels kernelsFor(std::string_view target);

} // namespace carom::detail
