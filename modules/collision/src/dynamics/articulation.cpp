#include "dynamics/articulation.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// A link's stiffness along the world's directions.
struct LinearStiffness {
    double xx;
    double xy;
    double yy;

    explicit LinearStiffness(const Link& link) {
        const Vec2d u = link.direction;
        xx = link.stiffness.x * u.x * u.x + link.stiffness.y * u.y * u.y;
        xy = (link.stiffness.x - link.stiffness.y) * u.x * u.y;
        yy = link.stiffness.x * u.y * u.y + link.stiffness.y * u.x * u.x;
    }
    [[nodiscard]] Vec2d times(Vec2d v) const { return {xx * v.x + xy * v.y, xy * v.x + yy * v.y}; }
};

inline void addStiffness(const JointMatrix& matrix, const Link& link) {
    const bool aFirst = link.a < link.b;
    const Vec2d first = (aFirst ? link.armA : link.armB).perpendicular();
    const Vec2d second = (aFirst ? link.armB : link.armA).perpendicular();
    const LinearStiffness k{link};
    const Vec2d onFirst = k.times(first);
    const Vec2d onSecond = k.times(second);
    const auto add = [&](JointMatrix::Row& row, Vec2d sweep, Vec2d on) {
        row.diagonal += {k.xx, k.yy, sweep.dot(on) + link.stiffness.angle};
        row.xy += k.xy;
        row.xAngle += on.x;
        row.yAngle += on.y;
    };
    add(matrix.rows[std::min(link.a, link.b)], first, onFirst);
    add(matrix.rows[std::max(link.a, link.b)], second, onSecond);
    JointMatrix::Block& block = matrix.blocks[link.block];
    block.x -= {k.xx, k.xy, onFirst.x};
    block.y -= {k.xy, k.yy, onFirst.y};
    block.angle -= {onSecond.x, onSecond.y, first.dot(onSecond) + link.stiffness.angle};
}

inline void addTension(std::span<Member> members, const Link& link) {
    const Vec2d onB = link.force.linear().turnedBy(link.direction);
    members[link.a].tension -= onB.dot(link.armA);
    members[link.b].tension += onB.dot(link.armB);
}

/// Masses that differ by more than double precision spans can leave a solution that is no number, or far too fast.
Triple withinTopSpeeds(const Triple& velocity) {
    const auto within = [](double value, double most) {
        return std::isnan(value) ? 0 : std::clamp(value, -most, most);
    };
    return {within(velocity.x, limits::speed), within(velocity.y, limits::speed), within(velocity.angle, mostSpin)};
}

/// The share of an error that is left after a step of closing it.
double shareLeft(double error, double leastSpeed, double seconds) {
    const double closed = std::max(leastSpeed, tolerance::jointClosingRate * error) * seconds;
    return error > closed ? 1 - closed / error : 0;
}

} // namespace

bool Articulation::isOpen() const {
    return std::ranges::any_of(links, [](const Link& link) {
        const Triple error = link.error();
        return std::max(std::abs(error.x), std::abs(error.y)) > tolerance::jointGap ||
               std::abs(error.angle) > tolerance::jointBend;
    });
}

void Articulation::start(double nominalSeconds, double slight) {
    m_nominal = nominalSeconds;
    m_substep = {};
    m_isBegun = false;
    // Joints that contradict each other stay open, and would push for ever if any of them tried to close by speed.
    m_wasOpen = isOpen();
    m_hasLoop = std::ranges::any_of(links, &Link::inLoop);
    for (Member& member : members)
        member.tension = 0;
    for (Link& link : links) {
        const double most = m_wasOpen ? 0 : link.inLoop ? tolerance::jointGap : slight;
        const auto keep = [](double error, double limit) { return error - std::clamp(error, -limit, limit); };
        link.kept = {keep(link.position.x, most), keep(link.position.y, most), m_wasOpen ? link.position.angle : 0};
        addTension(members, link);
        const auto isOffCentre = [](Vec2 anchor) { return manhattan(anchor) > tolerance::jointDrift; };
        members[link.a].swings |= link.shape == Link::Shape::Rail || isOffCentre(link.anchorA);
        members[link.b].swings |= isOffCentre(link.anchorB);
    }
    for (Member& member : members)
        member.startTension = std::max(member.tension, 0.);
}

void Articulation::factor() {
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Triple mass = members[i].mass + Triple{0, 0, members[i].steadying};
        matrix.rows[i] = {.diagonal = mass, .least = mass};
    }
    std::ranges::fill(matrix.blocks, JointMatrix::Block{});
    for (const Link& link : links)
        addStiffness(matrix, link);
    matrix.factor();
    m_factored = true;
}

void Articulation::solve() const {
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Member& member = members[i];
        const double lasting = std::min(member.steadying, m_substep.seconds * m_substep.seconds * member.startTension);
        matrix.rows[i].value = member.mass * member.free + Triple{0, 0, m_hasLoop ? 0 : lasting * member.startSpin};
    }
    for (const Link& link : links) {
        const Triple push = link.inWorld(link.push);
        matrix.rows[link.a].value -= aboutPivot(push, link.armA);
        matrix.rows[link.b].value += aboutPivot(push, link.armB);
    }
    matrix.solve();
}

/// A light link under a heavy load swings straight faster than a substep can follow, and would zigzag ever wider. It is
/// lent the inertia that it lacks, as in Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained
/// Multibody Dynamics" (2017). What is lent keeps the spin with which the step began, which damps only the zigzag.
/// In a loop it keeps none, since a taut loop would turn that spin into real energy.
LinkVerdict Articulation::steady() {
    LinkVerdict verdict = LinkVerdict::Good;
    for (Member& member : members) {
        const double needed = m_substep.seconds * m_substep.seconds * member.tension;
        if (needed > 2 * (member.mass.angle + member.steadying)) {
            member.steadying = needed - member.mass.angle;
            verdict = LinkVerdict::Wrong;
        }
    }
    return verdict;
}

void Articulation::prepare(double seconds) {
    const bool isNewLength = seconds != m_substep.seconds;
    m_substep = {seconds, 1 / seconds, 1 / m_nominal};
    for (Member& member : members) {
        member.steadying = std::max(seconds * seconds * member.tension / 2 - member.mass.angle, 0.);
        if (isNewLength)
            member.swing = rotationBy(member.velocity.angle * seconds);
    }
    for (Link& link : links) {
        link.prepare(members[link.a], members[link.b], m_substep);
    }
    m_isBegun = true;
    m_factored = false;
}

LinkVerdict Articulation::review(bool mayRelease) {
    for (std::size_t i = 0; i < members.size(); ++i) {
        Member& member = members[i];
        member.velocity = i < fixed ? member.free : withinTopSpeeds(matrix.rows[i].value);
        member.swing = rotationBy(member.velocity.angle * m_substep.seconds);
        member.tension = 0;
    }
    LinkVerdict verdict = LinkVerdict::Good;
    for (Link& link : links) {
        verdict = std::max(verdict, link.review(members[link.a], members[link.b], m_substep, mayRelease));
        addTension(members, link);
    }
    return std::max(verdict, steady());
}

double Articulation::turnRate() const {
    double fastest = 0;
    for (const Member& member : members)
        fastest = std::max(fastest, member.swings ? std::abs(member.velocity.angle) : 0);
    for (const Link& link : links) {
        if (link.shape != Link::Shape::Line)
            continue;
        const Triple rate = link.rateOf(members[link.a].velocity, members[link.b].velocity);
        const double reach = std::max(link.position.x, link.slide.max < infinity ? link.slide.max : 0) + link.rest;
        fastest = std::max(fastest, rate.linear().length() / std::max(reach, 1.));
    }
    return fastest;
}

bool Articulation::gainsEnergy() const {
    const auto isMoving = [](const Member& member) { return member.free.dot(member.free) > 0; };
    if (std::ranges::any_of(members.first(fixed), isMoving))
        return false;
    double before = 0; // All three are twice an energy.
    double gained = 0;
    double allowed = 0;
    for (const Member& member : members.subspan(fixed)) {
        const double energy = (member.mass * member.free).dot(member.free);
        const double mass = std::min(member.mass.x, member.mass.y);
        before += energy;
        gained += (member.mass * member.velocity).dot(member.velocity) - energy;
        allowed += mass < immovable ? mass * tolerance::jointSpeedGain * tolerance::jointSpeedGain : 0;
    }
    const double share = m_substep.seconds / m_nominal;
    if (gained <= (allowed + tolerance::jointEnergyGain * before) * share)
        return false;
    for (const Link& link : links) {
        const Triple work = link.force * link.rateOf(members[link.a].velocity, members[link.b].velocity);
        if (link.spring.hertz > 0 || link.slide.force > 0 || link.spin.force > 0)
            gained -= 2 * m_substep.seconds *
                      ((link.along == Link::Hold::Driven ? std::abs(work.x) : 0) +
                       (link.shape == Link::Shape::Tether ? std::abs(work.y) : 0) +
                       (link.turning == Link::Hold::Driven ? std::abs(work.angle) : 0));
    }
    const double turn = std::min(turnRate() * m_substep.seconds, tolerance::jointTurn);
    return gained > allowed * share + std::max(tolerance::jointEnergyGain * share, turn * turn) * before;
}

void Articulation::goStraight() {
    for (Member& member : members)
        member.startTension = 0;
    for (Link& link : links)
        link.aimAtInstant();
    factor();
    solve();
    review(false);
    m_factored = m_isBegun = false;
}

double Articulation::timeToLimit() const {
    double soonest = infinity;
    for (const Link& link : links) {
        const double rate = members[link.b].velocity.angle - members[link.a].velocity.angle;
        if (link.turning == Link::Hold::Driven && std::abs(rate) * m_nominal > tolerance::jointBend)
            soonest = std::min(soonest, ((rate > 0 ? link.spin.max : link.spin.min) - link.position.angle) / rate);
    }
    return soonest;
}

bool Articulation::converge() {
    for (std::uint32_t round = 0; round < tolerance::jointRounds; ++round) {
        for (Link& link : links)
            link.aim(m_substep);
        if (!m_factored)
            factor();
        solve();
        const LinkVerdict verdict = review(2 * round < tolerance::jointRounds);
        m_factored = verdict == LinkVerdict::Good;
        if (verdict == LinkVerdict::Wrong)
            continue;
        if (gainsEnergy())
            goStraight();
        return turnRate() * m_substep.seconds <= 1.5 * tolerance::jointTurn;
    }
    return false;
}

void Articulation::move() {
    const double seconds = m_substep.seconds;
    // A short substep may hold the impulse of a long one, which is no sign of so large a force in the next.
    const double share = seconds / m_nominal;
    for (Link& link : links) {
        link.total += link.inWorld(link.force) * seconds;
        link.force = link.force * share;
        if (link.spring.hertz > 0)
            link.noteRate(link.rateOf(members[link.a].velocity, members[link.b].velocity));
    }
    for (Member& member : members) {
        member.moved += member.velocity * seconds;
        member.rotation = member.rotation.turnedBy(member.swing);
        member.tension *= share;
        member.free = member.velocity;
    }
    m_isBegun = false;
    measure();
}

void Articulation::measure() {
    for (Link& link : links)
        link.measure(members[link.a], members[link.b]);
}

void Articulation::begin(double seconds) {
    if (!m_isBegun)
        prepare(seconds);
    if (!converge())
        goStraight();
}

void Articulation::finish(double seconds) {
    if (!m_isBegun)
        prepare(seconds);
    if (converge())
        move();
    else
        advance(seconds);
}

double Articulation::advanceOnce(double seconds) {
    const double shortest = m_nominal / tolerance::mostJointSubsteps;
    for (double tried = infinity;;) {
        const double longest = std::max(std::min(tolerance::jointTurn / (turnRate() + 1e-9), tried / 2), shortest);
        tried = seconds / std::ceil(seconds / longest);
        // What a flipper carries must feel its whole speed up to the stop, and not a mean over the substep.
        if (const double stop = fixed > 0 ? timeToLimit() : infinity; stop > 4 * shortest && stop < tried - shortest)
            tried = stop;
        prepare(tried);
        if (converge())
            break;
        if (tried <= m_nominal * tolerance::leastRetry) {
            goStraight();
            if (longest == shortest || turnRate() * tried <= 1.5 * tolerance::jointTurn)
                break;
        }
    }
    move();
    return m_substep.seconds;
}

void Articulation::advance(double seconds) {
    while (seconds > 0)
        seconds -= advanceOnce(seconds);
}

void Articulation::adopt() {
    for (std::size_t i = fixed; i < members.size(); ++i)
        members[i].free = members[i].velocity = withinTopSpeeds(matrix.rows[i].value);
    for (Link& link : links) {
        const Triple rate = link.rateOf(members[link.a].velocity, members[link.b].velocity);
        link.total += link.inWorld(link.push - link.stiffness * rate);
        link.noteRate(rate);
        link.startSway = rate.y;
    }
}

void Articulation::solveForImpulse(std::uint32_t member, const Triple& impulse) const {
    for (JointMatrix::Row& row : matrix.rows)
        row.value = {};
    matrix.rows[member].value = impulse;
    matrix.solve();
}

void Articulation::holdLimits() {
    for (Member& member : members)
        member.steadying = 0;
    for (Link& link : links)
        link.holdLimits(link.rateOf(members[link.a].free, members[link.b].free));
}

bool Articulation::releaseOverloaded() {
    bool released = false;
    for (Link& link : links)
        released = link.releaseOverloaded(link.rateOf(solutionOf(link.a), solutionOf(link.b)), m_nominal) || released;
    return released;
}

void Articulation::project() {
    solveInstant();
    adopt();
}

void Articulation::solveInstant() {
    for (Member& member : members) {
        member.startSpin = member.free.angle;
        member.startTension = std::max(member.tension, 0.);
    }
    for (Link& link : links)
        link.aimAtInstant();
    factor();
    solve();
}

bool Articulation::approachKept() {
    for (Member& member : members) {
        member.free = {};
        member.startSpin = member.steadying = 0;
    }
    bool isFar = false;
    for (Link& link : links) {
        const Triple error = link.error();
        const Triple way = link.kept - error;
        const double gap = way.linear().length();
        isFar = isFar || gap > tolerance::jointDrift || std::abs(way.angle) > tolerance::jointTwist;
        const bool holdsX = link.along == Link::Hold::Rigid || error.x != 0;
        const bool holdsAngle = link.turning == Link::Hold::Rigid || error.angle != 0;
        const double stiffness = link.rigidity * link.mass;
        link.stiffness = {holdsX ? stiffness : 0, link.across == Link::Hold::Rigid ? stiffness : 0,
                          holdsAngle ? link.rigidity * link.inertia : 0};
        link.push = link.stiffness * way;
        // The second derivatives of the error. Without them a loop that is pulled straight would fold back and forth.
        const double pull = (link.inLoop ? stiffness : link.mass) * gap;
        members[link.a].steadying += pull * link.armA.length();
        members[link.b].steadying += pull * link.armB.length();
        if (link.shape == Link::Shape::Line)
            link.stiffness.y = pull / std::max(link.position.x + link.rest, 1.);
    }
    if (!isFar)
        return false;
    factor();
    solve();
    double widest = tolerance::jointTurn;
    for (std::size_t i = fixed; i < members.size(); ++i)
        widest = std::max(widest, std::abs(matrix.rows[i].value.angle));
    for (std::size_t i = fixed; i < members.size(); ++i) {
        const Triple move = matrix.rows[i].value * (tolerance::jointTurn / widest);
        members[i].closing += move;
        members[i].shift(move);
    }
    measure();
    return true;
}

void Articulation::closeGaps(double seconds) {
    if (!m_wasOpen && !isOpen())
        return;
    for (Member& member : members) {
        member.velocity = member.free;
        member.closing = {};
    }
    for (Link& link : links) {
        const Triple error = link.error();
        const double left = shareLeft(error.linear().length(), tolerance::pushSpeed, seconds);
        link.kept = error * Triple{left, left, shareLeft(std::abs(error.angle), tolerance::jointClosingSpin, seconds)};
    }
    constexpr int newtonSteps = 3;
    for (int round = 0; round < newtonSteps && approachKept();)
        ++round;
    // Speed against the closing would only be undone again in the next step, so the bodies lose it.
    double against = 0;
    double size = 0;
    for (const Member& member : members.subspan(fixed)) {
        against += (member.mass * member.closing).dot(member.velocity);
        size += (member.mass * member.closing).dot(member.closing);
    }
    for (Member& member : members) {
        member.velocity -= std::exchange(member.closing, {}) * (against < 0 ? against / size : 0);
        member.free = member.velocity;
        member.steadying = 0;
    }
}

} // namespace carom::detail
