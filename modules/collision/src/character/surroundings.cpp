/// Finding the pieces around a character.
#include "character/surroundings.hpp"

namespace carom::detail {
namespace {

/// px. A little more is gathered than is asked for, so that one gathering serves a whole move. It changes only cost.
constexpr float spareReach = 8;

bool covers(const Rect& outer, const Rect& inner) {
    return outer.contains(inner.min) && outer.contains(inner.max);
}

} // namespace

Surroundings::Surroundings(const QueryView& view, SurroundingsMemory& memory, std::uint32_t body)
    : Surroundings(view, memory, body, view.state.bodies[body].origin().rounded()) {
    addPiecesOf(view.state.bodies[body], view.state.bodies[body].rotation);
}

Surroundings::Surroundings(const QueryView& view, SurroundingsMemory& memory, std::uint32_t body, Vec2 zero)
    : m_view(view), m_memory(memory), m_body(body), m_character(body != none ? view.state.characterOf(body) : nullptr),
      m_zero(zero) {
    memory.own.clear();
    memory.yields.clear();
    memory.extraGive.clear();
}

void Surroundings::addPiece(const OwnPiece& piece) {
    m_memory.own.push_back(piece);
    m_bounds = merged(m_bounds, piece.shape.bounds());
    m_layers |= piece.layer;
    m_masks |= piece.mask;
    const Vec2 furthest = upper(absolute(m_bounds.min + m_zero), absolute(m_bounds.max + m_zero));
    widenSlop(tolerance::moverSlop + tolerance::moverSlopPerPixel * std::max(furthest.x, furthest.y));
}

void Surroundings::addPiecesOf(const Body& body, Vec2 rotation) {
    forEveryLeaf(*body.tree, [&](const LeafRef& leaf) {
        if (hasAny(leaf->role, Role::Solid))
            addPiece({leaf.placed({{}, rotation}, body.extraRadius), leaf->layer, leaf->mask});
    });
}

void Surroundings::scaleAbout(Vec2 point, float scale) {
    const Body& body = m_view.state.bodies[m_body];
    m_memory.own.clear();
    addPiecesOf(body, body.rotation);
    m_bounds = emptyRect;
    for (OwnPiece& piece : m_memory.own) {
        for (unsigned i = 0; i < Convex::capacity && scale != 1; ++i) {
            piece.shape.x[i] = point.x + (piece.shape.x[i] - point.x) * scale;
            piece.shape.y[i] = point.y + (piece.shape.y[i] - point.y) * scale;
        }
        piece.shape.radius *= scale;
        m_bounds = merged(m_bounds, piece.shape.bounds());
    }
}

Vec2 Surroundings::middle() const {
    const Convex& shape = m_memory.own.front().shape;
    Vec2 sum;
    for (unsigned i = 0; i < shape.count; ++i)
        sum += shape.corner(i);
    return sum / static_cast<float>(shape.count);
}

float Surroundings::lowest(Vec2 at, Vec2 axis) const {
    float least = infinity;
    for (const OwnPiece& piece : m_memory.own)
        least = std::min(least, -piece.shape.extent(-axis));
    return least + dot(at, axis);
}

Convex Surroundings::shapeOf(const Block& block) const {
    return m_view.state.bodies[block.body].placed(block.body, Point::at(m_zero)).shapeOf(block.leaf);
}

float Surroundings::wayPast(const Block& block, Vec2 at, Vec2 direction) const {
    return shapeOf(block).extent(direction) + m_memory.own[block.ownPiece].shape.extent(-direction) -
           dot(at, direction);
}

Mobility Surroundings::mobilityOf(std::uint32_t body) const {
    const State& state = m_view.state;
    const BodyType type = state.bodies[body].type;
    if (type == BodyType::Dynamic)
        return m_character && m_character->hasUnderfoot(state.idOf(body)) ? Mobility::Underfoot : Mobility::Loose;
    const Character* other = type == BodyType::Kinematic && m_character ? state.characterOf(body) : nullptr;
    const bool rides = other && other->floor == m_character->body && m_character->floor != other->body;
    return rides ? Mobility::Rider : Mobility::Fixed;
}

std::span<const std::uint32_t> Surroundings::bodiesIn(const Rect& region) {
    if (covers(m_searched, region))
        return m_memory.bodies;
    m_searched = grown(region, spareReach);
    m_memory.bodies.clear();
    const auto add = [&](std::uint32_t body) {
        if (body != m_body && (m_view.state.bodies[body].tree->solid.masks & m_layers) != 0 &&
            (m_body == none || m_view.state.mayMeet(m_body, body)))
            m_memory.bodies.push_back(body);
    };
    m_view.forEachBody({m_searched.min + m_zero, m_searched.max + m_zero}, Role::Solid, Layers::fromBits(m_masks), add);
    std::ranges::sort(m_memory.bodies);
    return m_memory.bodies;
}

std::span<const Obstacle> Surroundings::obstaclesIn(const Rect& region) {
    if (!covers(m_gathered, region)) {
        m_gathered = grown(region, spareReach);
        m_memory.obstacles.clear();
        for (const std::uint32_t body : bodiesIn(m_gathered))
            addObstaclesOf(body);
    }
    return m_memory.obstacles;
}

void Surroundings::addObstaclesOf(std::uint32_t index) {
    const PlacedTree placed = m_view.state.bodies[index].placed(index, Point::at(m_zero));
    const Mobility mobility = mobilityOf(index);
    float give = tolerance::moverOneWaySlops * m_slop;
    for (const auto& [body, extra] : m_memory.extraGive)
        give += body == index ? extra : 0;
    GateProbe probe = probeFor({m_gathered.center(), m_gathered.size() / 2}, {}, 0);
    probe.roles = bitsOf(Role::Solid);
    probe.layers = m_masks;
    Traversal traversal{m_view.kernels.testGates};
    forEachLeafNear(placed, probe, traversal, [&](const LeafRef& leaf) {
        if ((leaf->mask & m_layers) == 0)
            return;
        const Convex shape = placed.shapeOf(leaf);
        if (const Rect bounds = shape.bounds(); meet(bounds, m_gathered))
            m_memory.obstacles.push_back(
                {bounds, index, mobility, leaf, turn(placed.frame.rotation, leaf->oneWay), give, shape});
    });
}

bool Surroundings::sees(const Sight& sight, const Obstacle& obstacle) const {
    return (sight.mobilities & mobilities(obstacle.mobility)) != 0 && (sight.oneWays || obstacle.side == Vec2{}) &&
           (sight.onlyBody == none || sight.onlyBody == obstacle.body) && sight.exceptBody != obstacle.body &&
           (sight.onlyPart == nullptr || sight.onlyPart == obstacle.leaf->part) && !hasYielded(obstacle.body);
}

} // namespace carom::detail
