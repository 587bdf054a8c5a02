/// The pinball table as a machine: what its level file holds, and the buttons that work it. It knows no rules.
#pragma once

#include "common/mode.hpp"

#include <carom/collision_plugin/level.hpp>

namespace game {

/// What the level file says about one body, apart from its physics. It is a component of that body's object.
struct Fixture {
    std::string kind;           ///< Its class in Tiled, such as "target".
    std::optional<Color> color; ///< Of its shapes, which are not drawn if it has none.
    std::string sound;
    std::uint64_t points = 0;
    float kick = 0;            ///< px/s that it adds to a ball's rebound.
    std::vector<Piece> pieces; ///< In the object's pixels.
    std::vector<Vec2> outline; ///< Likewise, if it is a polygon with sharp corners.
    Vec2 middle;               ///< Likewise.
    float flash = 0;           ///< 1 when a ball has just met it, and then fading.
    bool lit = false;
};

/// Where a fixture's middle is in the world.
[[nodiscard]] Vec2 middleOf(Object fixture);
/// False for a spare ball, a target that is down and a magnet that is not lit.
[[nodiscard]] bool isOn(Object fixture);

struct Buttons {
    bool left = false;
    bool right = false;
    bool plunger = false; ///< It is pulled back while this is held.
};

struct Flipper {
    Joint hinge;
    AngularMotor stroke; ///< Upwards.
    Vec2 reach;          ///< From the pivot towards the tip at rest, of unit length.
    bool Buttons::*button = nullptr;
};

class Table {
public:
    /// Spawns the level. Throws Error, naming the cause, if it lacks something that a table needs.
    explicit Table(Stage& stage);

    /// Call it once a step.
    void work(const Buttons& buttons, float seconds);

    /// The fixtures of one class, in the order of the file.
    [[nodiscard]] std::vector<Object> all(std::string_view kind) const;
    /// Where the point objects of one class are.
    [[nodiscard]] std::vector<Vec2> spots(std::string_view kind) const;
    [[nodiscard]] const std::vector<Flipper>& flippers() const { return m_flippers; }
    /// How far the plunger is pulled back, from 0 to 1.
    [[nodiscard]] float pull() const;

    /// Those that are in play. The others are switched off.
    [[nodiscard]] std::vector<Object> balls() const;
    [[nodiscard]] bool isOnPlunger(Object ball) const;
    /// Brings a spare ball into play, unless there is none or something is in the way.
    bool addBall(Vec2 spot) const;
    bool serve() const { return addBall(m_serve); }

private:
    void addFixture(const TiledObject& placed) const;
    void addFlipper(Joint hinge);

    Stage& m_stage;
    Level m_level;
    std::vector<Flipper> m_flippers;
    Joint m_plunger;
    JointDef m_plungerDef; ///< As the file has it. Its motor runs only while the button is held.
    Vec2 m_serve;
    Buttons m_held;
};

} // namespace game
