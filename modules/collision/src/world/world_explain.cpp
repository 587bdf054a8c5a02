/// World::explain: goes through the rules that a step applies to two bodies, and names the one that keeps them apart.
#include "collide/one_way.hpp"
#include "model/swings.hpp"
#include "world/world_data.hpp"

#include <set>
#include <tuple>

namespace carom {
namespace {

using namespace detail;

/// One of the two bodies, with the parts that are switched off as well as the others.
struct ExplainedBody {
    ExplainedBody(const State& state, std::uint32_t which)
        : index(which), body(state.bodies[which]), details(state.details[which]), label(labelOf(state, which)),
          edits(editsWithPoses(state, which)), tree(details.form->treeWithAllParts(details.playback.frame, edits)) {}

    [[nodiscard]] PlacedTree placed(Point zero) const {
        PlacedTree result = body.placed(index, zero);
        result.tree = &tree;
        return result;
    }

    [[nodiscard]] bool isSwitchedOn(const Leaf& leaf) const {
        return std::ranges::none_of(details.form->edits(), [&](const PartEdit& edit) {
            return !edit.enabled && leaf.part->isInside(edit.part);
        });
    }

    /// One leaf for each combination of part, role and layers, which is all that the rules look at.
    [[nodiscard]] std::vector<const Leaf*> kindsOfLeaf(Role roles) const {
        std::vector<const Leaf*> kinds;
        std::set<std::tuple<std::size_t, Role, std::uint32_t, std::uint32_t>> seen;
        const auto collect = [&](const Tree& from) {
            for (const Leaf& leaf : from.leaves) {
                if (hasAny(leaf.role, roles) && seen.emplace(leaf.part->index, leaf.role, leaf.layer, leaf.mask).second)
                    kinds.push_back(&leaf);
            }
        };
        collect(tree);
        if (tree.grid)
            std::ranges::for_each(*tree.grid->tiles, collect);
        return kinds;
    }

    [[nodiscard]] std::string labelOfPart(const Leaf& leaf) const {
        return leaf.part->path.empty() ? label : "part " + inQuotes(leaf.part->path) + " of " + label;
    }

    std::uint32_t index;
    const Body& body;
    const Details& details;
    std::string label;
    std::vector<PartEdit> edits;
    Tree tree;
};

enum class MeetingKind : std::uint8_t { Contact, Sensing, Strike };

/// A leaf of each body, and what keeps the two apart.
struct ExplainedLeaves {
    const Leaf* a = nullptr;
    const Leaf* b = nullptr;
    MissReason reason = MissReason::Roles;
    Proximity near{};
};

std::string layerNumbers(std::uint32_t bits) {
    std::string numbers;
    while (bits != 0)
        numbers.append(numbers.empty() ? "" : ", ").append(std::to_string(takeLowestBit(bits)));
    return "{" + numbers + "}";
}

/// To a hundredth, unless that would make it 0.
std::string roughly(double gap) {
    return text(gap < 0.01 ? gap : std::round(gap * 100) / 100);
}

/// Explains one kind of meeting. In a strike, the first body is the attacker.
class Explainer {
public:
    Explainer(const Core& core, const ExplainedBody& a, const ExplainedBody& b, MeetingKind meeting)
        : m_core(core), m_a(a), m_b(b), m_meeting(meeting),
          m_rolesA(meeting == MeetingKind::Contact ? Role::Solid
                                                   : (meeting == MeetingKind::Strike ? Role::Hit : Role::Any)),
          m_rolesB(meeting == MeetingKind::Strike ? Role::Hurt : m_rolesA),
          m_zero((a.tree.all.radius <= b.tree.all.radius ? a : b).body.center) {}

    [[nodiscard]] PairFinding finding() const {
        if (m_a.body.disabled || m_b.body.disabled)
            return ofBodies(MissReason::BodySwitchedOff, (m_a.body.disabled ? m_a : m_b).label + " is switched off");
        const ExplainedLeaves kinds = mostPromisingKinds();
        if (kinds.a == nullptr)
            return ofBodies(MissReason::Roles, missingRoles());
        if (PairFinding filtered = byFilters(); filtered.reason != MissReason::None)
            return filtered;
        // Parts that touch are what the game expects to meet, even if others further off could.
        ExplainedLeaves leaves = mostPromisingTouch();
        if (leaves.a == nullptr)
            leaves = kinds.reason == MissReason::None ? nearestThatCouldMeet() : kinds;
        if (leaves.a == nullptr)
            return ofBodies(MissReason::Roles, "the tiles that could meet the other body are in no cell of their grid");
        const float gap = leaves.reason == MissReason::Distance ? leaves.near.distance : 0;
        return {leaves.reason, Part{leaves.a->part}, Part{leaves.b->part}, gap, sentenceFor(leaves)};
    }

private:
    static PairFinding ofBodies(MissReason reason, std::string sentence) {
        return {reason, {}, {}, 0, std::move(sentence)};
    }

    static bool isMorePromising(MissReason reason, MissReason other) {
        return other != MissReason::None && (reason == MissReason::None || reason > other);
    }

    [[nodiscard]] bool haveRoles(const Leaf& a, const Leaf& b) const {
        return hasAny(a.role, m_rolesA) && hasAny(b.role, m_rolesB) &&
               (m_meeting != MeetingKind::Sensing || hasAny(a.role | b.role, Role::Sensor));
    }

    [[nodiscard]] PairFinding byFilters() const {
        const State& state = m_core.state;
        if (m_meeting == MeetingKind::Sensing)
            return {};
        for (const auto& [owned, owner] : {std::pair{&m_a, &m_b}, std::pair{&m_b, &m_a}}) {
            if (owned->details.hitRules.owner == state.idOf(owner->index))
                return ofBodies(MissReason::Owner, owner->label + " is the owner of " + owned->label);
        }
        if (const CollisionGroup group = m_a.details.group; group != CollisionGroup::None && group == m_b.details.group)
            return ofBodies(MissReason::Group,
                            "both are in collision group " + std::to_string(static_cast<std::uint32_t>(group)));
        const IgnoredPairs::Entry entry = state.ignored.find(state.idOf(m_a.index), state.idOf(m_b.index));
        if (entry.byGame)
            return ofBodies(MissReason::IgnoredPair, "setPairIgnored() has told them to ignore each other");
        if (entry.isIgnored())
            return ofBodies(MissReason::Joint, "they have a joint whose `collide` is false");
        return {};
    }

    /// What keeps two leaves apart wherever they are.
    [[nodiscard]] MissReason byRules(const Leaf& a, const Leaf& b) const {
        const State& state = m_core.state;
        const auto canBeStopped = [&](const ExplainedBody& one) {
            return one.body.isDynamic() || state.characterOf(one.index) != nullptr;
        };
        if (!m_a.isSwitchedOn(a) || !m_b.isSwitchedOn(b))
            return MissReason::PartSwitchedOff;
        if (!a.meets(b))
            return MissReason::Layers;
        if (m_meeting == MeetingKind::Contact && !canBeStopped(m_a) && !canBeStopped(m_b))
            return MissReason::BodyTypes;
        if (m_meeting == MeetingKind::Strike && !isArmed(state, {state.idOf(m_a.index), state.idOf(m_b.index), a.part}))
            return MissReason::Swing;
        return MissReason::None;
    }

    /// What lets two solids pass although they touch.
    [[nodiscard]] MissReason byVerdict(const Leaf& a, const Leaf& b, const Proximity& near) const {
        if (!blocks(m_a.body, a.oneWay, m_b.body, b.oneWay, near.normal, -near.distance, false))
            return MissReason::OneWay;
        if (m_core.state.inPredicate || !m_core.veto.concerns(m_a.body, m_b.body) ||
            (!m_a.body.isDynamic() && !m_b.body.isDynamic()))
            return MissReason::None;
        ContactVeto veto;
        veto.predicate = m_core.veto.predicate;
        const bool accepted =
            veto.accepts(m_core.state, {m_a.index, m_b.index}, a, b, (m_zero + near.middle()).rounded(), near.normal);
        veto.finishStep();
        return accepted ? MissReason::None : MissReason::Predicate;
    }

    [[nodiscard]] ExplainedLeaves mostPromisingKinds() const {
        const std::vector<const Leaf*> others = m_b.kindsOfLeaf(m_rolesB);
        ExplainedLeaves best;
        for (const Leaf* a : m_a.kindsOfLeaf(m_rolesA)) {
            for (const Leaf* b : others) {
                if (!haveRoles(*a, *b))
                    continue;
                const MissReason reason = byRules(*a, *b);
                if (reason == MissReason::None)
                    return {a, b, reason};
                if (isMorePromising(reason, best.reason))
                    best = {a, b, reason};
            }
        }
        return best;
    }

    [[nodiscard]] ExplainedLeaves mostPromisingTouch() const {
        const bool solid = m_meeting == MeetingKind::Contact;
        ExplainedLeaves best;
        forEachPairWithin(solid ? tolerance::contactMargin : 0, [&](ExplainedLeaves leaves) {
            if (solid && leaves.reason == MissReason::None)
                leaves.reason = byVerdict(*leaves.a, *leaves.b, leaves.near);
            if (isMorePromising(leaves.reason, best.reason))
                best = leaves;
        });
        return best;
    }

    /// Looks further and further, so that the cost follows the gap and not the size of a level.
    [[nodiscard]] ExplainedLeaves nearestThatCouldMeet() const {
        const auto reach = [&](const ExplainedBody& one) {
            return manhattan(one.placed(m_zero).frame.apply(one.tree.all.center)) + one.tree.all.radius;
        };
        ExplainedLeaves best;
        for (float range = 1; best.a == nullptr && range <= 2 * (reach(m_a) + reach(m_b) + 1); range *= 2) {
            forEachPairWithin(range, [&](const ExplainedLeaves& leaves) {
                if (leaves.reason == MissReason::None && leaves.near.distance < best.near.distance)
                    best = {leaves.a, leaves.b, MissReason::Distance, leaves.near};
            });
        }
        return best;
    }

    /// Unlike forEachLeafPair(), this also visits leaves whose layers do not meet.
    template <typename Visit>
    void forEachPairWithin(float range, const Visit& visit) const {
        const bool aIsOuter = m_a.tree.all.radius <= m_b.tree.all.radius;
        const PlacedTree outer = (aIsOuter ? m_a : m_b).placed(m_zero);
        const PlacedTree inner = (aIsOuter ? m_b : m_a).placed(m_zero);
        Traversal traversal{m_core.kernels.testGates};
        forEveryLeaf(*outer.tree, [&](const LeafRef& first) {
            const Convex shape = outer.shapeOf(first);
            const Rect core = shape.coreBounds();
            const GateProbe probe = probeFor({core.center(), core.size() / 2, shape.radius}, {}, range);
            forEachLeafNear(inner, probe, traversal, [&](const LeafRef& second) {
                const Leaf& a = aIsOuter ? *first.leaf : *second.leaf;
                const Leaf& b = aIsOuter ? *second.leaf : *first.leaf;
                if (!haveRoles(a, b))
                    return;
                const Proximity near = proximity(shape, inner.shapeOf(second));
                if (near.distance <= range)
                    visit(ExplainedLeaves{&a, &b, byRules(a, b), aIsOuter ? near : mirrored(near)});
            });
        });
    }

    [[nodiscard]] std::string missingRoles() const {
        const auto frameOf = [](const ExplainedBody& one) {
            const bool animated = one.details.form->animation() != nullptr;
            return animated ? " in frame " + std::to_string(one.details.playback.frame) : std::string{};
        };
        const bool firstLacks = m_a.kindsOfLeaf(m_rolesA).empty();
        const ExplainedBody& lacking = firstLacks ? m_a : m_b;
        if (m_meeting == MeetingKind::Sensing) {
            const bool empty = firstLacks || m_b.kindsOfLeaf(m_rolesB).empty();
            return empty ? lacking.label + " has no shape" + frameOf(lacking) : "neither has a Sensor part";
        }
        const char* role = m_meeting == MeetingKind::Contact ? "Solid" : (firstLacks ? "Hit" : "Hurt");
        return lacking.label + " has no " + role + " part" + frameOf(lacking);
    }

    [[nodiscard]] std::string sentenceFor(const ExplainedLeaves& leaves) const {
        const std::string a = m_a.labelOfPart(*leaves.a);
        const std::string b = m_b.labelOfPart(*leaves.b);
        const auto maskLacks = [](const std::string& masked, const std::string& other, const Leaf& ofOther) {
            return "the mask of " + masked + " has none of the layers " + layerNumbers(ofOther.layer) + " of " + other;
        };
        switch (leaves.reason) {
        case MissReason::PartSwitchedOff:
            return (m_a.isSwitchedOn(*leaves.a) ? b : a) + " is switched off";
        case MissReason::Layers:
            return (leaves.a->mask & leaves.b->layer) == 0 ? maskLacks(a, b, *leaves.b) : maskLacks(b, a, *leaves.a);
        case MissReason::BodyTypes:
            return "neither is dynamic or moved by a Mover, so nothing stops either";
        case MissReason::Swing:
            return m_a.details.hitRules.pierce ? a + " has already struck " + m_b.label + " in this swing"
                                               : m_a.label + " does not pierce, and has already struck in this swing";
        case MissReason::Distance:
            return a + " is " + roughly(leaves.near.distance) + " px from " + b + noteOnSweeps(leaves);
        case MissReason::OneWay:
            return leaves.a->isOneWay() ? a + " is one-way, and lets " + b + " pass"
                                        : b + " is one-way, and lets " + a + " pass";
        case MissReason::Predicate:
            return "the contact predicate refuses " + a + " against " + b;
        default:
            return a + " meets " + b + noteOnReports();
        }
    }

    [[nodiscard]] const char* noteOnSweeps(const ExplainedLeaves& leaves) const {
        const Leaf& seeker =
            m_meeting == MeetingKind::Strike || hasAny(leaves.a->role, Role::Sensor) ? *leaves.a : *leaves.b;
        const bool unswept = m_meeting != MeetingKind::Contact && seeker.sweep == Sweep::None;
        return unswept ? ", and Sweep::None misses what is passed within a step" : "";
    }

    [[nodiscard]] const char* noteOnReports() const {
        const bool silent =
            m_meeting == MeetingKind::Contact && !hasAny(m_a.body.report | m_b.body.report, Report::Contacts);
        return silent ? ", with no event, since neither body has Report::Contacts" : "";
    }

    const Core& m_core;
    const ExplainedBody& m_a;
    const ExplainedBody& m_b;
    MeetingKind m_meeting;
    Role m_rolesA;
    Role m_rolesB;
    Point m_zero; // Of all coordinates here.
};

} // namespace

PairExplanation World::explain(BodyId a, BodyId b) const {
    const ExplainedBody first{m_data->state, indexOf(m_data->state, a)};
    const ExplainedBody second{m_data->state, indexOf(m_data->state, b)};
    if (a == b)
        throw Error(first.label + ": the parts of one body never meet each other, so explain() needs two bodies");
    PairExplanation all{Explainer{*m_data, first, second, MeetingKind::Contact}.finding(),
                        Explainer{*m_data, first, second, MeetingKind::Sensing}.finding(),
                        Explainer{*m_data, first, second, MeetingKind::Strike}.finding(),
                        Explainer{*m_data, second, first, MeetingKind::Strike}.finding()};
    std::swap(all.bStrikesA.partA, all.bStrikesA.partB);
    const auto addLine = [&](const std::string& question, const PairFinding& finding) {
        all.text += question + (finding.reason == MissReason::None ? ": yes, " : ": no, ") + finding.text + ".\n";
    };
    addLine("contact", all.contact);
    addLine("sensor", all.sensor);
    addLine(first.label + " strikes", all.aStrikesB);
    addLine(second.label + " strikes", all.bStrikesA);
    return all;
}

} // namespace carom
