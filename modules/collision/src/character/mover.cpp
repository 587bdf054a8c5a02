// One move: ride the floor, give way to what moved in, then walk or fly, and settle on the floor.
#include "character/mover_surroundings.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

using detail::Block;
using detail::Neighbour;
using detail::Obstacle;
using detail::Surroundings;

constexpr int mostTurns = 16;                    // Surfaces that one stage of a move may turn at.
constexpr Angle slopeAllowance = degrees(0.125); // So that a slope of exactly the limit is a floor.
constexpr float parallel = 1.0e-4F;              // The sine below which a move runs along a surface.
constexpr float dropDepth = 1;                   // px: how far a drop sinks past the surface at once.

bool isTwoWay(const Obstacle& obstacle) {
    return !obstacle.piece.oneWay;
}

Vec2 alongSurface(Vec2 v, Vec2 normal) {
    return v - normal * dot(v, normal);
}

// The way on after meeting a surface, and the velocity that is left for the next move.
struct Deflection {
    Vec2 way;
    Vec2 kept;
};

class Move {
public:
    Move(const World& world, Surroundings& around, const MoverSettings& settings)
        : m_world(world), m_around(around), m_settings(settings), m_up(normalized(settings.up)),
          m_steepest(direction(std::min(settings.maxSlope + slopeAllowance, degrees(90) - slopeAllowance))) {}

    // Follows the floor that it stood on, and gets out of the way of other bodies.
    void keepUp(const std::optional<Surface>& floor) {
        const std::vector<Neighbour> neighbours = m_around.neighbours({});
        const auto ridden = std::ranges::find(neighbours, floor ? floor->body : BodyId{}, &Neighbour::body);
        if (ridden != neighbours.end()) {
            shove(ridden->shiftAt(floor->point), [&](const Obstacle& o) { return o.piece.body != floor->body; });
        }
        for (const Neighbour& neighbour : neighbours) {
            if (neighbour.type == BodyType::Kinematic && !(floor && floor->body == neighbour.body)) {
                giveWayTo(neighbour);
            }
        }
        getFree();
        if (floor) {
            standAt(floor->point + m_result.moved, floor->normal);
        }
    }

    void dropThrough() {
        if (const auto under = lookDown(0); under && !isTwoWay(under->obstacle)) {
            advance(-m_up * (dropDepth + 2 * under->obstacle.give), isTwoWay);
            m_footing.reset();
        }
    }

    MoveResult travel(Vec2 velocity, float seconds) {
        m_result.velocity = velocity;
        const bool rising = dot(velocity, m_up) > 0;
        if (m_footing && !rising) {
            walk(seconds);
            return m_result;
        }
        const float secondsLeft = fly(seconds);
        if (m_result.floor && !rising) {
            walk(secondsLeft);
        } else if (!rising || m_result.floor) {
            m_footing.reset();
            settle(0, 0);
        }
        return m_result;
    }

private:
    [[nodiscard]] bool hasUp() const { return m_up != Vec2{}; }
    [[nodiscard]] bool isWalkable(Vec2 normal) const { return dot(normal, m_up) >= m_steepest.x; }
    [[nodiscard]] Vec2 level(Vec2 v) const { return alongSurface(v, m_up); }

    // The move over a floor that advances as far as `levelMove`.
    [[nodiscard]] Vec2 overFloor(Vec2 levelMove, Vec2 normal) const {
        return levelMove - m_up * (dot(levelMove, normal) / dot(m_up, normal));
    }

    // Rise over run, up to that of the steepest floor.
    [[nodiscard]] float gradeOf(Vec2 normal) const {
        return isWalkable(normal) ? length(level(normal)) / dot(normal, m_up) : m_steepest.y / m_steepest.x;
    }

    [[nodiscard]] Surface surfaceOf(const Block& block) const {
        const BodyPiece& piece = block.obstacle.piece;
        return {piece.body, piece.part, block.point, block.normal, m_world.velocityAt(piece.body, block.point)};
    }

    void noteStop(const Block& block) {
        (isWalkable(-block.normal) ? m_result.ceiling : m_result.wall) = surfaceOf(block);
    }

    void standAt(Vec2 point, Vec2 normal) {
        m_footing = dot(point, m_up);
        m_grade = std::max(m_grade, gradeOf(normal));
    }

    void standOn(const Block& block) {
        m_result.floor = surfaceOf(block);
        standAt(block.point, block.normal);
    }

    std::optional<Block> advance(Vec2 move, const Surroundings::Filter& sees = {}) {
        auto block = m_around.sweep(m_result.moved, move, sees);
        m_result.moved += block ? move * block->fraction : move;
        return block;
    }

    // Being moved by others

    void shove(Vec2 move, const Surroundings::Filter& sees = {}) {
        if (const auto block = advance(move, sees)) {
            advance(alongSurface(move * (1 - block->fraction), block->normal), sees);
        }
    }

    // Sweeps the character's path as the other body saw it.
    void giveWayTo(const Neighbour& other) {
        const Vec2 shift = other.shiftAt(m_around.bounds().center());
        if (shift == Vec2{}) {
            return;
        }
        const Vec2 path = m_result.moved - shift;
        if (const auto block =
                m_around.sweep(shift, path, [&](const Obstacle& o) { return o.piece.body == other.body; })) {
            shove(block->normal * -dot(path * (1 - block->fraction), block->normal),
                  [&](const Obstacle& o) { return o.piece.body != other.body; });
        }
    }

    void getFree() {
        for (int turn = 0; turn < mostTurns; ++turn) {
            const auto inside = m_around.deepest(m_result.moved);
            if (!inside) {
                return;
            }
            shove(inside->normal * inside->depth);
        }
        const auto inside = m_around.deepest(m_result.moved, isTwoWay);
        if (inside && inside->depth > 4 * m_around.slop()) {
            m_result.crushed = inside->obstacle.type != BodyType::Static || !digOut();
        }
    }

    // Deep in a floor of tiles, the way out of each leads into the next. Looks for room within the character's size.
    bool digOut() {
        const Vec2 up = hasUp() ? m_up : Vec2{0, -1};
        for (const float share : {0.125F, 0.25F, 0.5F, 1.0F}) {
            for (const Vec2 way : {up, perpendicular(up), -perpendicular(up), -up}) {
                const Vec2 hop = way * (share * length(m_around.bounds().size()));
                if (!m_around.deepest(m_result.moved + hop)) {
                    m_result.moved += hop;
                    advance(-hop);
                    return true;
                }
            }
        }
        return false;
    }

    // In the air

    [[nodiscard]] Deflection deflect(Vec2 velocity, Vec2 normal) const {
        const Vec2 across = level(velocity);
        const Vec2 upright = velocity - across;
        if (isWalkable(normal)) {
            return {overFloor(across, normal), velocity};
        }
        if (dot(normal, m_up) <= 0 || dot(across, normal) > 0) {
            return {alongSurface(velocity, normal), alongSurface(velocity, normal)};
        }
        // Pushing at a steep slope neither climbs it nor slows a fall.
        const Vec2 tangent = perpendicular(normal);
        const float rise = dot(upright, m_up);
        return {rise > 0 ? tangent * (rise / dot(tangent, m_up)) : alongSurface(upright, normal), upright};
    }

    // Returns the seconds that are left when it lands.
    float fly(float seconds) {
        const Vec2 wanted = m_result.velocity;
        Vec2 way = wanted;
        Vec2 lastNormal;
        for (int turn = 0; turn < mostTurns; ++turn) {
            const auto block = advance(way * seconds);
            if (!block) {
                break;
            }
            const bool stuck = length(way) * seconds * block->fraction < m_around.slop();
            seconds *= 1 - block->fraction;
            if (isWalkable(block->normal)) {
                standOn(*block);
                if (dot(wanted, m_up) <= 0) {
                    m_result.velocity = level(wanted);
                    return seconds;
                }
            } else {
                noteStop(*block);
            }
            const Deflection next = deflect(wanted, block->normal);
            if (stuck && dot(next.way, lastNormal) < -parallel * length(next.way)) {
                wedge(*block, dot(wanted, m_up) < 0);
                break;
            }
            way = next.way;
            m_result.velocity = next.kept;
            lastNormal = block->normal;
        }
        return 0;
    }

    // Two walls that hold up a falling character are a floor, or it could never jump out.
    void wedge(Block block, bool falling) {
        m_result.velocity = {};
        if (falling) {
            block.normal = m_up;
            standOn(block);
        }
    }

    // On the floor

    void walk(float seconds) {
        const Vec2 fall = m_result.velocity - level(m_result.velocity);
        const Vec2 start = m_result.moved;
        const std::optional<Surface> landing = m_result.floor;
        m_result.velocity -= fall;
        followFloor(m_result.velocity * seconds);
        const float run = length(level(m_result.moved - start));
        if (settle(std::max(m_settings.snapDistance, length(fall) * seconds), m_settings.snapDistance > 0 ? run : 0)) {
            return;
        }
        if (landing && run == 0) {
            m_result.floor = landing;
            return;
        }
        const Vec2 across = std::exchange(m_result.velocity, fall);
        fly(seconds);
        m_result.velocity += across;
    }

    void followFloor(Vec2 left) {
        Vec2 normal = m_up;
        for (int turn = 0; turn < mostTurns && left != Vec2{}; ++turn) {
            const auto block = advance(overFloor(left, normal));
            if (!block) {
                return;
            }
            left *= 1 - block->fraction;
            if (isWalkable(block->normal)) {
                standOn(*block);
                normal = block->normal;
            } else if (const auto done = stepUp(left)) {
                left *= 1 - *done;
                normal = m_up;
            } else {
                noteStop(*block);
                m_result.velocity = {};
                return;
            }
        }
    }

    [[nodiscard]] float highestLedge() const {
        return std::max(*m_footing, m_around.lowest(m_result.moved, m_up)) + m_settings.stepHeight;
    }

    // A round character meets the edge of a step at a steep angle, but stands on it as a box would.
    [[nodiscard]] bool isLedge(const Block& block, float highest) const {
        const float slop = m_around.slop();
        const Vec2 pastEdge = (m_up * m_steepest.y - normalized(level(block.normal)) * m_steepest.x) * (32 * slop);
        return dot(block.point, m_up) <= highest + 2 * slop &&
               (isWalkable(block.normal) || !m_around.isBuried(block.point + pastEdge));
    }

    // Goes up, on and down. Returns the fraction of `move` that this made, or stays put.
    std::optional<float> stepUp(Vec2 move) {
        const Vec2 start = m_result.moved;
        const float highest = highestLedge();
        advance(m_up * (highest - m_around.lowest(start, m_up)));
        const float lift = dot(m_result.moved - start, m_up);
        const auto ahead = advance(move);
        const float done = ahead ? ahead->fraction : 1;
        const auto tread = advance(-m_up * lift);
        if (length(move) * done < m_around.slop() || (tread && !isLedge(*tread, highest))) {
            m_result.moved = start;
            return std::nullopt;
        }
        if (tread) {
            standOn(*tread);
        }
        return done;
    }

    // Its `depth` is the way down to it.
    std::optional<Block> lookDown(float reach) {
        const float far = reach + 16 * m_around.slop();
        auto block = hasUp() ? m_around.sweep(m_result.moved, -m_up * far) : std::nullopt;
        if (block) {
            block->depth = far * block->fraction;
        }
        return block;
    }

    // Goes down to a floor within `reach`, and further by as much as a slope falls over `run`.
    bool settle(float reach, float run) {
        m_result.floor.reset();
        const auto under = lookDown(reach + run * m_steepest.y / m_steepest.x);
        if (!under || !(isWalkable(under->normal) || (m_footing && isLedge(*under, highestLedge()))) ||
            under->depth > reach + run * std::max(m_grade, gradeOf(under->normal)) + 2 * m_around.slop()) {
            return false;
        }
        if (under->depth > m_around.slop() / 4) {
            m_result.moved -= m_up * under->depth;
        }
        standOn(*under);
        return true;
    }

    const World& m_world;
    Surroundings& m_around;
    const MoverSettings& m_settings;
    Vec2 m_up;
    Vec2 m_steepest; // The cosine and sine of the steepest floor.
    MoveResult m_result;
    std::optional<float> m_footing; // The height of the point that it last stood on.
    float m_grade = 0;              // Of the steepest floor that it has stood on in this move.
};

void require(bool holds, const char* message) {
    if (!holds) {
        throw Error(std::string{"mover: "} + message);
    }
}

bool isWithin(float value, float limit) {
    return value >= 0 && value <= limit;
}

bool isWithin(Vec2 v, float limit) {
    return isWithin(std::abs(v.x), limit) && isWithin(std::abs(v.y), limit);
}

} // namespace

Mover::Mover(const MoverSettings& settings) : m_settings(settings) {
    require(isWithin(settings.up, limits::coordinate), "up must be finite and within limits::coordinate");
    require(settings.maxSlope >= Angle{} && settings.maxSlope < degrees(90),
            "maxSlope must be from 0 to below 90 degrees");
    require(isWithin(settings.stepHeight, limits::coordinate), "stepHeight must be from 0 to limits::coordinate");
    require(isWithin(settings.snapDistance, limits::coordinate), "snapDistance must be from 0 to limits::coordinate");
}

MoveResult Mover::move(World& world, BodyId body, Vec2 velocity, float seconds) {
    if (world.type(body) != BodyType::Kinematic) {
        throw Error("body \"" + world.name(body) + "\": a mover needs a kinematic body");
    }
    require(isWithin(velocity, limits::speed), "the velocity must be finite and within limits::speed");
    require(isWithin(seconds, limits::stepSeconds), "the seconds must be from 0 to limits::stepSeconds");

    // The game may have nudged the character since, or put it somewhere else altogether.
    const Vec2 start = world.position(body);
    std::optional<Surface> floor = length(start - m_position) <= Surroundings::nearby ? m_last.floor : std::nullopt;
    if (floor) {
        floor->point += start - m_position;
    }

    Surroundings around{world, body, m_nearby, seconds,
                        m_settings.pushes ? std::optional{normalized(m_settings.up)} : std::nullopt};
    Move move{world, around, m_settings};
    move.keepUp(floor);
    if (world.isDropping(body)) {
        move.dropThrough();
    }
    const MoveResult result = move.travel(velocity, seconds);
    const std::vector<Neighbour> neighbours = around.neighbours(result.moved);
    world.moveTo(body, start + result.moved);

    m_position = start + result.moved;
    m_nearby.clear();
    for (const Neighbour& neighbour : neighbours) {
        m_nearby.emplace_back(neighbour.body, neighbour.pose);
    }
    return m_last = result;
}

} // namespace carom
