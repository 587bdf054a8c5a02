#include "report/reporter.hpp"

#include "model/tolerances.hpp"
#include "report/blows.hpp"
#include "report/cells.hpp"
#include "report/clashes.hpp"
#include "report/path.hpp"
#include "simd/picking.hpp"

#include <atomic>

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t pairsPerPiece = 128; // Some tens of microseconds of work.
constexpr std::size_t piecesWorthJoiningApart = 8;
constexpr std::size_t posedTreesInCache = 4096;
constexpr std::size_t touchesPerBody = 4; // In a pile or a brawl.

/// Puts each body's corners together, in order of time. It takes no longer where many bodies have none. `unsorted` must
/// be as the last call left it.
void sortCorners(Paths& paths, std::vector<Corner>& unsorted) {
    for (const Corner& corner : unsorted)
        paths.cornersOf[corner.slot] = {};
    paths.cornersOf.resize(std::max(paths.cornersOf.size(), paths.motions.capacity()));
    unsorted.reserve(paths.corners.capacity());
    unsorted.assign(paths.corners.begin(), paths.corners.end());
    // Until a body has its places, `begin` counts its corners and `end` is 0.
    for (const Corner& corner : unsorted)
        ++paths.cornersOf[corner.slot].begin;
    std::uint32_t taken = 0;
    for (const Corner& corner : unsorted) {
        Range& own = paths.cornersOf[corner.slot];
        if (own.end == 0) {
            const std::uint32_t first = std::exchange(taken, taken + own.begin);
            own = {first, first};
        }
        paths.corners[own.end++] = corner;
    }
    const auto orderOf = [](const Corner& one) { return std::tuple{one.time, one.offset.x, one.offset.y, one.turned}; };
    for (Range own; own.end < taken;) {
        own = paths.cornersOf[paths.corners[own.end].slot];
        if (own.size() > 1)
            std::ranges::sort(sliceOf(paths.corners, own), {}, orderOf);
    }
}

/// Merges sightings with a few more, in the order of their bodies.
void mergeFew(std::span<const Sighting> many, std::span<const Sighting> few, std::vector<Sighting>& merged) {
    for (const Sighting& one : few) {
        const auto place = std::ranges::upper_bound(many, bodiesSeen(one), {}, bodiesSeen);
        merged.insert(merged.end(), many.begin(), place);
        merged.push_back(one);
        many = {place, many.end()};
    }
    merged.insert(merged.end(), many.begin(), many.end());
}

/// Keeps BodyPair::reported true to the touches.
void forgetEnded(std::span<const TouchEvent> events, ContactSet& contacts) {
    for (const TouchEvent& event : events.first(contacts.pairs.empty() ? 0 : events.size())) {
        if (event.phase != TouchPhase::End || event.kind != TouchKind::Contact)
            continue;
        for (const IdPair bodies : {IdPair{event.a.index, event.b.index}, IdPair{event.b.index, event.a.index}}) {
            if (const BodyPair* pair = contacts.find(bodies)) {
                contacts.pairs[static_cast<std::size_t>(pair - contacts.pairs.data())].reported = false;
                break;
            }
        }
    }
}

Interest interestOf(const Body& body) {
    const Extent& all = body.tree->all;
    const auto seeks = (body.traits & trait::wants) >> trait::wantShift | all.roles << trait::wantShift;
    return {body.traits, static_cast<std::uint16_t>(seeks), all.layers, all.masks};
}

/// Around the parts of a body that turned or was posed on its way, counted from its pivot. `box` is where they ended.
CAROM_INLINE Rect boxAroundTurn(const ScanInput& input, const Body& body, Rect box, float turned) {
    const Extent& all = body.tree->all;
    if (turned != 0) {
        const float reach = manhattan(box.center()) + all.radius;
        box = grown(box, turned * (all.coreRadius + manhattan(all.center - body.localCenter)));
        box = clipped(box, {{-reach, -reach}, {reach, reach}});
    }
    if (body.posed) [[unlikely]] {
        const std::uint32_t index = input.state.active[body.slot];
        for (const PoseSweep& sweep : std::ranges::equal_range(input.sweeps, index, {}, &PoseSweep::body))
            box = merged(box, grown({}, sweep.reach));
    }
    return box;
}

/// Around all the parts of an active body, all along the way that it went.
CAROM_INLINE Rect boxAroundPath(const ScanInput& input, const Body& body, const Motion& end, bool hasCorners) {
    const Extent& all = body.tree->all;
    if (all.empty())
        return emptyRect;
    Vec2 middle = end.offset * -0.5F;
    Vec2 half = absolute(middle);
    float turned = std::abs(end.turned);
    if (hasCorners && input.paths.cornersOf[body.slot].size() > 0) [[unlikely]] {
        const Path::Spread spread = Path{input.paths, body}.spread();
        middle = spread.offsets.center();
        half = spread.offsets.size() / 2;
        turned = spread.turn;
    }
    Vec2 own{all.radius, all.radius};
    if (body.isCentredOn(all) && !body.posed) {
        // A circle about its pivot is the same however it turns.
        if (const float swing = turned * all.coreRadius; all.coreRadius > 0)
            own = lower(turnedHalf(body.rotation, all.half) + Vec2{swing, swing}, own);
    } else {
        const bool isUpright = body.angle == 0;
        Vec2 arm = isUpright ? all.center - body.localCenter : turn(body.rotation, all.center - body.localCenter);
        own = lower(isUpright ? all.half : turnedHalf(body.rotation, all.half), own);
        if (turned != 0 || body.posed) {
            const Rect box = boxAroundTurn(input, body, {arm - own, arm + own}, turned);
            arm = box.center();
            own = box.size() / 2;
        }
        middle += arm;
    }
    middle += body.center.rounded();
    half += own;
    const float margin = ((body.traits & bitsOf(Role::Solid)) != 0 ? input.solidMargin : 0) + body.extraRadius +
                         padding(2 * (manhattan(middle) + half.x + half.y));
    half += {margin, margin};
    return {middle - half, middle + half};
}

} // namespace

void Reporter::clear() {
    m_threads[0].changes.partEvents.reuse(partEvents);
    bodyEvents.clear();
    hits.clear();
    clashes.clear();
}

std::uint32_t Reporter::describePaths(const State& state, Paths& paths, const Runtime& runtime, float skin,
                                      PairFinder& finder) {
    sortCorners(paths, m_unsortedCorners);
    collectPoseSweeps(state, m_earlier, m_sweeps);
    m_passed.prepare(state, m_earlier);
    const ScanInput input{state, paths, runtime, m_sweeps, tolerance::contactMargin + skin};
    finder.boxes.resize(state.active.size());
    finder.interests.resize(state.active.size());
    std::atomic<std::uint32_t> traits = 0;
    runtime.workers.split(state.active.size(), bodiesWorthAThread, [&](Chunk chunk) {
        const Range range = chunk.of(state.active.size());
        const std::span bodies = state.bodies;
        const std::span active = state.active;
        const std::span interests = finder.interests;
        const std::span boxes = finder.boxes;
        const std::span motions = paths.motions;
        const bool hasCorners = !paths.corners.empty();
        std::uint32_t own = 0;
        for (std::uint32_t slot = range.begin; slot < range.end; ++slot) {
            const Body& body = bodies[active[slot]];
            own |= body.traits;
            interests[slot] = interestOf(body);
            boxes[slot] = boxAroundPath(input, body, motions[slot], hasCorners);
        }
        traits |= own;
    });
    for (const PassedFrames::Showing& showing : m_passed.showings()) {
        const Body body = PassedFrames::bodyOf(state, showing);
        ScanInput ofFrame = input;
        ofFrame.sweeps = m_passed.sweepsOf(showing);
        traits |= body.traits;
        finder.interests[body.slot].add(interestOf(body));
        finder.boxes[body.slot] = merged(
            finder.boxes[body.slot], boxAroundPath(ofFrame, body, paths.motions[body.slot], !paths.corners.empty()));
    }
    // LoneContacts goes through gates in a way of its own, and leaves no trace of those that it opens.
    constexpr std::uint32_t ofLoneContacts = trait::plain | trait::dynamic | bitsOf(Role::Solid) << trait::wantShift;
    m_seeksLoneContacts = (traits & ofLoneContacts) == ofLoneContacts && runtime.settings.gates && !runtime.tracing;
    return (traits & trait::wants) >> trait::wantShift;
}

/// The first thread's list becomes the whole, so the items that it starts with stay where they are, and in its cache.
template <typename Item, typename ListOf>
void Reporter::join(Range Piece::*range, const ListOf& listOf, std::vector<Item>& whole) {
    std::swap(whole, listOf(m_threads[0]));
    std::size_t end = whole.size();
    for (ThreadData& data : std::span{m_threads}.subspan(1))
        end += listOf(data).size();
    whole.resize(end);
    for (std::size_t i = m_pieces.size(); i-- > 0;) {
        const Piece& piece = m_pieces[i];
        const std::span items = sliceOf(piece.thread == 0 ? whole : listOf(m_threads[piece.thread]), piece.*range);
        if (items.data() + items.size() != whole.data() + end)
            std::ranges::copy_backward(items, whole.data() + end);
        end -= items.size();
    }
}

void Reporter::report(State& state, const Paths& paths, Runtime& runtime, float skin, std::span<const IdPair> pairs) {
    makeRoom(state);
    m_pairs = pairs;
    const ScanInput input{state, paths, runtime, m_sweeps, tolerance::contactMargin + skin, m_seeksLoneContacts};
    m_passed.scan(state, input, m_pairs, runtime.traversal());
    m_pushes.assign(m_passed.sightings.begin(), m_passed.sightings.end());
    if (state.seekers > 0 || !m_pushes.empty())
        collectPushes(state, paths);
    scan(input, state.touches, runtime);
    joinPieces(state, runtime.workers);
    deliver(state, input, runtime);
}

/// The lists of a busy step are joined and sorted by two threads.
void Reporter::joinPieces(State& state, const Workers& workers) {
    const auto ofParts = [&] {
        join(
            &Piece::partEvents, [](ThreadData& data) -> auto& { return data.changes.partEvents.finished(); },
            partEvents);
        join(
            &Piece::strikes, [](ThreadData& data) -> auto& { return data.findings.strikes; }, m_strikes);
        forgetEnded(partEvents, state.contacts);
        m_partSorter.sort(partEvents);
    };
    const auto ofBodies = [&] {
        join(
            &Piece::touches, [](ThreadData& data) -> auto& { return data.changes.touches.finished(); }, state.touches);
        join(
            &Piece::bodyEvents, [](ThreadData& data) -> auto& { return data.changes.bodyEvents; }, bodyEvents);
        m_bodySorter.sort(bodyEvents);
    };
    workers.forEach(2, m_pieces.size() >= piecesWorthJoiningApart ? 1 : 2, [&](std::uint32_t half) {
        if (half == 0)
            ofParts();
        else
            ofBodies();
    });
}

/// Leaves room for a step that is much busier than those so far, so that it need not allocate. Any thread may take
/// every piece, and lists trade places, so all those of a whole step get the same room.
void Reporter::makeRoom(State& state) {
    // Moving the lists is a hitch, since the system must provide each page anew. Room that stays unused needs no page.
    const std::size_t expected =
        state.seekers > 0 ? std::min<std::size_t>(touchesPerBody * state.seekers, 16'000) + 64 : 0;
    const std::size_t room = std::max({expected > 0 ? std::bit_ceil(expected) : 0, state.touches.capacity(),
                                       partEvents.capacity(), bodyEvents.capacity(), m_strikes.capacity()});
    if (room <= m_room)
        return;
    m_room = room;
    const auto reserve = [room](auto&... arrays) { (arrays.reserve(room), ...); };
    reserve(partEvents, bodyEvents, hits, state.touches, m_pushes, m_order, m_partSorter, m_bodySorter, m_strikes);
    m_pieces.reserve(room / pairsPerPiece + 1);
    for (ThreadData& data : m_threads) {
        reserve(data.findings.sightings, data.findings.earlier, data.findings.strikes, data.merged);
        data.changes.reserveScratch(std::min(room, 8 * pairsPerPiece));
        data.findings.lone.reserve(2 * pairsPerPiece);
        reserve(data.changes.touches, data.changes.partEvents, data.changes.bodyEvents);
    }
}

void Reporter::scan(const ScanInput& input, std::span<TouchRecord> touches, Runtime& runtime) {
    for (std::uint32_t thread = 0; thread < m_threads.size(); ++thread) {
        ThreadData& data = m_threads[thread];
        data.findings.traversal = runtime.traversal({thread, countOf(m_threads)});
        data.findings.strikes.clear();
        data.changes.start(runtime.workers);
    }
    m_pieces.resize(std::max<std::size_t>(m_pairs.size() / pairsPerPiece, 1));
    // The game poses trees on this thread. Passing one to another core and back costs more than a pair or two.
    // While the other threads are idle, one thread's lists spare the step a join.
    const std::size_t posed = input.state.posings.size();
    const bool staysHere = !runtime.workers.areInUse() || (posed <= posedTreesInCache && m_pairs.size() < 2 * posed);
    runtime.workers.deal(countOf(m_pieces), staysHere ? m_pieces.size() : 1, [&](Chunk piece, std::uint32_t thread) {
        ThreadData& data = m_threads[thread];
        const auto counts = [&] {
            return std::array{countOf(data.changes.touches), countOf(data.changes.partEvents),
                              countOf(data.changes.bodyEvents), countOf(data.findings.strikes)};
        };
        const std::array from = counts();
        scanPiece(input, touches, piece.of(m_pairs.size()), data);
        const std::array to = counts();
        m_pieces[piece.index] = {thread, {from[0], to[0]}, {from[1], to[1]}, {from[2], to[2]}, {from[3], to[3]}};
    });
    for (const ThreadData& data : m_threads)
        runtime.count(data.findings.traversal);
}

/// A piece has a run of the pairs, and the pushes and earlier touches from its first pair up to the next piece's.
void Reporter::scanPiece(const ScanInput& input, std::span<TouchRecord> touches, Range range, ThreadData& data) {
    const auto ownOf = [&](auto& sorted, auto bodiesOfItem) {
        const auto from = [&](std::uint32_t pair) {
            return std::ranges::lower_bound(sorted, keyOf(m_pairs[pair]), {}, bodiesOfItem);
        };
        return std::span{range.begin > 0 ? from(range.begin) : sorted.begin(),
                         range.end < m_pairs.size() ? from(range.end) : sorted.end()};
    };
    auto& [findings, merged, changes] = data;
    findings.sightings.clear();
    const auto before = ownOf(touches, [](const TouchRecord& touch) { return bodiesOf(touch); });
    scanPairs(input, m_pairs.subspan(range.begin, range.size()), before, findings);

    const auto pushes = ownOf(m_pushes, bodiesSeen);
    merged.clear();
    if (!pushes.empty())
        mergeFew(findings.sightings, pushes, merged);
    changes.find(input.state, before, findings.earlier.gaps.data(), pushes.empty() ? findings.sightings : merged);
}

void Reporter::collectPushes(State& state, const Paths& paths) {
    const auto isReported = [&](IdPair bodies) {
        return hasAny(state.bodies[bodies.a].report | state.bodies[bodies.b].report, Report::Contacts);
    };
    // A lasting contact adds nothing to a touch that has begun. Its pairs come in order, with either body first.
    std::array finders{TouchFinder{state.touches}, TouchFinder{state.touches}};
    const auto isOld = [&](IdPair bodies, PartRef partA, PartRef partB) {
        const auto [a, b] = bodies;
        return a < b ? hasTouch(finders[0].find({state.idOf(a), state.idOf(b)}), TouchKind::Contact, partA, partB)
                     : hasTouch(finders[1].find({state.idOf(b), state.idOf(a)}), TouchKind::Contact, partB, partA);
    };
    const auto add = [&](const ContactImpulse& push) {
        // It is filled in where it lies, since copying a record that has just been written stalls the processor.
        const bool inOrder = push.bodies.a < push.bodies.b;
        const auto [a, b] = std::minmax(push.bodies.a, push.bodies.b);
        Sighting& sighting = m_pushes.emplace_back(blankOf<Sighting>);
        TouchRecord& touch = sighting.touch;
        touch.a = state.idOf(a);
        touch.b = state.idOf(b);
        touch.partA = inOrder ? push.partA : push.partB;
        touch.partB = inOrder ? push.partB : push.partA;
        touch.materialA = inOrder ? push.materialA : push.materialB;
        touch.materialB = inOrder ? push.materialB : push.materialA;
        // Copying an empty cell would stall it too.
        if (state.bodies[a].tree->grid || state.bodies[b].tree->grid) {
            touch.cellA = cellPushedAt(state.bodies[a], touch.partA->key, push.point, paths.seconds);
            touch.cellB = cellPushedAt(state.bodies[b], touch.partB->key, push.point, paths.seconds);
        }
        sighting.start.position = touch.point = push.point;
        sighting.start.rotation = touch.normal = inOrder ? push.normal : -push.normal;
        sighting.time = push.time;
        sighting.impulse = push.impulse;
    };
    for (const ContactImpulse& push : paths.pushes) {
        if (push.impulse > 0 && isReported(push.bodies))
            add(push);
    }
    const std::span pairs = state.contacts.pairs;
    const auto mayBeNew = [&](std::size_t i) {
        return bitIf(!pairs[i].reported) & bitIf(pairs[i].contacts.size() > 0);
    };
    forEachPicked(pairs.size(), mayBeNew, [&](std::size_t i) {
        BodyPair& pair = pairs[i];
        if (!isReported(pair.bodies))
            return;
        pair.reported = true;
        for (const LeafContact& contact : state.contacts.of(pair)) {
            if (contact.total > 0 && isOld(pair.bodies, contact.partA, contact.partB))
                continue;
            pair.reported = false;
            if (contact.total > 0)
                add({pair.bodies, contact.partA, contact.partB, pair.pivot + contact.middle(), contact.normal, 0,
                     contact.total, 0, contact.material.idA, contact.material.idB});
        }
    });
    std::ranges::sort(m_pushes, {}, bodiesSeen);
}

void Reporter::deliver(State& state, const ScanInput& input, Runtime& runtime) {
    std::vector<Strike>& strikes = m_strikes;
    Traversal traversal = runtime.traversal();
    m_clashes.clear();
    if (state.clashers > 0)
        scanClashes(input, m_pairs, traversal, m_clashes);
    runtime.count(traversal);
    m_passed.retimeLastFrames(strikes, false);
    m_passed.retimeLastFrames(m_clashes, true);
    strikes.insert(strikes.begin(), m_passed.strikes.begin(), m_passed.strikes.end());
    m_clashes.insert(m_clashes.end(), m_passed.clashes.begin(), m_passed.clashes.end());
    deliverBlows(state, input.paths, strikes, m_clashes, m_order, hits, clashes);
}

} // namespace carom::detail
