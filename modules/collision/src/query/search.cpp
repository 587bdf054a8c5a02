#include "query/search.hpp"

#include "query/sides.hpp"

namespace carom::detail {
namespace {

/// What a query found of one leaf, in the frame of the leaf's body.
struct Finding {
    float rank; ///< The fraction of a cast, or else the gap.
    Vec2 point;
    Vec2 normal;
};

std::optional<Finding> findingOf(const std::optional<CastResult>& cast, Vec2 offset) {
    return cast ? std::optional{Finding{cast->fraction, cast->point + offset, cast->normal}} : std::nullopt;
}

/// Rays are most queries, and need no Convex.
struct RayTest {
    static constexpr bool isCast = true;

    void enter(const Frame& body, float extraRadius) {
        origin = body.undo(Vec2{});
        move = turnBack(body.rotation, ray.move);
        radius = ray.radius + extraRadius;
    }
    [[nodiscard]] std::optional<Finding> test(const LeafRef& leaf, float most) const {
        const auto castAt = [&](const Convex& shape) {
            return castDisc(origin - leaf.offset, radius, move, shape, most);
        };
        return findingOf(leaf.shifts == nullptr ? castAt(leaf->shape) : castAt(leaf.shape()), leaf.offset);
    }
    [[nodiscard]] QueryContact contact(const Finding& found) const {
        return {Convex::disc(origin + move * found.rank, radius), unitOr(move, {}), found.normal, found.rank == 0};
    }

    const Ray& ray;
    Vec2 origin{};
    Vec2 move{};
    float radius = 0;
};

struct ShapeTest {
    void enter(const Frame& body, float extraRadius) {
        shape = question.shape.placed(body.undo(Frame{}));
        targetRadius = extraRadius;
        move = turnBack(body.rotation, question.move);
    }
    [[nodiscard]] std::optional<Finding> test(const LeafRef& leaf, float most) const {
        const Convex target = leaf.placed({}, targetRadius);
        if (isCast) {
            std::optional<Finding> found = findingOf(castConvex(shape, move, target, most), {});
            if (found && found->rank == 0)
                found->point = sharedPoint(shape, target);
            return found;
        }
        const Proximity near = proximity(shape, target, most);
        if (near.distance > most)
            return std::nullopt;
        return Finding{near.distance, near.middle() + near.normal * (near.distance / 2), -near.normal};
    }
    [[nodiscard]] QueryContact contact(const Finding& found) const {
        return {shape.placed({move * found.rank}), unitOr(move, {}), found.normal, isCast && found.rank == 0,
                targetRadius};
    }

    const Question& question;
    bool isCast = question.isCast;
    Convex shape{};
    Vec2 move{};
    float targetRadius = 0;
};

Question questionOf(const Shape& shape, Pose pose) {
    checkShape(shape);
    checkPose(pose);
    const Convex turned = Convex::of(shape).placed(Frame::of({{}, pose.angle}));
    const Rect core = turned.coreBounds();
    return {turned, pose.position, {core.center() + pose.position, core.size() / 2, turned.radius}};
}

} // namespace

Question Question::of(const ShapeCast& cast) {
    checkVector("move", cast.move, 2 * limits::coordinate);
    Question question = questionOf(cast.shape, cast.pose);
    question.move = cast.move;
    question.isCast = true;
    return question;
}

Question Question::of(const Probe& probe, float range) {
    checkRange("range", range, 0, infinity);
    Question question = questionOf(probe.shape, probe.pose);
    question.range = std::min(range, 16 * limits::coordinate);
    return question;
}

template <typename Test>
class Searcher::Search {
public:
    /// `all` is needed only for Pick::All.
    Search(Searcher& searcher, Test test, Vec2 position, const GateProbe& probe, float most, Pick pick,
           std::vector<QueryHit>* all)
        : m_searcher(searcher), m_test(test), m_position(position), m_whole(probe), m_probe(probe), m_most(most),
          m_pick(pick), m_all(all) {
        m_probe.roles = bitsOf(searcher.m_filter.roles);
        m_probe.layers = searcher.m_filter.layers.bits();
    }

    std::optional<QueryHit> run() {
        const auto visit = [this](std::uint32_t body) { visitBody(body); };
        m_searcher.m_world.queryIndex.search(m_searcher.m_world.state, m_probe, m_searcher.m_traversal, visit);
        m_searcher.m_world.resting.search(m_probe, m_searcher.m_traversal, visit);
        return result();
    }

    /// Looks only at what a packet found for one of its rays.
    void run(RayPacket& packet, std::uint32_t ray) {
        packet.forEachProspect(ray, [&](const Prospect& prospect) {
            if (prospect.leaf == none)
                visitBody(prospect.pair.b);
            else
                visitLeaf(prospect.pair.b, prospect.leaf);
            return m_most;
        });
    }

    [[nodiscard]] std::optional<QueryHit> result() const {
        return hasResult() ? std::optional{hitOf(m_best)} : std::nullopt;
    }

    void appendResult(std::size_t query, std::vector<QueryHit>& results) const {
        if (!hasResult())
            return;
        claim(results, results.size() + 6);
        // Filled in place: copying a record that has just been written stalls the processor.
        QueryHit& hit = results.emplace_back();
        describe(m_best, hit);
        hit.query = query;
    }

private:
    [[nodiscard]] bool hasResult() const { return m_best.leaf.leaf != nullptr; }

    struct Best {
        Finding finding;
        std::uint32_t body = 0;
        LeafRef leaf;

        [[nodiscard]] auto order() const { return std::tuple{finding.rank, body, leaf->part->key, leaf.id}; }
    };

    void visitBody(std::uint32_t index) {
        const State& state = m_searcher.m_world.state;
        const QueryFilter& filter = m_searcher.m_filter;
        if (m_probe.roles == 0 || filter.ignores(state.idOf(index)))
            return;
        const Body& body = state.bodies[index];
        const PlacedTree placed = body.placed(index, Point::at(m_position));
        const auto aim = [&] {
            GateProbe relative = m_probe;
            relative.from.center -= m_position;
            return localProbe(placed, relative);
        };
        GateProbe local = aim();
        m_test.enter(placed.frame, placed.extraRadius);
        const auto visit = [&](const LeafRef& leaf) {
            if (m_probe.roles == 0)
                return;
            ++m_searcher.m_traversal.leafTests;
            if (test(index, leaf) && (body.tree->grid || body.tree->blocks.size() > 1))
                local = aim();
        };
        LeafWalk{local, m_searcher.m_traversal, index, visit}.walk(*body.tree);
    }

    void visitLeaf(std::uint32_t index, std::uint32_t leaf) {
        const State& state = m_searcher.m_world.state;
        if (m_searcher.m_filter.ignores(state.idOf(index)))
            return;
        const PlacedTree placed = state.bodies[index].placed(index, Point::at(m_position));
        m_test.enter(placed.frame, placed.extraRadius);
        test(index, placed.tree->leaf(leaf));
    }

    /// Tests a leaf of the body that was last entered. Returns whether the search has narrowed.
    bool test(std::uint32_t index, const LeafRef& leaf) {
        const QueryFilter& filter = m_searcher.m_filter;
        const std::optional<Finding> finding = m_test.test(leaf, m_most);
        if (!finding || ((filter.respectOneWay || filter.ignoreStart) &&
                         !countsAsMet(filter, *m_searcher.m_world.state.bodies[index].tree, leaf,
                                      m_test.contact(*finding), m_searcher.m_traversal)))
            return false;
        return offer({*finding, index, leaf});
    }

    /// Returns whether the search has narrowed.
    bool offer(const Best& found) {
        if (hasResult() && m_best.order() < found.order())
            return false;
        const auto& accept = m_searcher.m_filter.accept;
        if (accept && !accept(m_searcher.m_world.state.idOf(found.body), Part{found.leaf->part}))
            return false;
        if (m_pick == Pick::All) {
            m_all->push_back(hitOf(found));
            return false;
        }
        m_best = found;
        if (m_pick == Pick::Any) {
            m_probe.roles = 0;
        } else if (m_test.isCast) {
            m_most = found.finding.rank;
            m_probe.move = m_whole.move * m_most;
            m_probe.moveLength = m_whole.moveLength * m_most;
        } else {
            const float range = std::max(found.finding.rank, 0.F);
            m_probe.from.radius -= (std::max(m_most, 0.F) - range) * 0.999F;
            m_most = range;
        }
        return true;
    }

    [[nodiscard]] QueryHit hitOf(const Best& found) const {
        QueryHit hit;
        describe(found, hit);
        return hit;
    }

    void describe(const Best& found, QueryHit& hit) const {
        const State& state = m_searcher.m_world.state;
        const Body& body = state.bodies[found.body];
        const auto [rank, point, localNormal] = found.finding;
        const Vec2 normal = turn(body.rotation, localNormal);
        const Vec2 fromPivot = turn(body.rotation, point - body.localCenter);
        // A ray takes on the body's extra radius, so its point lies that far inside the true surface.
        const float extra = std::is_same_v<Test, RayTest> ? body.extraRadius : 0;
        const float out = rank == 0 ? std::min(extra, length(body.center - Point::at(m_position))) : extra;
        hit.body = state.idOf(found.body);
        hit.part = Part{found.leaf->part};
        hit.point = (body.center + (fromPivot + normal * out)).rounded();
        hit.normal = normal;
        hit.distance = m_test.isCast ? rank * length(m_whole.move) : rank;
        hit.fraction = m_test.isCast ? rank : 0;
        hit.material = found.leaf->materialId();
        if (body.tree->grid)
            hit.cell = body.tree->cellOf(found.leaf);
    }

    Searcher& m_searcher;
    Test m_test;
    Vec2 m_position;
    GateProbe m_whole;
    GateProbe m_probe;
    float m_most;
    Pick m_pick;
    std::vector<QueryHit>* m_all;
    Best m_best{};
};

namespace {

/// Leaves one result for each part, or for each cell of it, closest first.
void keepClosestOfEachPart(std::vector<QueryHit>& results, std::size_t first, std::size_t query, bool eachCell) {
    const auto cellOf = [](const QueryHit& hit) {
        return hit.cell ? std::pair{hit.cell->row, hit.cell->column} : std::pair{-1, -1};
    };
    const auto kindOf = [&](const QueryHit& hit) {
        return std::tuple{hit.body, hit.part.index(), eachCell ? cellOf(hit) : std::pair{0, 0}};
    };
    const auto begin = results.begin() + static_cast<std::ptrdiff_t>(first);
    std::ranges::sort(begin, results.end(), {}, [&](const QueryHit& hit) {
        return std::tuple{kindOf(hit), hit.distance, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y, cellOf(hit)};
    });
    results.erase(std::ranges::unique(begin, results.end(), {}, kindOf).begin(), results.end());
    const std::span found = std::span{results}.subspan(first);
    std::ranges::sort(found, {}, [&](const QueryHit& hit) {
        return std::tuple{hit.distance, hit.body, hit.part.path(), cellOf(hit)};
    });
    for (QueryHit& hit : found)
        hit.query = query;
}

} // namespace

Searcher::Searcher(const QueryView& world, const QueryFilter& filter)
    : m_world(world), m_filter(filter), m_traversal{world.kernels.testGates, world.gates} {}

Searcher::~Searcher() {
    if (m_filter.counters != nullptr) {
        m_filter.counters->gateTests += m_traversal.gateTests;
        m_filter.counters->leafTests += m_traversal.leafTests;
    }
}

std::optional<QueryHit> Searcher::first(const Ray& ray, Pick pick) {
    return Search{*this, RayTest{ray}, ray.origin, probeOf(ray), 1, pick, nullptr}.run();
}

std::optional<QueryHit> Searcher::first(const Question& question, Pick pick) {
    // A wide range is tried in growing rings, so that the cost follows the distance of what is found.
    for (float range = std::min(question.range, 32.F);; range = std::min(question.range, range * 4)) {
        const GateProbe probe = probeFor(question.gate, {}, range, question.move);
        auto hit =
            Search{*this, ShapeTest{question}, question.position, probe, question.isCast ? 1 : range, pick, nullptr}
                .run();
        if (hit || range == question.range)
            return hit;
    }
}

void Searcher::search(RayPacket& packet, const BoxSieve* sieve, std::span<const Ray> rays, std::size_t firstQuery,
                      std::vector<QueryHit>& results) {
    packet.trace(m_world, sieve, rays, m_filter, m_traversal);
    packet.forEachPromising([&](std::uint32_t i) {
        Search search{*this, RayTest{rays[i]}, rays[i].origin, probeOf(rays[i]), 1, Pick::Closest, nullptr};
        search.run(packet, i);
        search.appendResult(firstQuery + i, results);
    });
}

void Searcher::search(const Ray& ray, Pick pick, std::size_t query, std::vector<QueryHit>& results) {
    const std::size_t before = results.size();
    if (const auto hit = Search{*this, RayTest{ray}, ray.origin, probeOf(ray), 1, pick, &results}.run())
        results.emplace_back(*hit).query = query;
    else if (pick == Pick::All)
        keepClosestOfEachPart(results, before, query, m_filter.eachCell);
}

void Searcher::search(const Question& question, Pick pick, std::size_t query, std::vector<QueryHit>& results) {
    const std::size_t before = results.size();
    if (pick == Pick::All) {
        const GateProbe probe = probeFor(question.gate, {}, question.range, question.move);
        Search{*this,   ShapeTest{question}, question.position, probe, question.isCast ? 1 : question.range, pick,
               &results}
            .run();
        keepClosestOfEachPart(results, before, query, m_filter.eachCell);
    } else if (const auto hit = first(question, pick)) {
        results.emplace_back(*hit).query = query;
    }
}

} // namespace carom::detail
