#pragma once

#include "hitbox/leaf_walk.hpp"
#include "report/touches.hpp"

namespace carom::detail {

/// What two leaves did on their way to where the step ended.
enum class Course : std::uint8_t {
    Clear,     ///< They did not touch, or it does not matter.
    FromStart, ///< They touched when the step began.
    Unknown    ///< Only a cast can tell.
};

/// Two leaves that passed each other's gates.
struct Meeting {
    std::array<LeafRef, 2> leaves;
    float margin;   ///< Beyond this gap they are of no interest where the step ended.
    float stray;    ///< Within this gap they may have touched on the way.
    float distance; ///< Negative in an overlap.
    Vec2 normal;    ///< From the first towards the second.
    Vec2 point;     ///< Midway between the surfaces, in the middle of any level stretch.
    Course course;
    // For Course::FromStart. The point moves with the second leaf, to where the step ended.
    Vec2 startNormal;
    Vec2 startPoint;
};

/// Gathers pairs of leaves and then measures them together. Hitboxes are mostly circles, capsules and boxes, and those
/// are measured 16 pairs at a time.
class Meetings {
public:
    /// So many stay in the nearest cache.
    static constexpr std::size_t enough = 96;

    [[nodiscard]] std::uint32_t size() const { return m_size; }
    /// With the lasting ones.
    [[nodiscard]] std::uint32_t total() const { return m_size + m_lasting.count; }
    [[nodiscard]] const Meeting& operator[](std::uint32_t index) const { return m_all[index]; }

    void clear() { m_size = m_still.count = m_moving.count = m_lasting.count = 0; }

    /// How the leaves of one pair of bodies are to be followed back from where the step ended.
    struct Way {
        /// If they went straight: the move of the first against the second.
        Vec2 move{};
        Course course = Course::Clear; ///< Unknown if so.
        /// If they went any other way: px within which they lay as they do now.
        float stray = -infinity;
    };

    /// The trees are where the step ended.
    void add(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b, float margin,
             const Way& way) {
        Meeting& meeting = append(a, b);
        meeting.margin = margin;
        meeting.stray = way.stray;
        meeting.course = way.course;
        if (!a->isBox || !b->isBox)
            return measureAtOnce(treeA, treeB, meeting);
        (way.course == Course::Clear ? m_still : m_moving).add(treeA, a, treeB, b) = {m_size - 1, way.move};
    }

    /// What is left to find out about two boxes whose touch has begun.
    struct Lasting {
        const Point* zero = nullptr; ///< Of the trees' coordinates.
        Ending* ending = nullptr;    ///< It is replaced if they end nearer.
        float margin = 0;
    };
    /// They get no Meeting.
    void addLasting(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b,
                    const Lasting& lasting) {
        makeRoom();
        m_lasting.add(treeA, a, treeB, b) = lasting;
    }

    /// For leaves of which only the course matters.
    void addUnmeasured(const LeafRef& a, const LeafRef& b) {
        Meeting& meeting = append(a, b);
        meeting.margin = 0;
        meeting.stray = -infinity;
        meeting.distance = infinity;
        meeting.course = Course::Unknown;
    }

    /// Returns the indices of those that end within their margins or whose course is not clear, in order.
    std::span<const std::uint32_t> measure(const Kernels& kernels);

private:
    /// What is in one lane of the batches.
    struct BoxLane {
        std::uint32_t meeting = 0;
        Vec2 move;
    };

    /// Pairs of boxes that wait to be measured.
    template <typename Owner>
    struct Boxes {
        CAROM_INLINE Owner& add(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b) {
            const std::uint32_t place = count++;
            BoxPairBatch& batch = batches[place / lanes];
            put(treeA, a, batch.a, place % lanes);
            put(treeB, b, batch.b, place % lanes);
            return owners[place];
        }
        void resize(std::size_t size) {
            owners.resize(size);
            batches.resize(size / lanes);
        }

        std::vector<Owner> owners = std::vector<Owner>(4 * enough);
        std::vector<BoxPairBatch> batches = std::vector<BoxPairBatch>(4 * enough / lanes);
        std::uint32_t count = 0;
    };

    void makeRoom() {
        if (total() == m_near.size()) [[unlikely]]
            grow();
    }

    Meeting& append(const LeafRef& a, const LeafRef& b) {
        makeRoom();
        Meeting& meeting = m_all[m_size++];
        // Field by field: copying a record that has just been written stalls the processor.
        const auto copy = [](const LeafRef& from, LeafRef& to) {
            to.leaf = from.leaf;
            to.offset = from.offset;
            to.id = from.id;
        };
        copy(a, meeting.leaves[0]);
        copy(b, meeting.leaves[1]);
        return meeting;
    }

    static void measureAtOnce(const PlacedTree& treeA, const PlacedTree& treeB, Meeting& meeting);
    static void put(const PlacedTree& tree, const LeafRef& leaf, BoxPairBatch::Boxes& boxes, std::size_t lane) {
        boxes.frames[lane].position = tree.frame.position;
        boxes.frames[lane].rotation = tree.frame.rotation;
        boxes.inBody[lane].position = leaf->center + leaf.offset;
        boxes.inBody[lane].rotation = leaf->axis;
        boxes.sizes[lane].half = leaf->half;
        boxes.sizes[lane].radius = leaf->radius() + tree.extraRadius;
    }

    void grow();
    void measureEnds(const Kernels& kernels, Boxes<BoxLane>& boxes);
    void measureLasting(const Kernels& kernels);
    void measureStarts(const Kernels& kernels);

    // Each has room for as many meetings as the first.
    std::vector<Meeting> m_all = std::vector<Meeting>(4 * enough);
    std::vector<std::uint32_t> m_near = std::vector<std::uint32_t>(4 * enough);
    Boxes<Lasting> m_lasting;
    Boxes<BoxLane> m_still;  // Only where they end matters.
    Boxes<BoxLane> m_moving; // They are measured where they began too.
    std::uint32_t m_size = 0;
};

} // namespace carom::detail
