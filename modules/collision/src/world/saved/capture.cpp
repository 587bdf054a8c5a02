/// From a State to a SavedWorld.
#include "world/saved/fields.hpp"

#include <tuple>

namespace carom::detail::saved {
namespace {

/// Gives each form its place in SavedWorld::forms, and equal forms the same one.
class FormList {
public:
    explicit FormList(SavedWorld& world) : m_world(world) {}

    std::uint32_t add(Form& form) {
        if (const auto known = m_byAddress.find(&form); known != m_byAddress.end())
            return known->second;
        SavedForm saved{m_world.hitboxes.add(form.hitbox()), form.map(), {form.edits().begin(), form.edits().end()}};
        std::ranges::sort(saved.edits, {}, [](const PartEdit& edit) { return edit.part->key; });
        if (form.hasChangedTiles()) // Then its tree is built already, so this changes nothing.
            saved.tiles = changedTiles(gridIn(form.hitbox())->cells, form.tree(0).grid->cells);
        ByteWriter writer;
        fields(writer, saved);
        const auto [entry, isNew] = m_byBytes.emplace(writer.take(), countOf(m_world.forms));
        if (isNew)
            m_world.forms.push_back(std::move(saved));
        return m_byAddress[&form] = entry->second;
    }

private:
    static std::vector<ChangedTile> changedTiles(std::span<const TileId> original, const Cells& now) {
        std::vector<ChangedTile> changed;
        for (std::uint32_t cell = 0; cell < original.size(); ++cell) {
            if (now.at(cell) != original[cell])
                changed.push_back({cell, now.at(cell)});
        }
        return changed;
    }

    SavedWorld& m_world;
    std::unordered_map<const Form*, std::uint32_t> m_byAddress;
    std::unordered_map<std::string, std::uint32_t> m_byBytes;
};

SavedPosing posingOf(const Posing& posing, const PartList& parts) {
    SavedPosing saved{.step = posing.step};
    for (std::uint32_t slot = 0; slot < posing.now.size(); ++slot) {
        if (posing.now[slot] != Pose{} || posing.from[slot] != Pose{})
            saved.parts.push_back({parts[slot], posing.in(posing.step, slot), posing.step});
    }
    return saved;
}

void captureFrames(const State& state, SavedWorld& world, FormList& forms) {
    const auto saved = [&](const EarlierPose& pose) { return SavedPose{pose.body, forms.add(*pose.form), pose.frame}; };
    std::ranges::transform(state.earlierPoses, std::back_inserter(world.earlierPoses), saved);
    for (const PassedFrame& passed : state.passedFrames) {
        if (state.contains(passed.body))
            world.passedFrames.push_back({saved({passed.body.index, passed.form, passed.frame}),
                                          passed.earlier.form ? std::optional{saved(passed.earlier)} : std::nullopt,
                                          passed.endsSwing});
    }
}

void captureBodies(const State& state, SavedWorld& world) {
    FormList forms{world};
    world.bodies.reserve(state.bodies.size());
    for (std::uint32_t index = 0; index < state.bodies.size(); ++index) {
        SavedBody& saved = world.bodies.emplace_back(SavedBody{state.bodies[index], state.details[index]});
        if (saved.body.tree == nullptr)
            continue;
        if (saved.body.drive != Drive::None)
            saved.driveEnd = state.driveEnds[index];
        saved.form = forms.add(*saved.details.form);
        if (const Posing* posing = state.posingOf(index))
            saved.posing = posingOf(*posing, *saved.details.form->parts());
        state.joints.forEachOf(index, [&](std::uint32_t joint) { saved.joints.push_back(joint); });
        std::ranges::reverse(saved.joints);
    }
    captureFrames(state, world, forms);
    world.freeBodies = state.freeBodies;
    std::ranges::copy_if(state.characters, std::back_inserter(world.characters),
                         [&](const Character& character) { return state.contains(character.body); });
}

void captureJoints(const State& state, SavedWorld& world) {
    for (std::size_t index = 0; index < state.joints.all.size(); ++index)
        world.joints.push_back({state.joints.all[index], state.joints.details[index]});
    world.freeJoints = state.joints.freeSlots();
    std::ranges::copy_if(state.joints.teleports, std::back_inserter(world.teleports),
                         [&](const Teleport& teleport) { return state.contains(teleport.body); });
}

std::vector<SavedStrike> strikesOf(const State& state, const StrikeLog& log) {
    std::vector<SavedStrike> strikes;
    for (const StrikeLog::Entry& entry : log.entries()) {
        if (entry.isRelevant(state))
            strikes.push_back({entry.key, entry.when});
    }
    std::ranges::sort(strikes, {}, [](const SavedStrike& strike) {
        return std::tuple{strike.key.attacker, strike.key.target, strike.key.weapon->key};
    });
    return strikes;
}

void captureTables(const State& state, SavedWorld& world) {
    for (const IgnoredPairs::Entry& entry : state.ignored.entries()) {
        if (entry.byGame && state.contains(entry.a) && state.contains(entry.b))
            world.ignored.push_back({entry.a.index, entry.b.index});
    }
    std::ranges::sort(world.ignored);
    world.strikes = strikesOf(state, state.strikes);
    world.clashes = strikesOf(state, state.clashes);
}

/// Wakes a copy of each island, which gives its members and contacts in their order.
void captureIslands(const State& state, SavedWorld& world) {
    Islands islands = state.islands;
    std::vector<bool> listed(state.bodies.size());
    for (std::uint32_t index = 0; index < state.bodies.size(); ++index) {
        if (!state.bodies[index].isAsleep() || listed[index])
            continue;
        SavedIsland& island = world.islands.emplace_back();
        islands.close(state.bodies[index].island, island.contacts, [&](std::uint32_t member) {
            island.bodies.push_back(member);
            listed[member] = true;
        });
    }
}

ContactSet withoutGaps(const ContactSet& set) {
    ContactSet packed;
    for (const BodyPair& pair : set.pairs)
        packed.add(pair, set.of(pair));
    return packed;
}

} // namespace

SavedWorld capture(const State& state) {
    SavedWorld world{.wallsBody = state.wallsBody,
                     .clock = state.clock,
                     .steps = state.steps,
                     .lastStep = state.lastStep,
                     .touches = state.touches,
                     .active = state.active,
                     .wakeRegions = state.wakeRegions,
                     .contacts = withoutGaps(state.contacts),
                     .woken = withoutGaps(state.woken)};
    captureBodies(state, world);
    captureJoints(state, world);
    captureTables(state, world);
    captureIslands(state, world);
    return world;
}

} // namespace carom::detail::saved
