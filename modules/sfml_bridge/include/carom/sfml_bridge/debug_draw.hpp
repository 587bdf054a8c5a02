/// Seeing what the collision library sees.
#pragma once

#include <carom/collision/debug_lines.hpp>

#include <SFML/Graphics/Drawable.hpp>

namespace carom {

/// Draws a World's debugLines(), as they are when it is drawn: `window.draw(carom::DebugDraw{world})`.
/// It looks only at what the target's view shows. The world must outlive it.
class DebugDraw final : public sf::Drawable {
public:
    /// With `options.gates` it calls World::traceGates, so that the gates light up from the next step on.
    explicit DebugDraw(World& world, const DebugOptions& options = {});
    /// Leaves the tracing of gates as it is.
    explicit DebugDraw(const World& world, const DebugOptions& options = {}) : m_world(&world), m_options(options) {}
    explicit DebugDraw(const World&& world, const DebugOptions& options = {}) = delete;

private:
    void draw(sf::RenderTarget& target, sf::RenderStates states) const override;

    const World* m_world;
    DebugOptions m_options;
};

} // namespace carom
