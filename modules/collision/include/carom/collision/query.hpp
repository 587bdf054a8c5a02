/// The arguments and results of World's queries, in world pixels.
#pragma once

#include <carom/collision/events.hpp>

#include <algorithm>
#include <functional>

namespace carom {

/// The line from `origin` to `origin + move`. With a radius, a circle swept along it.
struct Ray {
    Vec2 origin{};    ///< Where it starts.
    Vec2 move{};      ///< Its direction and length.
    float radius = 0; ///< 0 for a line.
};

/// A shape swept from `pose` by `move`, without turning.
struct ShapeCast {
    Shape shape; ///< What is swept.
    Pose pose{}; ///< Where it starts.
    Vec2 move{}; ///< The direction and length of the sweep.
};

/// A point, or a shape at a pose.
struct Probe {
    Shape shape; ///< For a point, a circle with no radius.
    Pose pose;   ///< Where the shape lies.

    /// A point of the world.
    Probe(Vec2 point) : shape(Circle{}), pose{point} {}
    /// A shape, which by default is in world coordinates already.
    Probe(const Shape& probeShape, Pose probePose = {}) : shape(probeShape), pose(probePose) {}
};

/// Which results each query of a batch gives.
enum class Pick : std::uint8_t {
    Closest, ///< The first along a cast, or the deepest overlap.
    Any,     ///< Whichever is found first, which may differ from run to run of a rollback.
    All      ///< One for each part, closest first.
};

/// Which parts a query sees. The default sees all.
struct QueryFilter {
    Layers layers = Layers::all(); ///< The part must be on one of these.
    Role roles = Role::Any;        ///< The part must have one of these.
    BodyId ignore{};               ///< A body to skip, such as the one that asks.
    /// Return false to skip a part. It runs on the calling thread, may run queries, and must not change the world.
    std::function<bool(BodyId, Part)> accept{};
    Counters* counters = nullptr;     ///< If set, the query adds its gate and leaf tests to it.
    std::vector<BodyId> ignoreAlso{}; ///< More bodies to skip.
    /// Meets a one-way part only where it would block: from its side, and not from within it.
    bool respectOneWay = false;
    /// A cast skips what it starts inside, and what it only slides along or moves away from.
    bool ignoreStart = false;
    /// Gives a result for each cell of a tile grid, where Pick::All would give one for each part.
    bool eachCell = false;

    /// True if the body is `ignore`, or is in `ignoreAlso`.
    [[nodiscard]] bool ignores(BodyId body) const {
        return body == ignore || std::find(ignoreAlso.begin(), ignoreAlso.end(), body) != ignoreAlso.end();
    }
};

/// A part that a query found.
struct QueryHit {
    BodyId body; ///< The body that was found.
    Part part;   ///< Its part that was found.
    Vec2 point;  ///< On the part's surface; for a cast that starts inside it, a point that they share.
    Vec2 normal; ///< Of the part's surface: unit length, towards the query.
    /// px. For a cast, the way travelled. Otherwise the gap, which is negative in an overlap.
    float distance = 0;
    float fraction = 0;         ///< Of a cast's move, 0 to 1.
    std::size_t query = 0;      ///< Which query of a batch this answers.
    MaterialId material = 0;    ///< Of the shape at `point`.
    std::optional<Cell> cell{}; ///< If that shape is a tile's.
};

/// A blast for World::explode. Each bit of a Solid part that faces the centre is pushed straight away from it.
struct Explosion {
    Vec2 center{};     ///< In the world.
    float radius = 0;  ///< px. It has its full strength up to here.
    float falloff = 0; ///< px beyond the radius, over which its strength falls evenly to nothing.
    /// In mass times px/s, for each px of a body's width as seen from the centre. A negative one pulls inwards.
    float impulsePerWidth = 0;
    Layers layers = Layers::all();         ///< It reaches the parts that are on one of these.
    Role roles = Role::Solid | Role::Hurt; ///< And that have one of these. Only Solid parts are pushed.
    Layers shields{};                      ///< Solid parts on these layers shelter what lies behind them.
    BodyId ignore{};                       ///< Such as the bomb. It is not reached, and shelters nothing.
};

/// A body that an explosion reached, whatever its type.
struct ExplosionHit {
    BodyId body;             ///< The body that was reached.
    Part part;               ///< The nearest that was exposed.
    Vec2 point;              ///< The nearest exposed point of that part.
    float distance = 0;      ///< px from the centre to that point.
    float strength = 0;      ///< Of the blast at that point, from 1 within the radius down to 0.
    float width = 0;         ///< px of the body that were exposed.
    Vec2 impulse;            ///< On its Solid parts. It moved the body only if that is dynamic.
    MaterialId material = 0; ///< Of the shape at `point`.
};

/// A convex leaf of a body, as it is now.
struct BodyPiece {
    BodyId body;                       ///< The body that has it.
    Part part;                         ///< The part that it belongs to.
    Shape shape;                       ///< The piece itself.
    Role role = Role::Solid;           ///< What it does.
    Layers layer;                      ///< The layers that it is on.
    Layers mask;                       ///< The layers that it meets.
    std::optional<Vec2> oneWay;        ///< If set, the unit vector towards the only side from which the piece blocks.
    Material material{};               ///< A value is unset if it is the body's, or the default.
    std::optional<ForceField> field{}; ///< With its centre, and any attached vectors, in the frame of `shape`.
};

/// A group's gate, for drawing.
struct BodyGate {
    BodyId body;           ///< The body that has it.
    Shape shape;           ///< In world coordinates.
    std::size_t depth = 0; ///< 0 for the root.
    bool opened = false;   ///< The last step went through it. Needs World::traceGates.
};

} // namespace carom
