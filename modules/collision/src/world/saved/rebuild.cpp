/// From a SavedWorld to a State. The bytes may have come from anyone, and a checksum is easy to forge, so this checks
/// every rule between fields on which a step relies.
#include "model/tolerances.hpp"
#include "report/touches.hpp"
#include "world/joint_edits.hpp"
#include "world/saved/saved_world.hpp"

#include <unordered_set>

namespace carom::detail::saved {
namespace {

bool isAlive(const State& state, std::uint32_t body) {
    return body < state.bodies.size() && state.bodies[body].tree != nullptr;
}

/// `slots` must name each slot that is empty exactly once.
template <typename IsEmpty>
void checkFreeSlots(std::vector<std::uint32_t> slots, std::size_t count, const IsEmpty& isEmpty) {
    std::vector<std::uint32_t> expected;
    for (std::uint32_t slot = 0; slot < count; ++slot) {
        if (isEmpty(slot))
            expected.push_back(slot);
    }
    std::ranges::sort(slots);
    require(slots == expected, "the list of free slots is wrong");
}

void checkEdit(const PartEdit& edit) {
    checkPose(edit.pose, "a part's offset");
    checkMaterial(edit.material);
    checkField(edit.field.value_or(ForceField{}));
}

std::shared_ptr<Form> formOf(const SavedForm& saved, const Hitbox& hitbox, FormCache& forms) {
    checkTransform(saved.map);
    if (saved.edits.empty() && saved.tiles.empty())
        return forms.get(hitbox, saved.map);
    std::ranges::for_each(saved.edits, checkEdit);
    const auto isOutOfOrder = [](const PartEdit& a, const PartEdit& b) { return a.part->key >= b.part->key; };
    require(std::ranges::adjacent_find(saved.edits, isOutOfOrder) == saved.edits.end(), "part edits are out of order");
    auto form = std::make_shared<Form>(hitbox, saved.map, saved.edits, forms.parts());
    form->buildAllTrees();
    if (!saved.tiles.empty()) {
        Cells cells = form->tree(0).grid->cells;
        for (const ChangedTile& changed : saved.tiles)
            cells.set(changed.cell, changed.tile);
        form->setCells(cells);
    }
    return form;
}

void checkPlayback(const Form& form, const Playback& playback, bool playing) {
    checkFrame(playback.frame, form.frameCount());
    const Animation* animation = form.animation();
    require(animation != nullptr || !playing, "it plays, but is not animated");
    if (playback.clip == none)
        return;
    require(animation != nullptr && playback.clip < animation->clips.size(), "its clip is missing");
    const Clip& clip = animation->clips[playback.clip];
    require(!playing || (playback.frame >= clip.first && playback.frame <= clip.last), "its frame is not in its clip");
}

void checkBody(const Body& body, const Details& details) {
    const Form& form = *details.form;
    checkDynamicHitbox(body.type, form.hitbox());
    checkPlayback(form, details.playback, body.playing);
    require(body.extraRadius == 0 || (form.edits().empty() && FormCache::plainRadius(form.hitbox(), form.map()) == 0.F),
            "it has a radius, but is not a plain circle");
    require(body.drive == Drive::None || (body.drive != Drive::Arriving && body.type == BodyType::Kinematic),
            "moveTo drives it, but cannot");
    require(body.type != BodyType::Static || (body.velocity == Vec2{} && body.spin == 0), "it is static, but moves");
    const MassProperties& mass = details.mass;
    const bool isMeasured = mass.mass >= limits::smallestMass && mass.inertia > 0 && std::isfinite(1 / mass.inertia);
    require(isMeasured || (mass.mass == 0 && !body.isDynamic()), "its mass or inertia is too small");
    if (details.givenMass != 0)
        checkMass(details.givenMass);
}

/// The body's own tree is built later, by Rigs::adopt.
void addPosing(State& state, std::uint32_t body, const SavedPosing& saved) {
    const Form& form = *state.details[body].form;
    const PartList& parts = *form.parts();
    Posing posing{PartPoses::atRest(parts.all().size()), body};
    posing.step = saved.step;
    require(saved.step <= state.nextStep(), "it was posed in the future");
    for (const auto& [part, pose, step] : saved.parts) {
        const std::uint32_t slot = parts.slotOf(part);
        require(slot != none && !parts.hasTiles(slot) && step <= saved.step, "it cannot have posed this part");
        checkPose(pose.now, "a part's offset");
        checkPose(pose.from, "a part's offset");
        posing.now[slot] = pose.now;
        posing.from[slot] = step == saved.step ? pose.from : pose.now;
    }
    state.details[body].posing = countOf(state.posings);
    state.posings.push_back(std::move(posing));
}

void addBody(State& state, const SavedBody& saved, std::span<const std::shared_ptr<Form>> forms) {
    const std::uint32_t index = countOf(state.bodies);
    Body& body = state.bodies.emplace_back(saved.body);
    Details& details = state.details.emplace_back(saved.details);
    require(body.generation != 0, "its generation is 0");
    if (saved.form == none) {
        body.disabled = true;
        return;
    }
    if (body.drive != Drive::None) {
        state.driveEnds.resize(index);
        state.driveEnds.push_back(saved.driveEnd);
    }
    details.form = forms[saved.form];
    checkBody(body, details);
    body.tree = &details.form->tree(details.playback.frame);
    body.rotation = rotationOf(body.angle);
    applyMass(body, details);
    updateTraits(state, body);
    updateRefusals(body, details);
    ++state.bodyCount;
    state.playing += body.playing ? 1 : 0;
    state.impactsWanted = state.impactsWanted || body.wantsImpacts;
    if (body.dropping)
        state.droppers.push_back(state.idOf(index));
    if (saved.posing)
        addPosing(state, index, *saved.posing);
}

void addFrames(State& state, const SavedWorld& world, std::span<const std::shared_ptr<Form>> forms) {
    const auto poseOf = [&](const SavedPose& pose) {
        require(isAlive(state, pose.body), "an earlier frame has no body");
        checkFrame(pose.frame, forms[pose.form]->frameCount());
        return EarlierPose{pose.body, forms[pose.form], pose.frame};
    };
    for (const SavedPose& saved : world.earlierPoses) {
        state.earlierPoses.push_back(poseOf(saved));
        require(!state.bodies[saved.body].posed, "a body has two earlier poses");
        state.bodies[saved.body].posed = true;
        state.details[saved.body].earlierPose = countOf(state.earlierPoses) - 1;
    }
    for (const SavedPassedFrame& saved : world.passedFrames) {
        const EarlierPose shown = poseOf(saved.shown);
        require(!saved.earlier || saved.earlier->body == shown.body, "a passed frame is swept from another body");
        state.details[shown.body].lastPassed = countOf(state.passedFrames);
        state.passedFrames.push_back({state.idOf(shown.body), shown.form, shown.frame,
                                      saved.earlier ? poseOf(*saved.earlier) : EarlierPose{}, saved.endsSwing});
    }
}

void addBodies(State& state, const SavedWorld& world, FormCache& cache) {
    std::vector<std::shared_ptr<Form>> forms;
    forms.reserve(world.forms.size());
    for (const SavedForm& form : world.forms)
        forms.push_back(formOf(form, world.hitboxes[form.hitbox], cache));
    state.bodies.reserve(world.bodies.size());
    state.details.reserve(world.bodies.size());
    for (const SavedBody& saved : world.bodies) {
        try {
            addBody(state, saved, forms);
        } catch (const Error& error) {
            throw Error(labelOf(state, countOf(state.bodies) - 1) + ": " + error.what());
        }
    }
    checkFreeSlots(world.freeBodies, state.bodies.size(), [&](std::uint32_t body) { return !isAlive(state, body); });
    state.freeBodies = world.freeBodies;
    addFrames(state, world, forms);
    for (const Character& character : world.characters) {
        require(state.contains(character.body) && state.characterOf(character.body.index) == nullptr,
                "a character has no body of its own");
        state.details[character.body.index].character = countOf(state.characters);
        state.characters.push_back(character);
    }
}

void addWalls(State& state, const SavedWorld& world) {
    state.walls = world.settings.walls;
    state.wallsBody = world.wallsBody;
    if (!state.walls) {
        require(state.wallsBody == BodyId{}, "there are no walls, but they have a body");
        return;
    }
    checkRect("the walls' rectangle", state.walls->inside);
    require(state.contains(state.wallsBody) && state.bodies[state.wallsBody.index].type == BodyType::Static,
            "the walls have no static body");
}

/// Also checks that each body is active, asleep, resting or switched off, and only one of these.
void addActivity(State& state, const SavedWorld& world) {
    const auto unplaced = [&](std::uint32_t index) -> Body& {
        require(isAlive(state, index), "a body that is awake or asleep is missing");
        Body& body = state.bodies[index];
        require(!body.disabled && body.slot == none && !body.isAsleep(), "a body is awake or asleep twice over");
        return body;
    };
    for (const std::uint32_t index : world.active) {
        unplaced(index).slot = countOf(state.active);
        state.active.push_back(index);
    }
    state.activeSorted = std::ranges::is_sorted(state.active);
    for (const SavedIsland& saved : world.islands) {
        require(!saved.bodies.empty(), "an island is empty");
        const std::uint32_t island = state.islands.open();
        for (std::size_t left = saved.bodies.size(); left > 0; --left) {
            const std::uint32_t member = saved.bodies[left - 1];
            unplaced(member).island = island;
            state.islands.add(island, member);
        }
        for (auto pair = saved.contacts.pairs.rbegin(); pair != saved.contacts.pairs.rend(); ++pair)
            state.islands.add(island, *pair, saved.contacts.of(*pair));
    }
    for (const Body& body : state.bodies) {
        if (body.disabled || body.slot != none)
            continue;
        require(body.isDynamic() == body.isAsleep(), "a body sleeps but is not dynamic, or is dynamic but idle");
        require(!body.posed && body.drive != Drive::Pending, "a body that was moved is not awake");
    }
}

IgnoredPairs::Entry& ignoredPairOf(State& state, std::uint32_t a, std::uint32_t b) {
    require(a != b && isAlive(state, a) && isAlive(state, b), "an ignored pair lacks a body");
    state.bodies[a].refusals |= refusal::pairs;
    state.bodies[b].refusals |= refusal::pairs;
    return state.ignored.at(state, state.idOf(a), state.idOf(b));
}

void checkSavedJoint(const State& state, const Joint& joint) {
    require(isAlive(state, joint.b) && joint.a != joint.b && state.idOf(joint.b) != state.wallsBody &&
                (joint.a == none || (isAlive(state, joint.a) && joint.type != JointType::Drag)),
            "it cannot join these bodies");
    const JointDef options = optionsOf(joint);
    checkJointDef(options);
    Joint expected = joint;
    setOptions(expected, options);
    require(expected.limits == joint.limits && expected.motorSpeed == joint.motorSpeed &&
                expected.motorForce == joint.motorForce && expected.spring == joint.spring &&
                expected.sprung == joint.sprung,
            "it has values for an option that is not set");
    require(std::abs(length(joint.axis) - 1) < 0.01F, "its axis is not of unit length");
    const Body& a = jointedBody(state.bodies, joint.a);
    const Body& b = state.bodies[joint.b];
    require(!isInUse(state.bodies, joint) || !a.isDynamic() || !b.isDynamic() || a.island == b.island,
            "its bodies do not sleep together");
}

void addJoint(State& state, const SavedJoint& saved) {
    const Joint& joint = state.joints.all.emplace_back(saved.joint);
    state.joints.details.push_back(saved.details);
    require(saved.details.generation != 0, "its generation is 0");
    if (!joint.exists())
        return;
    checkSavedJoint(state, joint);
    state.joints.mayBreak = state.joints.mayBreak || joint.breakForce < infinity || joint.breakTorque < infinity;
    if (joint.a != none && !saved.details.collide)
        ++ignoredPairOf(state, joint.a, joint.b).holds;
}

/// Each joint must be in the list of each of its bodies exactly once, and in no other.
void linkJoints(State& state, const SavedWorld& world) {
    constexpr const char* complaint = "a body's list of joints is wrong";
    JointSet& joints = state.joints;
    std::vector<IdPair> linked(joints.all.size(), {none, none});
    for (std::uint32_t body = 0; body < world.bodies.size(); ++body) {
        for (const std::uint32_t joint : world.bodies[body].joints) {
            require(joint < joints.all.size() && (joints.all[joint].a == body || joints.all[joint].b == body),
                    complaint);
            require(std::exchange(joints.all[joint].a == body ? linked[joint].a : linked[joint].b, body) == none,
                    complaint);
            joints.link(joint, body);
        }
    }
    for (std::size_t joint = 0; joint < linked.size(); ++joint)
        require(linked[joint] == IdPair{joints.all[joint].a, joints.all[joint].b}, complaint);
}

void addJoints(State& state, const SavedWorld& world) {
    JointSet& joints = state.joints;
    for (const SavedJoint& saved : world.joints) {
        try {
            addJoint(state, saved);
        } catch (const Error& error) {
            throw Error(jointLabelOf(state, countOf(joints.all) - 1) + ": " + error.what());
        }
    }
    checkFreeSlots(world.freeJoints, joints.all.size(), [&](std::uint32_t slot) { return !joints.all[slot].exists(); });
    joints.freeSlots() = world.freeJoints;
    linkJoints(state, world);
    for (const Teleport& teleport : world.teleports) {
        require(state.contains(teleport.body) && joints.holds(teleport.body.index), "a teleport has no jointed body");
        joints.noteTeleport(teleport);
    }
}

/// A hitbox whose only parts are this one and those around it.
Hitbox hitboxWithOnly(PartRef part) {
    Hitbox hitbox;
    for (bool innermost = true; part->parent != nullptr; part = part->parent, innermost = false)
        hitbox = (innermost ? hitbox : group({hitbox})).named(std::string{Part{part}.name()});
    return hitbox;
}

void addTouches(State& state, const SavedWorld& world, PartTable& parts) {
    std::unordered_set<PartRef> departed;
    for (const TouchRecord& touch : world.touches) {
        require(touch.a && touch.b && touch.a.index < touch.b.index && touch.b.index < state.bodies.size(),
                "a touch lacks a body");
        require(state.touches.empty() || orderOf(state.touches.back()) < orderOf(touch), "touches are out of order");
        state.touches.push_back(touch);
        for (const auto& [body, part] : {std::pair{touch.a, touch.partA}, {touch.b, touch.partB}}) {
            const bool isKept = state.contains(body) && state.details[body.index].form->parts()->slotOf(part) != none;
            if (!isKept && departed.insert(part).second)
                state.departed.push_back(sharedPartsOf(hitboxWithOnly(part), parts));
        }
    }
}

void addStrikes(State& state, std::span<const SavedStrike> strikes, StrikeLog& log) {
    for (const SavedStrike& strike : strikes) {
        require(StrikeLog::Entry{strike.key, strike.when}.isRelevant(state), "a strike belongs to no swing");
        log.note(state, strike.key, strike.when);
    }
}

/// A pair may outlast its bodies until the next step.
void checkContacts(const State& state, const ContactSet& set) {
    for (const BodyPair& pair : set.pairs) {
        require(std::max(pair.bodies.a, pair.bodies.b) < state.bodies.size() && pair.bodies.a != pair.bodies.b,
                "a contact lacks a body");
        require(pair.substep == 0 || pair.substep >= tolerance::shortestStep / (2 * limits::substeps),
                "a contact's substep is too short");
    }
    for (const LeafContact& contact : set.contacts)
        require(contact.count > 0 && std::abs(length(contact.normal) - 1) < 0.01F, "a contact has no point or normal");
}

void addContacts(State& state, const SavedWorld& world) {
    checkContacts(state, world.contacts);
    checkContacts(state, world.woken);
    for (const SavedIsland& island : world.islands)
        checkContacts(state, island.contacts);
    require(std::ranges::is_sorted(world.contacts.pairs, {}, &BodyPair::bodies), "contacts are out of order");
    state.contacts = world.contacts;
    state.woken = world.woken;
}

} // namespace

State rebuild(const SavedWorld& world, FormCache& forms) {
    checkRange("substeps", world.settings.substeps, 1, limits::substeps);
    State state;
    state.gravity = world.settings.gravity;
    state.clock = world.clock;
    state.wakeRegions = world.wakeRegions;
    state.steps = world.steps;
    state.lastStep = world.lastStep;
    addBodies(state, world, forms);
    addWalls(state, world);
    addActivity(state, world);
    addJoints(state, world);
    for (const IdPair pair : world.ignored)
        ignoredPairOf(state, pair.a, pair.b).byGame = true;
    addTouches(state, world, forms.parts());
    addStrikes(state, world.strikes, state.strikes);
    addStrikes(state, world.clashes, state.clashes);
    addContacts(state, world);
    return state;
}

} // namespace carom::detail::saved
