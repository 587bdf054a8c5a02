// The benchmark's scenes, as data that every engine shares. Units are pixels, seconds and radians, with y down.
// A scene also collects an engine's answers, and judge() measures them without any engine's help.
#pragma once

#include "scenes/random.hpp"

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom::bench {

inline constexpr float stepSeconds = 1.0F / 60;

/// Everything within `radius` of the hull of some points.
struct Convex {
    enum class Kind : std::uint8_t { Circle, Capsule, Segment, Box, Polygon };

    static Convex circle(Vec2 center, float radius) { return {Kind::Circle, 1, radius, {center}}; }
    static Convex capsule(Vec2 from, Vec2 to, float radius) { return {Kind::Capsule, 2, radius, {from, to}}; }
    static Convex segment(Vec2 from, Vec2 to) { return {Kind::Segment, 2, 0, {from, to}}; }
    static Convex box(Vec2 min, Vec2 max) { return {Kind::Box, 4, 0, {min, {max.x, min.y}, max, {min.x, max.y}}}; }

    /// Clockwise on screen.
    [[nodiscard]] std::span<const Vec2> points() const { return {corners.data(), count}; }

    Kind kind = Kind::Polygon;
    std::uint8_t count = 0;
    float radius = 0;
    std::array<Vec2, 6> corners{};
};

/// The parts of one object.
using Parts = std::vector<Convex>;

/// A measure of how well an engine played a scene.
struct Figure {
    std::string name;
    double value = 0;
    bool met = true;             ///< False if it is outside what the scene allows.
    bool sameWork = true;        ///< False if it is a count that is 1% off, so that the times cannot be compared.
    bool boundedByPeers = false; ///< If true, Carom's value may be no higher than that of the best peer in the run.
};

using Figures = std::vector<Figure>;

/// Rigid bodies in a container.
struct Pile {
    enum class Motion : std::uint8_t { Static, Kinematic, Dynamic };

    struct Surface {
        float friction = 0.6F;
        float restitution = 0;
    };

    struct Body {
        std::size_t shape = 0; ///< Which of `shapes`.
        Vec2 position{};
        Vec2 velocity{};
        float angle = 0;
        float spin = 0;
        Motion motion = Motion::Dynamic;
        std::optional<Surface> surface{}; ///< If it is not the pile's.
        int group = 0;                    ///< Bodies with the same number, other than 0, pass through each other.
    };

    struct Hinge {
        std::size_t a = 0;
        std::size_t b = 0;
        Vec2 anchor{};                ///< In the world, at the start.
        std::optional<float> limit{}; ///< The most that it may turn each way.
    };

    /// A kinematic body that is moved to a new place in each step.
    struct Pusher {
        std::size_t body = 0;
        Vec2 (*path)(float seconds) = nullptr;
        int step = 0;

        [[nodiscard]] Vec2 target() const { return path(static_cast<float>(step) * stepSeconds); }
    };

    /// What makes a pile a game: a character that runs and jumps, sensors, kicks, and the events that engines count.
    struct Game {
        struct Kick {
            std::size_t body = 0;
            Vec2 velocity;
        };

        void advance();
        /// The character's velocity for this step, from the one that the last step left it with.
        [[nodiscard]] Vec2 steer(Vec2 velocity) const;

        Convex character; ///< It is none of the pile's bodies, and nor are the sensors.
        Vec2 start;
        Parts sensors{};       ///< Each is a static body at the origin.
        std::size_t gates = 0; ///< So many of the sensors lie across the character's way.
        std::size_t looseBodies = 0;
        Random random{10};
        int step = 0;
        std::vector<Kick> kicks{};  ///< Of this step.
        std::size_t gateBegins = 0; ///< Of the character and a sensor.
        std::size_t zoneBegins = 0; ///< Of any other body and a sensor.
        std::size_t contactBegins = 0;
    };

    void advance() {
        if (pusher)
            ++pusher->step;
        if (game)
            game->advance();
    }
    [[nodiscard]] Surface surfaceOf(const Body& body) const { return body.surface.value_or(surface); }

    std::vector<Parts> shapes;
    std::vector<Body> bodies; ///< The container comes first.
    Rect inside{};            ///< Of the container, in its own frame.
    Vec2 gravity{0, 320};
    Surface surface{};
    std::vector<Hinge> hinges{};
    std::optional<Pusher> pusher{};
    std::optional<Game> game{};
    bool collides = true;                ///< If false, no body meets any other.
    float cellSize = 48;                 ///< For a peer whose spatial hash must be told one.
    std::optional<double> memoryLimit{}; ///< MiB that an engine may take.
    std::optional<int> tileSize{};       ///< If set, Carom gets the container as a tile map, and not as its boxes.
    Figures (*judge)(const Pile& pile, std::span<const Body> before) = nullptr;
};

[[nodiscard]] Pile makeBalls(int columns, int rows);
[[nodiscard]] Pile makeRubble();
[[nodiscard]] Pile makePyramid();
[[nodiscard]] Pile makeTumbler();
[[nodiscard]] Pile makeManyPyramids();
[[nodiscard]] Pile makeSpinner();
[[nodiscard]] Pile makeJunkyard();
[[nodiscard]] Pile makeNet();
[[nodiscard]] Pile makeRagdolls();
inline constexpr int gameSteps = 1200;
/// A room of so many bodies in all, from 20 to 200.
[[nodiscard]] Pile makeGame(int bodies);
/// The same game on 18 floors of tiles, over which 1,800 loose bodies slide.
[[nodiscard]] Pile makePlatformer();
/// A chain that hangs from its first link, and is set swinging.
[[nodiscard]] Pile makeChain(int links);

/// Fighters with animated parts that pass through one another. Engines count the overlaps of a hit part and another
/// fighter's hurt part that begin.
struct Crowd {
    static constexpr int steps = 120;
    static constexpr std::size_t hurtParts = 12; ///< The parts after these are hit parts.
    static constexpr std::size_t parts = 16;

    struct Fighter {
        Vec2 position;
        Vec2 move; ///< Per step.
        std::size_t pose = 0;
        bool poseChanged = false;
    };

    Crowd();
    void advance();
    [[nodiscard]] Figures judge() const;

    std::vector<Parts> poses;
    std::vector<Fighter> fighters;
    std::size_t step = 0;
    std::size_t begins = 0;
    bool swept = false; ///< Set by an engine that follows hit parts along their paths, and so finds more.
};

/// Fighters of four limbs, each a chain of four bones that all turn in every step. Engines count as for a Crowd.
struct Skeletons {
    static constexpr int steps = 120;
    static constexpr std::size_t limbBones = 4; ///< The last of each limb is a hit part, and the others hurt parts.
    static constexpr std::size_t parts = 16;    ///< Limb by limb.
    static constexpr float boneLength = 14;
    static constexpr float boneRadius = 4;

    struct Fighter {
        Vec2 position;
        Vec2 move; ///< Per step.
        float phase = 0;
        std::array<float, parts> bends{}; ///< Of each bone against the one before, or against its limb's direction.
    };

    /// In its fighter's frame.
    struct Bone {
        Vec2 start;
        Vec2 facing;

        [[nodiscard]] Vec2 end() const { return start + facing * boneLength; }
        [[nodiscard]] Convex capsule() const { return Convex::capsule(start, end(), boneRadius); }
    };

    Skeletons();
    void advance();
    [[nodiscard]] Figures judge() const;
    [[nodiscard]] static bool isHitPart(std::size_t part) { return part % limbBones == limbBones - 1; }
    [[nodiscard]] static float angleOfLimb(std::size_t limb) { return static_cast<float>(limb) * tau / 4; }
    /// For an engine that has no tree of parts to work them out.
    [[nodiscard]] static std::array<Bone, parts> bonesOf(const Fighter& fighter);

    std::vector<Fighter> fighters;
    std::size_t step = 0;
    std::size_t begins = 0;
};

/// Turning ships of many parts that pass through one another.
struct Fleet {
    static constexpr std::size_t parts = 24;

    struct Ship {
        std::size_t hull = 0;
        Vec2 position;
        Vec2 move; ///< Per step.
        float angle = 0;
        float turn = 0; ///< Per step.
    };

    Fleet();
    void advance();

    std::vector<Parts> hulls;
    std::vector<Ship> ships;
};

/// The first part of a ship along a ray or a bullet's move.
struct Strike {
    std::size_t part = 0;
    float fraction = 0; ///< Of the move.
};

/// Small circles swept against a fleet, which is held at its new poses.
struct Bullets {
    static constexpr int steps = 300;
    static constexpr float radius = 2;
    static constexpr Rect field{{0, 0}, {4096, 4096}};

    struct Bullet {
        Random random;
        Vec2 position{};
        Vec2 move{}; ///< Per step.
    };

    Bullets();
    void advance() { fleet.advance(); }
    /// Ends a bullet's step. True if it struck or left the field, and has respawned.
    bool settle(Bullet& bullet, const std::optional<Strike>& strike) {
        if (!strike) {
            bullet.position += bullet.move;
            if (field.contains(bullet.position))
                return false;
        }
        respawn(bullet, strike ? &*strike : nullptr);
        return true;
    }
    /// After a strike or, with none, after leaving the field.
    void respawn(Bullet& bullet, const Strike* strike);
    [[nodiscard]] Figures judge() const;

    Fleet fleet;
    std::vector<Bullet> bullets;
    std::size_t hits = 0;
    std::size_t left = 0;
    std::array<std::size_t, Fleet::parts> hitsByPart{};
};

/// Rays against a fleet.
struct Rays {
    static constexpr int steps = 120;
    static constexpr float reach = 600;

    struct Line {
        Vec2 origin;
        Vec2 move;
    };

    /// Draws the coming step's rays, clear of where the ships will be. This is not timed.
    void prepare();
    void advance() { fleet.advance(); }
    void record(Strike strike);
    [[nodiscard]] Figures judge() const;

    Fleet fleet;
    Random random{7};
    std::vector<Line> lines = std::vector<Line>(10'000);
    std::size_t hits = 0;
    std::size_t partSum = 0;
    double distanceSum = 0;
};

} // namespace carom::bench
