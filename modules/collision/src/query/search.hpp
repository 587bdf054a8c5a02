/// The one search behind every query: down the index of bodies, then down each body's gates.
#pragma once

#include "geometry/check.hpp"
#include "query/ray_packet.hpp"

namespace carom::detail {

/// A shape at a place, and either a move or a range.
struct Question {
    Convex shape; ///< About `position`.
    Vec2 position;
    RoundBox gate; ///< Around the shape, in the world.
    Vec2 move;
    float range = 0;
    bool isCast = false;

    // These check what they are given.
    [[nodiscard]] static Question of(const ShapeCast& cast);
    [[nodiscard]] static Question of(const Probe& probe, float range = 0);
};

inline void checkRay(const Ray& ray) {
    checkVector("the ray's origin", ray.origin);
    checkVector("the ray's move", ray.move, 2 * limits::coordinate);
    checkSize("the ray's radius", ray.radius);
}

/// Answers queries on one thread. Rays must have been checked.
class Searcher {
public:
    Searcher(const QueryView& world, const QueryFilter& filter);
    Searcher(const Searcher&) = delete;
    Searcher& operator=(const Searcher&) = delete;
    /// Adds to the filter's counters.
    ~Searcher();

    /// Appends the closest hit of each of up to RayPacket::capacity rays, which are the queries from `firstQuery` on.
    void search(RayPacket& packet, const BoxSieve* sieve, std::span<const Ray> rays, std::size_t firstQuery,
                std::vector<QueryHit>& results);

    /// Each appends its results, marked as those of `query`.
    void search(const Ray& ray, Pick pick, std::size_t query, std::vector<QueryHit>& results);
    void search(const Question& question, Pick pick, std::size_t query, std::vector<QueryHit>& results);

    /// For Pick::Closest and Pick::Any.
    std::optional<QueryHit> first(const Ray& ray, Pick pick);
    std::optional<QueryHit> first(const Question& question, Pick pick);

private:
    template <typename Test>
    class Search;

    QueryView m_world;
    const QueryFilter& m_filter;
    Traversal m_traversal;
};

} // namespace carom::detail
