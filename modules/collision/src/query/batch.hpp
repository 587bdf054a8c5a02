/// Batches of queries. A large one is cut into small pieces, which the world's threads take as they fall idle.
#pragma once

#include "query/search.hpp"

namespace carom::detail {

/// What a batch works in.
struct BatchMemory {
    BoxSieve sieve;
    std::vector<Apart<RayPacket>> packets;                  ///< For each thread.
    std::vector<Apart<std::vector<QueryHit>>> pieceResults; ///< For each piece.
};

/// A quick look at many rays. If it says no, checkRay() has the last word on each.
[[nodiscard]] bool areValid(std::span<const Ray> rays);

/// Its queries must have been checked. It borrows the memory that the world keeps between batches.
class QueryBatch {
public:
    QueryBatch(const QueryView& world, const Workers& workers, const QueryFilter& filter, Pick pick,
               std::vector<QueryHit>& results);
    QueryBatch(const QueryBatch&) = delete;
    QueryBatch& operator=(const QueryBatch&) = delete;
    ~QueryBatch();

    void answer(std::span<const Ray> rays);

    /// `questionOf(i)` gives each of `count`.
    template <typename QuestionOf>
    void answer(std::size_t count, const QuestionOf& questionOf) {
        run(count, questionsPerPiece, [&](Searcher& searcher, Range range, std::uint32_t, std::vector<QueryHit>& out) {
            for (std::uint32_t i = range.begin; i < range.end; ++i)
                searcher.search(questionOf(i), m_pick, i, out);
        });
    }

private:
    // Each piece takes some tens of microseconds.
    static constexpr std::size_t questionsPerPiece = 64;
    static constexpr std::size_t raysPerPiece = std::size_t{4} * RayPacket::capacity;

    /// The game's callback and counters stay on its own thread.
    [[nodiscard]] bool maySpread() const;

    /// Calls `work(searcher, range of queries, thread, results)` so that the results are in the order of the queries.
    template <typename Work>
    void run(std::size_t count, std::size_t perPiece, const Work& work) {
        m_results.clear();
        const auto pieces = static_cast<std::uint32_t>(count / perPiece);
        if (pieces < 4 || !maySpread()) {
            Searcher searcher{m_world, m_filter};
            work(searcher, Chunk{}.of(count), 0, m_results);
            return;
        }
        auto& outputs = m_memory->pieceResults;
        outputs.resize(std::max<std::size_t>(outputs.size(), pieces));
        m_workers.deal(pieces, 1, [&](Chunk piece, std::uint32_t thread) {
            Searcher searcher{m_world, m_filter};
            outputs[piece.index].clear();
            outputs[piece.index].reserve(2 * perPiece);
            work(searcher, piece.of(count), thread, outputs[piece.index]);
        });
        for (const std::vector<QueryHit>& output : std::span{outputs}.first(pieces))
            m_results.insert(m_results.end(), output.begin(), output.end());
    }

    QueryView m_world;
    const Workers& m_workers;
    const QueryFilter& m_filter;
    Pick m_pick;
    std::vector<QueryHit>& m_results;
    std::shared_ptr<BatchMemory> m_memory;
};

} // namespace carom::detail
