/// World's calls that pose parts, and say where they are and how they move.
#include "model/posing.hpp"
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

enum class Swept : bool { No, Yes };

/// True of nearly all poses, which then need no other check. Their bits tell it with no branch.
bool onlyTurn(std::span<const Pose> poses) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
    // Adding this to an angle's bits carries into the sign if it is not below 1e9.
    constexpr std::uint64_t headroom = sign - std::bit_cast<std::uint64_t>(1e9);
    std::uint64_t offsets = 0;
    std::uint64_t carries = 0;
    for (const Pose& pose : poses) {
        offsets |= std::bit_cast<std::uint64_t>(pose.position);
        carries |= (std::bit_cast<std::uint64_t>(pose.angle.asPreciseRadians()) & ~sign) + headroom;
    }
    return (offsets | (carries & sign)) == 0;
}

void checkPartPose(const Form& form, const Pose& pose) {
    checkPose(pose, "the part's offset");
    checkVector("the part's scaled offset", mapVector(form.map(), pose.position), reachLimit);
}

/// A handle from another world has a path too.
std::uint32_t slotOf(const PartList& list, Part part) {
    const std::uint32_t slot = part.data() != nullptr ? list.slotOf(part.data()) : 0;
    if (slot == none && part.index() != 0 && part.path().empty())
        throw Error("the part's name was released");
    return slot != none ? slot : list.slotNamed(part.path());
}

/// Call before a pose changes.
void startPosing(Core& core, std::uint32_t index) {
    State& state = core.state;
    const Posing* posing = state.posingOf(index);
    if (posing == nullptr || posing->step != state.nextStep())
        vacate(core, index);
    Body& body = change(core, index);
    if (posing == nullptr)
        core.rigs.add(index);
    rememberPose(core, index);
    body.redefined = body.redefined || (body.traits & bitsOf(Role::Solid)) != 0;
    core.queryIndex.noteChange(index);
}

/// The slots and poses have been checked.
void poseSlots(Core& core, std::uint32_t index, std::span<const std::uint32_t> slots, std::span<const Pose> poses,
               Swept how) {
    State& state = core.state;
    const PartList& list = *state.details[index].form->parts();
    const auto hasTiles = [&](std::uint32_t slot) { return list.hasTiles(slot); };
    if (hasTiles(0) && std::ranges::any_of(slots, hasTiles)) [[unlikely]] {
        for (std::size_t i = 0; i < slots.size(); ++i) {
            if (hasTiles(slots[i]))
                poseTiles(core, index, list[slots[i]], poses[i]);
            else
                poseSlots(core, index, slots.subspan(i, 1), poses.subspan(i, 1), how);
        }
        return;
    }
    const bool swept = how == Swept::Yes && !state.bodies[index].disabled;
    const Posing* posing = state.posingOf(index);
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const PartPose part = posing != nullptr ? posing->in(state.nextStep(), slots[i]) : PartPose{};
        if (poses[i] != part.now || (!swept && part.from != part.now)) {
            startPosing(core, index);
            core.rigs.pose(index, slots.subspan(i), poses.subspan(i), swept);
            return;
        }
    }
}

void poseNamed(Core& core, BodyId body, std::string_view name, const Pose& pose, Swept how) {
    onOwnBody(core.state, body, [&](std::uint32_t index) {
        const Form& form = *core.state.details[index].form;
        const std::uint32_t slot = form.parts()->slotNamed(name);
        checkPartPose(form, pose);
        poseSlots(core, index, {&slot, 1}, {&pose, 1}, how);
    });
}

void poseMany(Core& core, BodyId body, std::span<const Part> parts, std::span<const Pose> poses, Swept how,
              std::vector<std::uint32_t>& slots) {
    onOwnBody(core.state, body, [&](std::uint32_t index) {
        if (parts.size() != poses.size())
            throw Error("there are " + std::to_string(parts.size()) + " parts, but " + std::to_string(poses.size()) +
                        " poses");
        const Form& form = *core.state.details[index].form;
        const PartList& list = *form.parts();
        const std::span<const PartRef> known = list.all();
        slots.reserve(known.size());
        slots.resize(parts.size());
        // A game poses many bodies with one list of parts, so the slots of the last call are mostly right.
        const auto isRight = [known](std::uint32_t slot, Part part) {
            return slot < known.size() && known[slot] == part.data();
        };
        if (!std::ranges::equal(slots, parts, isRight))
            std::ranges::transform(parts, slots.begin(), [&](Part part) { return slotOf(list, part); });
        if (!onlyTurn(poses)) {
            for (const Pose& pose : poses)
                checkPartPose(form, pose);
        }
        poseSlots(core, index, slots, poses, how);
    });
}

} // namespace

std::uint32_t detail::boneOf(const State& state, std::uint32_t index, PartRef part) {
    const Details& details = state.details[index];
    const auto& frames = details.form->tree(details.playback.frame).partFrames;
    auto bone = countOf(frames);
    if (details.posing == none) {
        const auto found = std::ranges::find(frames, part, [](const auto& entry) { return entry.first; });
        bone = static_cast<std::uint32_t>(found - frames.begin());
    } else if (const auto bones =
                   details.form->skeleton(details.playback.frame).bonesOf(details.form->parts()->slotOf(part));
               !bones.empty()) {
        bone = bones[0];
    }
    if (bone == frames.size())
        throw Error("frame " + std::to_string(details.playback.frame) + " has no part " + inQuotes(part->path));
    return bone;
}

void World::setPartPose(BodyId body, std::string_view name, Pose pose) {
    poseNamed(*m_data, body, name, pose, Swept::Yes);
}

void World::teleportPart(BodyId body, std::string_view name, Pose pose) {
    poseNamed(*m_data, body, name, pose, Swept::No);
}

void World::posePart(BodyId body, Part part, Pose pose) {
    poseParts(body, {&part, 1}, {&pose, 1});
}

void World::poseParts(BodyId body, std::span<const Part> parts, std::span<const Pose> poses) {
    poseMany(*m_data, body, parts, poses, Swept::Yes, m_data->posedSlots);
}

void World::teleportParts(BodyId body, std::span<const Part> parts, std::span<const Pose> poses) {
    poseMany(*m_data, body, parts, poses, Swept::No, m_data->posedSlots);
}

Pose World::partPose(BodyId body, std::string_view name) const {
    const PartRef part = m_data->partOf(body, name);
    const Form& form = *m_data->detailsOf(body).form;
    const std::uint32_t slot = form.parts()->slotOf(part);
    if (const Posing* posing = m_data->state.posingOf(body.index); posing != nullptr && !form.parts()->hasTiles(slot))
        return posing->now[slot];
    const auto edit = std::ranges::find(form.edits(), part, &PartEdit::part);
    return edit != form.edits().end() ? edit->pose : Pose{};
}

Transform World::partTransform(BodyId id, std::string_view name) const {
    const PartRef part = m_data->partOf(id, name);
    return onBody(m_data->state, id, [&](std::uint32_t index) {
        m_data->rigs.place();
        const Body& body = m_data->state.bodies[index];
        return Transform::from(body.pose()) * body.tree->frameOf(boneOf(m_data->state, index, part));
    });
}

Vec2 World::partVelocityAt(BodyId id, std::string_view name, Vec2 point) const {
    const State& state = m_data->state;
    const PartRef part = m_data->partOf(id, name);
    return velocityAt(id, point) + onBody(state, id, [&](std::uint32_t index) {
               const PartMotion motion = latestMotionOf(state, index, boneOf(state, index, part));
               return posedVelocityAt(state.bodies[index], motion, Point::at(point));
           });
}

} // namespace carom
