#include "world/edits.hpp"

#include "hitbox/hitbox_data.hpp"
#include "model/swings.hpp"
#include "model/tolerances.hpp"
#include "world/joint_edits.hpp"
#include "world/playback.hpp"

namespace carom::detail {
namespace {

void updateLever(Body& body) {
    const Tree& tree = *body.tree;
    body.lever = tree.solid.empty() ? 0 : body.leverOf(tree.solid);
    body.disc = body.lever == 0 && tree.hasOneSolid() && !tree.oneWay && tree.rest == nullptr;
}

const Tree* sharedTreeOf(const Body& body) {
    return body.tree != nullptr && body.tree->rest != nullptr ? body.tree->rest : body.tree;
}

void showTree(Core& core, std::uint32_t index, Form& form, std::uint32_t frame) {
    State& state = core.state;
    Body& body = state.bodies[index];
    const Tree& tree = form.tree(frame);
    const Tree* old = sharedTreeOf(body);
    if (old != nullptr)
        vacate(core, index);
    change(core, index);
    body.tree = old != body.tree ? &core.rigs.show(index, form, frame) : &tree;
    core.queryIndex.noteChange(index);
    if (old == nullptr || !old->solid.empty() || !tree.solid.empty()) {
        body.redefined = true;
        updateLever(body);
    }
    if (old == nullptr || old->all.roles != tree.all.roles || old->hasFields != tree.hasFields ||
        old->clashes != tree.clashes || old->isPlain() != tree.isPlain() || old->isBare() != tree.isBare())
        updateTraits(state, body);
    // After a passed frame, the step starts the swings, each in its turn.
    if (old != nullptr && state.lastPassedFrameOf(index) == none)
        rearmNewWeapons(state, index, *old, tree, state.clock);
}

bool isMirrorImage(const Transform& a, const Transform& b) {
    return absolute(a.xAxis) == absolute(b.xAxis) && absolute(a.yAxis) == absolute(b.yAxis) &&
           (a.xAxis != b.xAxis || a.yAxis != b.yAxis);
}

void checkDef(const BodyDef& def) {
    checkPose({def.position, def.angle});
    checkVector("origin", def.origin);
    checkVector("scale", def.scale, limits::largestScale);
    checkMotion(def.type, def.velocity, def.spin);
    checkDynamicHitbox(def.type, def.hitbox);
    if (def.mass)
        checkMass(*def.mass);
    checkFriction(def.friction);
    checkRestitution(def.restitution);
    checkDamping(def.damping);
    checkGravityScale(def.gravityScale);
    checkHitRules(def.hitRules);
    checkAngularDamping(def.angularDamping.value_or(0));
    checkTopSpeed(def.topSpeed.value_or(0));
    checkImpactSpeed(def.impactSpeed.value_or(0));
    checkPivot(def.pivot);
    if (def.frame)
        checkFrame(*def.frame, def.hitbox.frameCount());
}

BodyId addBody(Core& core, const BodyDef& def) {
    State& state = core.state;
    checkDef(def);
    checkChangeable(state);
    if (state.bodyCount >= limits::bodies + (state.wallsBody ? 1 : 0))
        throw Error("the world is at its limit of " + std::to_string(limits::bodies) + " bodies");
    BodyForm form = formFor(core, def.hitbox, Transform::from({}, def.scale, def.origin));
    Details details;
    details.playback = startPlayback(form.shared->animation(), def.clip);
    if (def.frame)
        details.playback.frame = static_cast<std::uint32_t>(*def.frame);
    if (!def.name.empty())
        details.name = std::make_shared<const std::string>(def.name);
    details.userData = def.userData;
    details.pivot = def.pivot;
    details.givenMass = def.mass.value_or(0);
    details.hitRules = def.hitRules;
    details.rearmed = state.clock;
    details.fixedRotation = def.fixedRotation;
    details.lockedAxes = def.lockedAxes;
    details.group = def.collisionGroup;
    details.angularDamping = def.angularDamping.value_or(0);
    details.topSpeed = def.topSpeed.value_or(0);
    details.impactSpeed = def.impactSpeed.value_or(0);

    if (state.freeBodies.empty()) {
        state.freeBodies.push_back(countOf(state.bodies));
        state.bodies.emplace_back();
        state.details.push_back(details);
    }
    const std::uint32_t index = state.freeBodies.back();
    state.freeBodies.pop_back();
    ++state.bodyCount;
    state.details[index] = std::move(details);
    Body& body = state.bodies[index];
    body = {.center = Point::at(def.position),
            .angle = def.angle.asPreciseRadians(),
            .rotation = rotationOf(def.angle.asPreciseRadians()),
            .velocity = def.velocity,
            .spin = def.spin.asRadians(),
            .friction = def.friction,
            .restitution = def.restitution,
            .damping = def.damping,
            .gravityScale = def.gravityScale,
            .generation = std::max(body.generation + 1, 1U),
            .type = def.type,
            .report = def.report,
            .hasAngularDamping = def.angularDamping.has_value(),
            .hasTopSpeed = def.topSpeed.has_value(),
            .disabled = !def.enabled,
            .wantsImpacts = def.impactSpeed.has_value(),
            .filtersContacts = def.filtersContacts};
    updateRefusals(body, state.details[index]);
    state.impactsWanted = state.impactsWanted || body.wantsImpacts;
    setPlaying(state, body, form.shared->animation() != nullptr && !def.frame);
    setForm(core, index, std::move(form));
    updateMass(core, index);
    return state.idOf(index);
}

} // namespace

void refuseHandle(const State& state, BodyId id) {
    if (!id)
        throw Error("the body handle is null");
    const bool known = id.index < state.bodies.size() && id.generation <= state.bodies[id.index].generation;
    throw Error("the handle of body " + std::to_string(id.index) +
                (known ? " is stale: the body was destroyed" : " is stale, or from another world"));
}

std::string labelOf(const State& state, std::uint32_t body) {
    const auto& name = state.details[body].name;
    return "body " + (name ? inQuotes(*name) : std::to_string(body));
}

Frame steppedFrame(const State& state, std::uint32_t index) {
    const Body& body = state.bodies[index];
    if (body.drive == Drive::Pending)
        return {state.driveEnds[index].origin.rounded(), rotationOf(state.driveEnds[index].angle)};
    return {body.origin().rounded(), body.rotation};
}

void blameBody(const State& state, std::uint32_t index, const Error& error) {
    throw Error(labelOf(state, index) + ": " + error.what());
}

void refuseChange() {
    throw Error("the contact predicate may read the world, but not change it");
}

void refuseWalls() {
    throw Error("the walls can be changed only through setWalls()");
}

void vacate(Core& core, std::uint32_t index) {
    State& state = core.state;
    const Body& body = state.bodies[index];
    if (!state.hasSleepers())
        return;
    // What rests on a dynamic body is in its island, and wakes with it.
    const bool holdsOthers = (!body.tree->solid.empty() && !body.isDynamic()) || body.tree->hasFields;
    if (!holdsOthers || body.isNewborn() || body.disabled)
        return;
    core.rigs.place(index);
    const Frame frame = steppedFrame(state, index);
    const Rect bounds = body.bounds(body.tree->all, frame.apply(body.localCenter), frame.rotation);
    state.wakeRegions.push_back(grown(bounds, tolerance::contactMargin));
}

void checkDynamicHitbox(BodyType type, const Hitbox& hitbox) {
    if (type == BodyType::Dynamic && hitbox.data().hasGrid)
        throw Error("a body with a tile grid cannot be dynamic");
}

void checkMotion(BodyType type, Vec2 velocity, Angle spin) {
    checkVector("velocity", velocity, limits::speed);
    checkRange("spin", spin.asDegrees(), -limits::spin * 1.000001, limits::spin * 1.000001);
    if (type == BodyType::Static && (velocity != Vec2{} || spin != Angle{}))
        throw Error("a static body cannot have a velocity or a spin; make it kinematic");
}

BodyForm formFor(Core& core, const Hitbox& hitbox, const Transform& map) {
    if (const auto radius = FormCache::plainRadius(hitbox, map))
        return {core.forms.point(), *radius};
    checkTransform(map);
    return {core.forms.get(hitbox, map)};
}

std::vector<PartEdit> editsWithPoses(const State& state, std::uint32_t index) {
    const Form& form = *state.details[index].form;
    std::vector<PartEdit> edits = editsOf(form);
    const Posing* posing = state.posingOf(index);
    for (std::uint32_t slot = 0; posing != nullptr && slot < posing->now.size(); ++slot) {
        const PartRef part = (*form.parts())[slot];
        if (posing->now[slot] == Pose{})
            continue;
        const auto known = std::ranges::find(form.edits(), part, &PartEdit::part);
        const auto place = static_cast<std::size_t>(known - form.edits().begin());
        (known != form.edits().end() ? edits[place] : edits.emplace_back(PartEdit{part})).pose = posing->now[slot];
    }
    return edits;
}

BodyForm editedForm(Core& core, std::uint32_t index, const Transform& map, std::vector<PartEdit> edits) {
    const Details& details = core.state.details[index];
    const Hitbox hitbox = hitboxOf(core.state.bodies[index], details);
    checkTransform(map);
    if (edits.empty() && !details.form->hasChangedTiles()) {
        // A body that faces the other way will show all its frames so. Any other scale may last for one step only.
        const bool isPassing = hitbox.frameCount() > 1 && !isMirrorImage(map, details.form->map());
        return isPassing ? BodyForm{core.forms.rescaled(*details.form, map)} : formFor(core, hitbox, map);
    }
    const bool standsIn = &details.form->hitbox().data() != &hitbox.data();
    const std::shared_ptr<Form> original = standsIn ? core.forms.get(hitbox, map) : details.form;
    return {std::make_shared<Form>(*original, map, std::move(edits))};
}

void setForm(Core& core, std::uint32_t index, BodyForm form) {
    Details& details = core.state.details[index];
    showTree(core, index, *form.shared, details.playback.frame);
    core.state.bodies[index].extraRadius = form.extraRadius;
    details.form = std::move(form.shared);
}

void showFrame(Core& core, std::uint32_t index, std::uint32_t frame) {
    Details& details = core.state.details[index];
    if (frame == details.playback.frame)
        return;
    leaveFrame(core.state, index);
    rememberPose(core, index);
    showTree(core, index, *details.form, frame);
    details.playback.frame = frame;
}

void advanceFrame(Core& core, std::uint32_t index, std::uint32_t frame) {
    if (frame == core.state.details[index].playback.frame)
        return;
    showFrame(core, index, frame);
    core.state.details[index].frameStep = core.state.nextStep();
}

void leaveFrame(State& state, std::uint32_t index) {
    Details& details = state.details[index];
    if (details.frameStep != state.nextStep()) [[likely]]
        return;
    details.frameStep = 0;
    const Body& body = state.bodies[index];
    // A frame that seeks nothing matters only as the gap between two swings.
    const bool seeks = (body.tree->all.roles & bitsOf(Role::Hit | Role::Sensor)) != 0;
    if (body.disabled || (!seeks && state.lastPassedFrameOf(index) == none))
        return;
    details.lastPassed = countOf(state.passedFrames);
    state.passedFrames.push_back({state.idOf(index), details.form, details.playback.frame,
                                  body.posed ? state.earlierPoses[details.earlierPose] : EarlierPose{}});
    forgetPose(state, index);
}

void leaveHitbox(Core& core, std::uint32_t index) {
    State& state = core.state;
    const std::shared_ptr<const PartList>& parts = state.details[index].form->parts();
    if (parts->all().size() > 1 && !state.bodies[index].isNewborn())
        state.departed.push_back(parts);
    if (state.posingOf(index) != nullptr) {
        vacate(core, index);
        core.rigs.remove(index);
    }
}

void rememberPose(Core& core, std::uint32_t index) {
    Body& body = core.state.bodies[index];
    if (!body.tree->sweepsPoses || body.posed || body.isFresh())
        return;
    Details& details = core.state.details[index];
    body.posed = true;
    details.earlierPose = countOf(core.state.earlierPoses);
    core.state.earlierPoses.push_back({index, details.form, details.playback.frame});
}

void forgetPose(State& state, std::uint32_t index) {
    if (!state.bodies[index].posed)
        return;
    state.bodies[index].posed = false;
    const std::uint32_t place = state.details[index].earlierPose;
    state.details[state.earlierPoses.back().body].earlierPose = place;
    std::swap(state.earlierPoses[place], state.earlierPoses.back());
    state.earlierPoses.pop_back();
}

void setPlaying(State& state, Body& body, bool playing) {
    state.playing = state.playing + (playing ? 1 : 0) - (body.playing ? 1 : 0);
    body.playing = playing;
}

void updateTraits(State& state, Body& body) {
    state.seekers -= (body.traits & trait::wants) != 0 ? 1 : 0;
    state.dynamicBodies -= (body.traits & trait::dynamic) != 0 ? 1 : 0;
    state.fieldBodies -= (body.traits & trait::field) != 0 ? 1 : 0;
    state.clashers -= (body.traits & trait::clashes) != 0 ? 1 : 0;
    body.traits = body.tree != nullptr ? traitsOf(body) : 0;
    state.clashers += (body.traits & trait::clashes) != 0 ? 1 : 0;
    state.seekers += (body.traits & trait::wants) != 0 ? 1 : 0;
    state.dynamicBodies += (body.traits & trait::dynamic) != 0 ? 1 : 0;
    state.fieldBodies += (body.traits & trait::field) != 0 ? 1 : 0;
}

void updateRefusals(Body& body, const Details& details) {
    body.refusals =
        static_cast<std::uint8_t>((body.refusals & refusal::pairs) | (details.hitRules.owner ? refusal::owner : 0) |
                                  (details.group != CollisionGroup::None ? refusal::group : 0) |
                                  static_cast<std::uint8_t>(static_cast<std::uint32_t>(details.group) << 4U));
}

MassProperties measureMass(const Core& core, std::uint32_t index, const MassProperties& ofArea) {
    const Body& body = core.state.bodies[index];
    const float given = core.state.details[index].givenMass;
    const MassProperties area = body.extraRadius > 0 ? Convex::disc({}, body.extraRadius).mass() : ofArea;
    const float mass = given > 0       ? given
                       : area.mass > 0 ? std::clamp(area.mass, limits::smallestMass, limits::largestMass)
                                       : 1;
    if (area.mass > 0 && area.inertia > 0)
        return {mass, area.center, area.inertia * (mass / area.mass)};
    // Solids with no area count as a rod.
    const Extent& solid = body.tree->solid;
    return {mass, solid.center, mass * std::max(solid.radius * solid.radius / 3, 1.F)};
}

void applyMass(Body& body, const Details& details) {
    body.inverseMass = body.isDynamic() ? 1 / details.mass.mass : 0;
    body.inverseInertia = body.isDynamic() && !details.fixedRotation ? 1 / details.mass.inertia : 0;
    body.locked = body.isDynamic() ? details.lockedAxes : Axes::None;
    updateLever(body);
}

void updateMass(Core& core, std::uint32_t index) {
    Body& body = core.state.bodies[index];
    Details& details = core.state.details[index];
    core.rigs.place();
    const bool spins = !body.isDynamic() && body.spin != 0 && body.drive == Drive::None;
    const bool turnsAboutMass = body.isDynamic() || (spins && !details.pivot);
    if (turnsAboutMass && details.mass.mass == 0)
        details.mass = measureMass(core, index,
                                   details.posing != none ? massOf(*body.tree, core.kernels)
                                                          : details.form->mass(details.playback.frame, core.kernels));
    const Vec2 pivot = turnsAboutMass ? details.mass.center
                       : spins        ? details.form->map().applyToVector(*details.pivot)
                                      : Vec2{};
    if (pivot != body.localCenter) {
        body.center = body.origin() + turn(body.rotation, pivot);
        body.localCenter = pivot;
        body.mark(body.isDynamic() ? Change::Replaced : Change::None);
        body.redefined = true;
    }
    applyMass(body, details);
    body.velocity = body.alongFreeAxes(body.velocity);
    body.redefined = body.redefined || body.isDynamic();
}

void remeasureMass(Core& core, std::uint32_t index) {
    change(core, index).mark(Change::Replaced);
    core.state.details[index].mass = {};
    updateMass(core, index);
}

void rearm(State& state, std::uint32_t body, PartRef part) {
    if (part->parent == nullptr) {
        if (const std::uint32_t passed = state.lastPassedFrameOf(body); passed != none)
            state.passedFrames[passed].endsSwing = true;
        else
            rearmBody(state, body, state.clock);
        return;
    }
    for (const PartRef weapon : state.bodies[body].tree->weapons) {
        if (weapon->isInside(part))
            rearmWeapon(state, body, weapon, state.clock);
    }
}

BodyId createBody(Core& core, const BodyDef& def) {
    try {
        return addBody(core, def);
    } catch (const Error& error) {
        throw Error((def.name.empty() ? "new body" : "body " + inQuotes(def.name)) + ": " + error.what());
    }
}

void switchOff(Core& core, std::uint32_t index) {
    Body& body = core.state.bodies[index];
    if (body.disabled)
        return;
    vacate(core, index);
    core.activate(index);
    core.deactivate(index);
    core.queryIndex.noteChange(index);
    forgetPose(core.state, index);
    core.rigs.stop(index);
    body.mark(Change::Replaced);
    body.disabled = true;
}

void destroyBody(Core& core, std::uint32_t index) {
    State& state = core.state;
    Body& body = state.bodies[index];
    while (state.joints.holds(index))
        removeJoint(core, state.joints.firstOf(index));
    switchOff(core, index);
    leaveHitbox(core, index);
    setPlaying(state, body, false);
    body.tree = nullptr;
    updateTraits(state, body);
    state.details[index] = {};
    state.freeBodies.push_back(index);
    --state.bodyCount;
}

} // namespace carom::detail
