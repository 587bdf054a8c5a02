#pragma once

#include "broad_phase/box_sieve.hpp"
#include "broad_phase/broad_phase.hpp"
#include "broad_phase/pair_sorter.hpp"
#include "broad_phase/resting_list.hpp"
#include "model/runtime.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// What makes an active body worth pairing: two bodies are if either has a trait that the other seeks.
struct Interest {
    std::uint16_t has = 0;
    std::uint16_t seeks = 0;
    std::uint32_t layers = 0;
    std::uint32_t masks = 0;
    CollisionGroup group = CollisionGroup::None; ///< If two bodies have the same one, they are not paired.

    void add(const Interest& other) {
        *this = {static_cast<std::uint16_t>(has | other.has), static_cast<std::uint16_t>(seeks | other.seeks),
                 layers | other.layers, masks | other.masks};
    }
    [[nodiscard]] bool matches(const Interest& other) const {
        const auto any = [](std::uint32_t bits) { return static_cast<unsigned>(bits != 0); };
        return (any((has & other.seeks) | (other.has & seeks)) & any(layers & other.masks) & any(other.layers & masks) &
                (static_cast<unsigned>(group == CollisionGroup::None) | static_cast<unsigned>(group != other.group))) !=
               0;
    }
};

/// Finds the pairs of bodies, at least one of them active, whose boxes meet. The result is the same list whichever
/// broad phase finds it.
class PairFinder {
public:
    /// `resting` holds the bodies that are not active.
    PairFinder(const State& state, BoxIndex& resting, Runtime& runtime);

    /// By slot. A body with an empty box takes no part.
    std::vector<Rect> boxes;
    std::vector<Interest> interests;
    // Only find() and the impact solver read these.
    std::vector<Flight> flights;
    bool anyFlight = false; ///< Some flight is known.
    bool anyLevel = false;  ///< Some interest has trait::level.

    /// Sorted. The first body of a pair is active; if both are, it is the only dynamic one, or has the lower slot.
    /// It leaves out flights that neither touch nor stay within the contact margin, and bodies that are near no gate of
    /// a level in a step of `seconds`.
    std::span<const IdPair> find(float seconds);
    /// Sorted, each with its lower index first. It is quick where few bodies are of interest to many others.
    /// findActive() and hasFound() cannot follow it.
    std::span<const IdPair> findSparse(std::uint32_t seekers, std::uint32_t sought);
    /// Whether find() listed this pair, whose first body is active.
    [[nodiscard]] bool hasFound(IdPair bodies) const {
        return m_sorter.contains(m_state.bodies[bodies.a].slot, bodies);
    }
    /// Appends the slots whose boxes meet `box`, perhaps more than once.
    void findActive(const Rect& box, std::vector<std::uint32_t>& slots) const { m_search->findMeeting(box, slots); }
    /// See BoxSearch::prefetch().
    void prefetchActive(Vec2 next, Vec2 later) const { m_search->prefetch(next, later); }

    /// After find(): the resting bodies with a Solid part, some more than once, or none if they are many.
    [[nodiscard]] std::span<const std::uint32_t> restingSolids() const {
        return std::span{m_restingSolids.boxes().ids}.first(m_restingSolids.size());
    }
    /// Fills an empty list with the resting bodies with a Solid part that may meet `box`, and any of them that woke
    /// since find().
    void findResting(const Rect& box, std::vector<std::uint32_t>& bodies) const;

private:
    /// What a pair must pass besides its boxes.
    enum class Pairing : std::uint8_t { Boxes, Solids, SolidsInFlight };

    /// Up to so many boxes are scanned faster than an index or a hash is searched. It changes only cost.
    static constexpr std::uint32_t mostScannedBoxes = 128;

    struct Finds {
        std::vector<IdPair> pairs; // A slot, and a body.
        std::vector<IdPair> candidates;
        std::vector<std::uint32_t> scratch;
        std::size_t compared = 0;
    };

    void start();
    void use(BroadPhase kind);
    void chooseSearch();
    void updateList(RestingList& list, std::uint32_t traits);
    void addActivePairs(std::span<IdPair> candidates, Finds& finds) const;
    /// `traits` has all that any active body seeks.
    void findAll(Pairing pairing, RestingList& list, std::uint32_t traits);
    /// Every pair of active bodies has one with a trait of `few`.
    void findAroundFew(std::uint32_t few);
    [[nodiscard]] bool missesLevel(IdPair slots) const;
    void findAmongActive(Pairing pairing);
    /// Returns false, having found nothing, if a sieve does not suit them.
    bool sieveFew();
    void searchFromFew();
    [[nodiscard]] bool mayMeetResting(std::uint32_t slot, std::uint32_t body) const;
    void searchResting();
    void searchRestingFromFew(std::uint32_t skipped);
    void searchFromResting(const RestingList& list);
    [[nodiscard]] std::span<IdPair> dropMissedTiles(std::span<IdPair> pairs) const;
    std::span<const IdPair> sort(PairOrder order);

    const State& m_state;
    BoxIndex& m_resting;
    Runtime& m_runtime;
    std::array<std::unique_ptr<BoxSearch>, 4> m_searches; // In the order of BroadPhase, without Auto.
    BoxSearch* m_search = nullptr;
    float m_seconds = 0;                   // Of the step.
    std::vector<std::uint32_t> m_fewSlots; // See findAroundFew().
    BoxColumns m_fewBoxes;                 // Theirs.
    BoxSieve m_sieve;                      // Of the same.
    RestingList m_restingSolids;
    RestingList m_restingOfInterest;      // To findSparse().
    std::vector<std::uint32_t> m_lastMet; // By slot: a resting body. All are `none` outside searchFromResting().
    std::vector<Apart<Finds>> m_finds;
    std::vector<std::span<const IdPair>> m_lists; // Of those.
    PairSorter m_sorter;
};

} // namespace carom::detail
