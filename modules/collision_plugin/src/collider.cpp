/// How a collider and its object follow each other.
#include "within_limits.hpp"

#include <carom/collision_plugin/collision_module.hpp>

#include <algorithm>
#include <utility>

namespace carom {
namespace {

void checkFrames(Object object, std::size_t hitboxFrames) {
    const Sprite* sprite = object.find<Sprite>();
    const std::size_t spriteFrames = sprite != nullptr ? sprite->sheet().frames().size() : 1;
    if (hitboxFrames > 1 && spriteFrames > 1 && hitboxFrames != spriteFrames)
        throw Error("object \"" + object.name() + "\": its hitbox has " + std::to_string(hitboxFrames) +
                    " frames, but its sprite has " + std::to_string(spriteFrames));
}

bool hasClip(const Hitbox& hitbox, std::string_view name) {
    const auto* animation = std::get_if<Animation>(&hitbox.node().content);
    return animation != nullptr && std::ranges::find(animation->clips, name, &Clip::name) != animation->clips.end();
}

} // namespace

Collider::Collider(Object object, const Hitbox& hitbox, BodyType type)
    : Collider(object, BodyDef{.type = type, .hitbox = hitbox}) {}

Collider::Collider(Object object, BodyDef def)
    : Component(object), m_module(object.engine().get<CollisionModule>()), m_roster(m_module.m_roster) {
    m_state.placement = object.placement();
    m_state.frameCount = def.hitbox.frameCount();
    m_state.coasting = def.type == BodyType::Kinematic && (def.velocity != Vec2{} || def.spin != Angle{});
    checkFrames(object, m_state.frameCount);
    if (def.mover)
        setMover(*def.mover);
    if (def.name.empty())
        def.name = object.name();
    def.position = m_state.placement.pose.position;
    def.angle = m_state.placement.pose.angle;
    def.scale = object.scale();
    def.origin = object.origin();
    m_state.body = world().create(def);
    try {
        world().setHitboxTransform(m_state.body, m_state.placement.shape);
        followSprite(Change::Frame);
    } catch (...) {
        world().destroy(m_state.body);
        throw;
    }
    enrol();
}

Collider::Collider(Object object, Adopted adopted)
    : Component(object), m_module(object.engine().get<CollisionModule>()), m_roster(m_module.m_roster) {
    m_state.body = adopted.body;
    m_state.placement = object.placement();
    enrol();
}

Collider::~Collider() {
    withdraw();
}

World& Collider::world() const {
    return m_module.world();
}

void Collider::enrol() {
    m_roster->resize(std::max<std::size_t>(m_roster->size(), m_state.body.index + 1));
    (*m_roster)[m_state.body.index] = this;
}

void Collider::withdraw() {
    if (m_state.body.index < m_roster->size() && (*m_roster)[m_state.body.index] == this)
        (*m_roster)[m_state.body.index] = nullptr;
}

void Collider::removed() {
    withdraw();
    const BodyId body = std::exchange(m_state.body, {});
    m_module.m_gone.emplace(body, object());
    if (world().contains(body))
        world().destroy(body);
}

std::any Collider::save() const {
    return m_state;
}

void Collider::restore(const std::any& state) {
    m_state = std::any_cast<const State&>(state);
    enrol();
}

void Collider::changed(Change change) {
    if (change == Change::Frame || change == Change::Clip)
        followSprite(change);
    else
        followObject(change);
}

void Collider::followObject(Change change) {
    const BodyId body = m_state.body;
    const Placement placement = object().placement();
    if (placement.shape != m_state.placement.shape) {
        world().setHitboxTransform(body, placement.shape);
        m_state.placement.shape = placement.shape;
    }
    if (m_leading || (placement.pose == m_state.placement.pose && change != Change::Teleported))
        return;
    if (change == Change::Carried && (m_state.coasting || world().type(body) == BodyType::Dynamic)) {
        followBody();
        return;
    }
    if (change == Change::Teleported || m_state.coasting)
        world().teleport(body, placement.pose);
    else
        world().moveTo(body, placement.pose);
    m_state.placement.pose = placement.pose;
}

void Collider::followBody() {
    const Pose pose = world().pose(m_state.body);
    m_state.placement.pose = pose;
    m_leading = true;
    try {
        // A body may fall for ever; its object then waits at the limit.
        object().setWorldPose({withinLimits(pose.position), pose.angle});
    } catch (...) {
        m_leading = false;
        throw;
    }
    m_leading = false;
}

void Collider::followSprite(Change change) {
    const Sprite* sprite = m_state.frameCount > 1 ? object().find<Sprite>() : nullptr;
    if (sprite == nullptr || sprite->sheet().frames().size() == 1)
        return;
    if (sprite->sheet().frames().size() != m_state.frameCount)
        checkFrames(object(), m_state.frameCount);
    // World::play also keeps parts from being swept from the last clip's poses to the new one's.
    if (change == Change::Clip && hasClip(world().hitbox(m_state.body), sprite->clip()))
        world().play(m_state.body, sprite->clip());
    if (change == Change::Frame && sprite->isPlaying())
        world().advanceToFrame(m_state.body, sprite->frame());
    else
        world().setFrame(m_state.body, sprite->frame());
    if (change == Change::Clip)
        world().rearm(m_state.body);
}

Collider& Collider::setHitbox(const Hitbox& hitbox) {
    if (!m_state.body)
        return *this;
    checkFrames(object(), hitbox.frameCount());
    world().setHitbox(m_state.body, hitbox);
    m_state.frameCount = hitbox.frameCount();
    followSprite(Change::Frame);
    return *this;
}

Object Collider::adopt(BodyId piece) const {
    const Pose pose = world().pose(piece);
    const Object adopter = object().engine().scene().spawn(world().name(piece), pose.position, pose.angle);
    adopter.setScale(world().scale(piece)).setZ(object().z()).add<Collider>(Adopted{piece});
    return adopter;
}

Object Collider::detach(std::string_view part, const DetachOptions& options) {
    return m_state.body ? adopt(world().detach(m_state.body, part, options)) : Object{};
}

std::vector<LimbObject> Collider::makeRagdoll(const RagdollDef& def) {
    if (!m_state.body)
        return {};
    std::vector<LimbObject> limbs;
    for (const Limb& limb : world().makeRagdoll(m_state.body, def)) {
        const bool isOwn = limb.body == m_state.body;
        if (isOwn) {
            m_state.frameCount = 1;
            m_state.coasting = false;
        }
        limbs.push_back(
            {limb.part, isOwn ? object() : adopt(limb.body), limb.hinge ? Joint{m_module, limb.hinge} : Joint{}});
    }
    return limbs;
}

void Collider::setMotion(std::optional<Vec2> velocity, std::optional<Angle> spin) {
    const BodyId body = m_state.body;
    if (!body)
        return;
    const auto set = [&] { velocity ? world().setVelocity(body, *velocity) : world().setSpin(body, *spin); };
    set();
    if (world().type(body) != BodyType::Kinematic)
        return;
    if (m_state.coasting) {
        m_state.coasting = world().velocity(body) != Vec2{} || world().spin(body) != Angle{};
    } else if (velocity.value_or(Vec2{}) != Vec2{} || spin.value_or(Angle{}) != Angle{}) {
        // A body that was moved since the last step takes no velocity until that move is made a jump.
        world().teleport(body, m_state.placement.pose);
        set();
        m_state.coasting = true;
    }
}

Collider& Collider::setType(BodyType type) {
    if (!m_state.body || type == world().type(m_state.body))
        return *this;
    world().setType(m_state.body, type);
    m_state.coasting = type == BodyType::Kinematic && (velocity() != Vec2{} || spin() != Angle{});
    return *this;
}

MoveResult Collider::moveAndSlide(Vec2 velocity) {
    if (!m_state.body)
        return {};
    const MoveResult result = ownMover().move(world(), m_state.body, velocity, object().secondsPerStep());
    m_state.slid = true;
    m_state.coasting = false;
    followBody();
    return result;
}

void Collider::catchUp() {
    if (!std::exchange(m_state.slid, false) || m_state.coasting)
        return;
    if (const std::optional<Surface>& floor = mover().last().floor) {
        if (Collider* below = m_module.colliderOf(floor->body))
            below->catchUp();
    }
    ownMover().catchUp(world(), m_state.body);
}

MoveResult Collider::tryMove(Vec2 velocity) const {
    return m_state.body ? mover().tryMove(world(), m_state.body, velocity, object().secondsPerStep()) : MoveResult{};
}

bool Collider::fitsAt(Vec2 position) const {
    return m_state.body && world().fitsAt(m_state.body, {position, world().angle(m_state.body)});
}

bool Collider::fitsWith(const Hitbox& hitbox) const {
    return m_state.body && world().fitsWith(m_state.body, hitbox);
}

Mover& Collider::ownMover() {
    if (m_state.mover.use_count() != 1)
        m_state.mover = std::make_shared<Mover>(mover());
    return *m_state.mover;
}

const Mover& Collider::mover() const {
    static const Mover unused;
    return m_state.mover ? *m_state.mover : unused;
}

Collider& Collider::setMover(const MoverSettings& settings) {
    ownMover().setSettings(settings);
    return *this;
}

} // namespace carom
