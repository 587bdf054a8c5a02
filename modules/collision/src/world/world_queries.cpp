/// World's queries.
#include "query/batch.hpp"
#include "world/world_data.hpp"

namespace carom {
namespace {

using detail::Question;
using detail::Searcher;

template <typename Query>
std::vector<QueryHit> searchAll(const detail::Core& core, const Query& query, const QueryFilter& filter) {
    std::vector<QueryHit> results;
    Searcher{core.queryView(), filter}.search(query, Pick::All, 0, results);
    return results;
}

template <typename Check>
void checkQuery(std::size_t index, const Check& check) {
    try {
        check();
    } catch (const Error& error) {
        throw Error("query " + std::to_string(index) + ": " + error.what());
    }
}

/// `prepare` turns one of `queries` into what a Searcher takes.
template <typename Query, typename Prepare>
void searchBatch(const detail::Core& core, std::span<const Query> queries, const Prepare& prepare, Pick pick,
                 const QueryFilter& filter, std::vector<QueryHit>& results) {
    for (std::size_t index = 0; index < queries.size(); ++index)
        checkQuery(index, [&] { return prepare(queries[index]); });
    detail::QueryBatch{core.queryView(), core.workers, filter, pick, results}.answer(
        queries.size(), [&](std::size_t index) { return prepare(queries[index]); });
}

} // namespace

std::optional<QueryHit> World::cast(const Ray& ray, const QueryFilter& filter) const {
    detail::checkRay(ray);
    return Searcher{m_data->queryView(), filter}.first(ray, Pick::Closest);
}

std::optional<QueryHit> World::cast(const ShapeCast& shape, const QueryFilter& filter) const {
    return Searcher{m_data->queryView(), filter}.first(Question::of(shape), Pick::Closest);
}

bool World::castAny(const Ray& ray, const QueryFilter& filter) const {
    detail::checkRay(ray);
    return Searcher{m_data->queryView(), filter}.first(ray, Pick::Any).has_value();
}

bool World::castAny(const ShapeCast& shape, const QueryFilter& filter) const {
    return Searcher{m_data->queryView(), filter}.first(Question::of(shape), Pick::Any).has_value();
}

std::vector<QueryHit> World::castAll(const Ray& ray, const QueryFilter& filter) const {
    detail::checkRay(ray);
    return searchAll(*m_data, ray, filter);
}

std::vector<QueryHit> World::castAll(const ShapeCast& shape, const QueryFilter& filter) const {
    return searchAll(*m_data, Question::of(shape), filter);
}

void World::castBatch(std::span<const Ray> rays, std::vector<QueryHit>& results, Pick pick,
                      const QueryFilter& filter) const {
    if (!detail::areValid(rays)) {
        for (std::size_t index = 0; index < rays.size(); ++index)
            checkQuery(index, [&] { detail::checkRay(rays[index]); });
    }
    detail::QueryBatch{m_data->queryView(), m_data->workers, filter, pick, results}.answer(rays);
}

void World::castBatch(std::span<const ShapeCast> shapes, std::vector<QueryHit>& results, Pick pick,
                      const QueryFilter& filter) const {
    searchBatch(
        *m_data, shapes, [](const ShapeCast& shape) { return Question::of(shape); }, pick, filter, results);
}

std::optional<QueryHit> World::overlap(const Probe& probe, const QueryFilter& filter) const {
    return nearest(probe, 0, filter);
}

bool World::overlapAny(const Probe& probe, const QueryFilter& filter) const {
    return Searcher{m_data->queryView(), filter}.first(Question::of(probe), Pick::Any).has_value();
}

std::vector<QueryHit> World::overlapAll(const Probe& probe, const QueryFilter& filter) const {
    return searchAll(*m_data, Question::of(probe), filter);
}

void World::overlapBatch(std::span<const Probe> probes, std::vector<QueryHit>& results, Pick pick,
                         const QueryFilter& filter) const {
    nearestBatch(probes, 0, results, pick, filter);
}

std::optional<QueryHit> World::nearest(const Probe& probe, float range, const QueryFilter& filter) const {
    return Searcher{m_data->queryView(), filter}.first(Question::of(probe, range), Pick::Closest);
}

void World::nearestBatch(std::span<const Probe> probes, float range, std::vector<QueryHit>& results, Pick pick,
                         const QueryFilter& filter) const {
    searchBatch(
        *m_data, probes, [&](const Probe& probe) { return Question::of(probe, range); }, pick, filter, results);
}

} // namespace carom
