#include "report/passed_frames.hpp"

#include "model/swings.hpp"
#include "report/clashes.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Takes the time of a touch that was looked for as if a frame lasted the whole step, and gives that within the frame's
/// share. It is past the share if the body's path only gets there later.
float timeInShare(float time, Sweep sweep, std::uint32_t place, std::uint32_t frames) {
    const float share = 1 / static_cast<float>(frames);
    const float start = static_cast<float>(place) * share;
    return std::min(sweep == Sweep::Motion ? std::max(time, start) : start + time * share, 1.F);
}

/// Returns false if the frame is over by then.
bool retime(float& time, Sweep sweep, const PassedFrames::Showing& showing) {
    time = timeInShare(time, sweep, showing.place, showing.frames);
    return sweep != Sweep::Motion || time * static_cast<float>(showing.frames) <= static_cast<float>(showing.place + 1);
}

} // namespace

void PassedFrames::prepare(const State& state, PosedTree& scratch) {
    m_showings.clear();
    m_sweeps.clear();
    std::size_t posed = 0;
    for (std::uint32_t record = 0; record < state.passedFrames.size(); ++record) {
        const PassedFrame& passed = state.passedFrames[record];
        const std::uint32_t body = passed.body.index;
        if (!state.contains(passed.body) || state.bodies[body].slot == none)
            continue;
        const Tree* tree = &passed.form->tree(passed.frame);
        if (state.posingOf(body) != nullptr && passed.form->parts() == state.details[body].form->parts()) {
            if (++posed > m_posed.size())
                m_posed.emplace_back(scratch.tools());
            m_posed[posed - 1].show(passed.form->skeleton(passed.frame), state.posingOf(body)->now);
            tree = &m_posed[posed - 1].tree();
        }
        const std::uint32_t firstSweep = countOf(m_sweeps);
        if (passed.earlier.form)
            addPoseSweeps(state, passed.earlier, *tree, scratch, m_sweeps);
        m_showings.push_back({body, record, tree, {firstSweep, countOf(m_sweeps)}});
    }
    std::ranges::sort(m_showings, {}, [](const Showing& one) { return IdPair{one.body, one.record}; });
    for (auto first = m_showings.begin(); first != m_showings.end();) {
        const auto end = std::ranges::upper_bound(first, m_showings.end(), first->body, {}, &Showing::body);
        const auto passed = static_cast<std::uint32_t>(end - first);
        for (std::uint32_t place = 0; place < passed; ++place, ++first) {
            first->place = place;
            first->frames = passed + 1;
        }
    }
}

Body PassedFrames::bodyOf(const State& state, const Showing& showing) {
    Body body = state.bodies[showing.body];
    body.tree = showing.tree;
    body.traits = traitsOf(body);
    body.extraRadius = body.stride = 0;
    body.posed = showing.sweeps.size() > 0;
    return body;
}

void PassedFrames::scan(State& state, const ScanInput& input, std::span<const IdPair> pairs, Traversal traversal) {
    strikes.clear();
    clashes.clear();
    sightings.clear();
    if (state.passedFrames.empty()) {
        m_showings.clear();
        return;
    }
    m_findings.traversal = traversal;
    m_pairsByBody.clear();
    for (const IdPair pair : pairs) {
        for (const std::uint32_t body : {pair.a, pair.b}) {
            if (state.lastPassedFrameOf(body) != none)
                m_pairsByBody.emplace_back(body, pair);
        }
    }
    std::ranges::sort(m_pairsByBody);
    for (std::size_t i = 0; i < m_showings.size(); ++i) {
        const Showing& showing = m_showings[i];
        // The log tells swings apart by their times, so each frame's strikes, and what follows them, get their own.
        const double share = double{input.paths.seconds} / showing.frames;
        const double start = state.clock - share * (showing.frames - showing.place);
        scanFrame(state, input, showing, start + share / 3);
        const bool isLast = showing.place + 2 == showing.frames;
        const Tree& next = isLast ? *state.bodies[showing.body].tree : *m_showings[i + 1].tree;
        if (state.passedFrames[showing.record].endsSwing)
            rearmBody(state, showing.body, start + 2 * share / 3);
        else
            rearmNewWeapons(state, showing.body, *showing.tree, next, start + 2 * share / 3);
    }
}

void PassedFrames::scanFrame(State& state, const ScanInput& input, const Showing& showing, double time) {
    m_pairs.clear();
    for (const auto& entry :
         std::ranges::equal_range(m_pairsByBody, showing.body, {}, [](const auto& one) { return one.first; }))
        m_pairs.push_back(entry.second);
    ScanInput ofFrame = input;
    ofFrame.sweeps = sweepsOf(showing);
    m_findings.strikes.clear();
    m_findings.sightings.clear();
    const auto firstClash = static_cast<std::ptrdiff_t>(clashes.size());
    const Body actual = std::exchange(state.bodies[showing.body], bodyOf(state, showing));
    scanPairs(ofFrame, m_pairs, {}, m_findings);
    scanClashes(ofFrame, m_pairs, m_findings.traversal, clashes);
    state.bodies[showing.body] = actual;

    for (Strike& strike : m_findings.strikes) {
        if (strike.key.attacker.index != showing.body || !retime(strike.time, strike.weapon->sweep, showing))
            continue;
        state.strikes.note(state, strike.key, time);
        strikes.emplace_back(strike).logged = true;
    }
    auto kept = clashes.begin() + firstClash;
    for (Strike& clash : std::span{kept, clashes.end()}) {
        if (retime(clash.time, (clash.key.attacker.index == showing.body ? clash.weapon : clash.part)->sweep, showing))
            *kept++ = clash;
    }
    clashes.erase(kept, clashes.end());
    for (Sighting& sighting : m_findings.sightings) {
        if (sighting.touch.kind == TouchKind::Contact || sighting.time > 1)
            continue;
        sighting.time = timeInShare(sighting.time, Sweep::None, showing.place, showing.frames);
        sightings.emplace_back(sighting).gap = infinity;
    }
}

void PassedFrames::retimeLastFrames(std::span<Strike> found, bool areClashes) const {
    const auto retimeFor = [&](BodyId body, const LeafRef& weapon, float& time) {
        const auto first = std::ranges::lower_bound(m_showings, body.index, {}, &Showing::body);
        const bool passed = first != m_showings.end() && first->body == body.index;
        if (passed)
            time = timeInShare(time, weapon->sweep, first->frames - 1, first->frames);
        return passed;
    };
    for (Strike& strike : m_showings.empty() ? std::span<Strike>{} : found) {
        if (!retimeFor(strike.key.attacker, strike.weapon, strike.time) && areClashes)
            retimeFor(strike.key.target, strike.part, strike.time);
    }
}

} // namespace carom::detail
