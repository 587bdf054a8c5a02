#include "sfml_versions.hpp"

#include <carom/sfml_bridge/debug_draw.hpp>
#include <carom/sfml_bridge/follow.hpp>

#include <cmath>

namespace carom {

DebugDraw::DebugDraw(World& world, const DebugOptions& options) : m_world(&world), m_options(options) {
    if (options.gates)
        world.traceGates(true);
}

void DebugDraw::draw(sf::RenderTarget& target, sf::RenderStates states) const {
    // A view maps what it shows to the square from -1 to 1.
    const Transform toScreen = fromSfml(target.getView().getTransform() * states.transform);
    const float area = std::abs(cross(toScreen.xAxis, toScreen.yAxis));
    const sf::Vector2f viewport{compat::sizeOf(target.getViewport(target.getView()))};
    const float pixels = std::abs(viewport.x * viewport.y);
    if (!std::isnormal(area) || pixels == 0)
        return;
    std::vector<DebugLine> lines;
    const DebugView view{toScreen.inverse().apply(Rect{{-1, -1}, {1, 1}}), 2 / std::sqrt(area * pixels)};
    debugLines(*m_world, lines, view, m_options);

    std::vector<sf::Vertex> vertices;
    vertices.reserve(2 * lines.size());
    for (const auto& [from, to, kind, color] : lines)
        for (const Vec2 end : {from, to})
            vertices.push_back({sf::Vector2f{end.x, end.y}, sf::Color{color.r, color.g, color.b, color.a}});
    states.texture = nullptr;
    target.draw(vertices.data(), vertices.size(), sf::PrimitiveType::Lines, states);
}

} // namespace carom
