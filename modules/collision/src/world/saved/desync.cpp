/// findDesync. Causes are looked for before their effects: a call that differs also wakes bodies and marks them.
#include "geometry/check.hpp"
#include "world/saved/comparer.hpp"

#include <carom/collision/desync.hpp>

namespace carom {
namespace detail::saved {
namespace {

using Finding = std::optional<Desync>;

/// What an item of a list belongs to. Items are ordered by it where they are ordered at all.
struct Owner {
    std::uint32_t body = none;
    std::uint32_t other = none;
    PartRef part = nullptr;

    [[nodiscard]] auto order() const { return std::tuple{body, other, part != nullptr ? part->key : 0}; }
};

std::string onlyIn(bool first) {
    return first ? "is only in the first world" : "is only in the second world";
}

std::string titleOf(const char* noun, const std::shared_ptr<const std::string>& name, std::uint32_t index) {
    const std::string number = std::to_string(index);
    return std::string{noun} + " " + (name ? inQuotes(*name) + " (" + number + ")" : number);
}

class DesyncSearch {
public:
    DesyncSearch(SavedWorld& first, SavedWorld& second) : m_first(first), m_second(second), m_comparer(first, second) {}

    Finding run() {
        for (const auto stage : {&DesyncSearch::inBodies, &DesyncSearch::inJoints, &DesyncSearch::inFilters,
                                 &DesyncSearch::inSettings, &DesyncSearch::inSlots, &DesyncSearch::inHistory,
                                 &DesyncSearch::inBookkeeping, &DesyncSearch::inPendingMoves,
                                 &DesyncSearch::inEarlierFrames, &DesyncSearch::inSleep, &DesyncSearch::inCaches}) {
            if (Finding found = (this->*stage)())
                return found;
        }
        return std::nullopt;
    }

private:
    static bool hasBody(const SavedWorld& world, std::uint32_t index) {
        return index < world.bodies.size() && world.bodies[index].form != none;
    }
    static bool hasJoint(const SavedWorld& world, std::uint32_t index) {
        return index < world.joints.size() && world.joints[index].joint.exists();
    }

    [[nodiscard]] std::string bodyTitle(std::uint32_t index) const {
        const SavedWorld& world = hasBody(m_first, index) ? m_first : m_second;
        return titleOf("body", hasBody(world, index) ? world.bodies[index].details.name : nullptr, index);
    }

    [[nodiscard]] Desync ofBody(std::uint32_t index, const Difference& difference) const {
        const SavedWorld& world = hasBody(m_first, index) ? m_first : m_second;
        const std::string part = difference.part.value_or("").empty() ? "" : ", part " + inQuotes(*difference.part);
        return {{index, index < world.bodies.size() ? world.bodies[index].body.generation : 1},
                {},
                difference.part,
                bodyTitle(index) + part + ": " + difference.text};
    }

    [[nodiscard]] Desync ofJoint(std::uint32_t index, const std::string& what) const {
        const JointDetails& details = (hasJoint(m_first, index) ? m_first : m_second).joints[index].details;
        return {{}, {index, details.generation}, {}, titleOf("joint", details.name, index) + ": " + what};
    }

    /// Compares one list of fields of each body. Both worlds have the same bodies.
    template <typename List>
    Finding inEachBody(const List& list) {
        for (std::uint32_t index = 0; index < m_first.bodies.size(); ++index) {
            if (!hasBody(m_first, index))
                continue;
            if (const auto found = m_comparer.items(m_first.bodies[index], m_second.bodies[index], list))
                return ofBody(index, *found);
        }
        return std::nullopt;
    }

    /// Compares two lists item by item, with `differ(a, b)`.
    template <typename Item, typename OwnerOf, typename Differ>
    Finding inList(const char* noun, std::vector<Item>& a, std::vector<Item>& b, const OwnerOf& ownerOf,
                   const Differ& differ) {
        for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
            const Owner inA = i < a.size() ? ownerOf(a[i]) : Owner{};
            const Owner inB = i < b.size() ? ownerOf(b[i]) : Owner{};
            const bool matched = i < a.size() && i < b.size() && inA.order() == inB.order();
            const std::optional<Difference> found = matched ? differ(a[i], b[i]) : std::nullopt;
            if (matched && !found)
                continue;
            const Owner& owner = inA.order() < inB.order() ? inA : inB;
            const std::string item =
                std::string{"its "} + noun + (owner.other != none ? " with " + bodyTitle(owner.other) : "");
            const std::string what = found ? ": " + found->text : " " + onlyIn(&owner == &inA);
            return ofBody(owner.body, {item + what, owner.part ? std::optional{owner.part->path} : std::nullopt});
        }
        return std::nullopt;
    }

    template <typename Item, typename OwnerOf>
    Finding inList(const char* noun, std::vector<Item> SavedWorld::*list, const OwnerOf& ownerOf) {
        return inList(noun, m_first.*list, m_second.*list, ownerOf, [&](Item& a, Item& b) {
            return m_comparer.items(a, b, [](Archive& io, Item& item) { fields(io, item); });
        });
    }

    /// Compares a list of fields of the worlds themselves.
    template <typename List>
    Finding inWorld(const List& list) {
        const auto found = m_comparer.items(m_first, m_second, list);
        return found ? Finding{Desync{.message = "the world: " + found->text}} : std::nullopt;
    }

    Finding inBodies() {
        const auto generation = [](Archive& io, std::uint32_t& value) { io.whole("generation", value); };
        for (std::uint32_t index = 0; index < std::max(m_first.bodies.size(), m_second.bodies.size()); ++index) {
            if (hasBody(m_first, index) != hasBody(m_second, index))
                return ofBody(index, {"it " + onlyIn(hasBody(m_first, index))});
            if (!hasBody(m_first, index))
                continue;
            SavedBody& a = m_first.bodies[index];
            SavedBody& b = m_second.bodies[index];
            auto found = m_comparer.items(a.body.generation, b.body.generation, generation);
            found = found ? found : m_comparer.forms(a.form, b.form);
            found = found ? found : m_comparer.poses(a, b);
            found = found ? found : m_comparer.items(a, b, bodyFields);
            if (found)
                return ofBody(index, *found);
        }
        return std::nullopt;
    }

    template <typename List>
    Finding inEachJoint(const List& list) {
        for (std::uint32_t index = 0; index < std::max(m_first.joints.size(), m_second.joints.size()); ++index) {
            if (hasJoint(m_first, index) != hasJoint(m_second, index))
                return ofJoint(index, "it " + onlyIn(hasJoint(m_first, index)));
            if (!hasJoint(m_first, index))
                continue;
            if (const auto found = m_comparer.items(m_first.joints[index], m_second.joints[index], list))
                return ofJoint(index, found->text);
        }
        return std::nullopt;
    }

    Finding inJoints() {
        return inEachJoint([](Archive& io, SavedJoint& joint) { fields(io, joint); });
    }

    Finding inFilters() {
        return inList("ignored pair", &SavedWorld::ignored, [](IdPair pair) { return Owner{pair.a, pair.b}; });
    }

    Finding inSettings() { return inWorld(worldFields); }

    /// Whether the next bodies and joints will get the same handles.
    Finding inSlots() {
        return inWorld([](Archive& io, SavedWorld& world) {
            io.indices("a free slot for a body", world.freeBodies);
            io.indices("a free slot for a joint", world.freeJoints);
            io.list("slots for bodies", world.bodies,
                    [&](SavedBody& slot) { io.whole("the generation of a free slot", slot.body.generation); });
            io.list("slots for joints", world.joints,
                    [&](SavedJoint& slot) { io.whole("the generation of a free slot", slot.details.generation); });
        });
    }

    Finding inHistory() {
        const auto ofTouch = [](const TouchRecord& touch) { return Owner{touch.a.index, touch.b.index, touch.partA}; };
        const auto ofStrike = [](const SavedStrike& strike) {
            const StrikeLog::Key& key = strike.key;
            return Owner{key.attacker.index, key.target ? key.target.index : none, key.weapon};
        };
        Finding found = inList("touch", &SavedWorld::touches, ofTouch);
        found = found ? found : inList("swing", &SavedWorld::strikes, ofStrike);
        return found ? found : inList("clash", &SavedWorld::clashes, ofStrike);
    }

    Finding inBookkeeping() { return inEachBody(bookkeepingFields); }

    Finding inPendingMoves() {
        const auto ofItsBody = [](const auto& item) { return Owner{item.body.index}; };
        const Finding found = inList("last move as a character", &SavedWorld::characters, ofItsBody);
        return found ? found : inList("teleport", &SavedWorld::teleports, ofItsBody);
    }

    Finding inEarlierFrames() {
        const auto differ = [&](SavedPose& a, SavedPose& b) {
            const auto found =
                m_comparer.items(a, b, [](Archive& io, SavedPose& pose) { io.whole("frame", pose.frame); });
            return found ? found : m_comparer.forms(a.form, b.form);
        };
        const auto differAsPassed = [&](SavedPassedFrame& a, SavedPassedFrame& b) {
            auto found = m_comparer.items(a, b, [](Archive& io, SavedPassedFrame& passed) {
                io.flag("ends the swing", passed.endsSwing);
                io.optional("earlier pose", passed.earlier, [](SavedPose&) {});
            });
            found = found ? found : differ(a.shown, b.shown);
            return found || !a.earlier ? found : differ(*a.earlier, *b.earlier);
        };
        const auto ofPose = [](const SavedPose& pose) { return Owner{pose.body}; };
        const auto ofPassed = [](const SavedPassedFrame& passed) { return Owner{passed.shown.body}; };
        const Finding found = inList("earlier pose", m_first.earlierPoses, m_second.earlierPoses, ofPose, differ);
        return found ? found
                     : inList("passed frame", m_first.passedFrames, m_second.passedFrames, ofPassed, differAsPassed);
    }

    Finding inSleep() {
        const auto ofBodyItself = [](std::uint32_t body) { return Owner{body}; };
        const auto same = [](std::uint32_t, std::uint32_t) { return std::optional<Difference>{}; };
        if (Finding found =
                inList("place among the bodies that are awake", m_first.active, m_second.active, ofBodyItself, same))
            return found;
        const auto ofIsland = [](const SavedIsland& island) {
            return Owner{island.bodies.empty() ? 0 : island.bodies[0]};
        };
        const auto differ = [&](SavedIsland& a, SavedIsland& b) {
            return m_comparer.items(a.bodies, b.bodies,
                                    [](Archive& io, auto& bodies) { io.indices("members", bodies); });
        };
        if (Finding found = inList("sleeping island", m_first.islands, m_second.islands, ofIsland, differ))
            return found;
        return inWorld([](Archive& io, SavedWorld& world) {
            io.list("regions to wake", world.wakeRegions, [&](Rect& region) { fields(io, region); });
        });
    }

    Finding inContacts(ContactSet& first, ContactSet& second) {
        const auto list = [&](Archive& io, BodyPair& pair, ContactSet& set) {
            cacheFields(io, pair);
            io.count("contacts", pair.contacts.size(), none);
            for (LeafContact& contact : set.of(pair))
                cacheFields(io, contact);
        };
        const auto differ = [&](BodyPair& a, BodyPair& b) {
            return m_comparer.items(a, b,
                                    [&](Archive& io, BodyPair& pair) { list(io, pair, &pair == &a ? first : second); });
        };
        const auto ofPair = [](const BodyPair& pair) { return Owner{pair.bodies.a, pair.bodies.b}; };
        return inList("contact", first.pairs, second.pairs, ofPair, differ);
    }

    Finding inCaches() {
        if (!m_first.hasCaches || !m_second.hasCaches)
            return std::nullopt;
        const auto itsCaches = [](Archive& io, auto& item) { cacheFields(io, item); };
        Finding found = inEachBody(itsCaches);
        found = found ? found : inEachJoint(itsCaches);
        found = found ? found : inContacts(m_first.contacts, m_second.contacts);
        found = found ? found : inContacts(m_first.woken, m_second.woken);
        for (std::size_t i = 0; i < m_first.islands.size() && !found; ++i)
            found = inContacts(m_first.islands[i].contacts, m_second.islands[i].contacts);
        return found;
    }

    SavedWorld& m_first;
    SavedWorld& m_second;
    Comparer m_comparer;
};

} // namespace
} // namespace detail::saved

std::optional<Desync> findDesync(std::span<const std::byte> first, std::span<const std::byte> second) {
    using namespace detail::saved;
    detail::PartTable parts;
    SavedWorld a = attempt("read", "first world", [&] { return decode(first, parts); });
    SavedWorld b = attempt("read", "second world", [&] { return decode(second, parts); });
    std::optional<Desync> found = DesyncSearch{a, b}.run();
    if (found && a.clock != b.clock)
        found->message += " (the worlds were saved at different times: " + detail::text(a.clock) + " s and " +
                          detail::text(b.clock) + " s)";
    return found;
}

} // namespace carom
