/// Hitboxes: immutable trees of named shapes, in an object's own pixels, that any number of bodies can share.
/// Whatever builds a hitbox throws Error, naming the part, for a bad number, outline or name, or past carom::limits.
#pragma once

#include <carom/collision/geometry.hpp>
#include <carom/collision/material.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace carom {

/// What a part does. Combine roles with `|`.
enum class Role : std::uint8_t {
    None = 0,   ///< It takes part in nothing.
    Solid = 1,  ///< Pushes other solids, and has mass.
    Sensor = 2, ///< Reports overlaps with any part.
    Hit = 4,    ///< Strikes Hurt parts.
    Hurt = 8,   ///< Is struck by Hit parts.
    Any = 15    ///< All four, as in a filter.
};

/// The roles that are in either.
[[nodiscard]] constexpr Role operator|(Role a, Role b) {
    return static_cast<Role>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// True if `roles` has at least one of `wanted`.
[[nodiscard]] constexpr bool hasAny(Role roles, Role wanted) {
    return (static_cast<unsigned>(roles) & static_cast<unsigned>(wanted)) != 0;
}

/// A set of the layers 0 to 31. Two parts meet only if each one's mask has a layer of the other.
class Layers {
public:
    /// The empty set.
    constexpr Layers() = default;
    /// The set of these layers. Throws Error for a number outside 0 to 31.
    Layers(std::initializer_list<int> numbers);

    /// All 32 layers.
    [[nodiscard]] static constexpr Layers all() { return fromBits(~0U); }
    /// The set that has layer n if `bits` has bit n.
    [[nodiscard]] static constexpr Layers fromBits(std::uint32_t bits) {
        Layers layers;
        layers.m_bits = bits;
        return layers;
    }

    /// Layer n is bit n.
    [[nodiscard]] constexpr std::uint32_t bits() const { return m_bits; }
    /// True if the two sets share a layer.
    [[nodiscard]] constexpr bool meets(Layers other) const { return (m_bits & other.m_bits) != 0; }
    /// The layers that are in either set.
    constexpr Layers operator|(Layers other) const { return fromBits(m_bits | other.m_bits); }
    /// The layers that are not in this set.
    constexpr Layers operator~() const { return fromBits(~m_bits); }
    /// True if the sets have the same layers.
    constexpr bool operator==(const Layers&) const = default;

private:
    std::uint32_t m_bits = 0;
};

/// The shape of a group's bounds. Its size is always computed.
enum class Gate : std::uint8_t {
    Tighter, ///< Whichever of the two fits more closely.
    Circle,  ///< A circle around the children.
    Box      ///< A box around the children.
};

/// How a Sensor or Hit part finds what it passes within a step.
enum class Sweep : std::uint8_t {
    Motion, ///< Along its body's path.
    None,   ///< Only where the step ends.
    Poses   ///< Along its body's path, and from where the part was on its body a step ago to where it is now.
};

/// What a Hit part does when it meets a Hit part of another body. Of two parts, the one that asks for more decides.
enum class ClashMode : std::uint8_t {
    None,   ///< Nothing.
    Report, ///< The meeting is listed in World::clashes, and both parts can still strike.
    Stop    ///< It is listed, and neither part strikes anything more in its swing.
};

/// A convex leaf with everything that it inherits.
struct Piece {
    Shape shape;                        ///< Where the hitbox, and any transform, put it.
    std::string path;                   ///< Of its part.
    Role role = Role::Solid;            ///< What it does.
    Layers layer = Layers::fromBits(1); ///< The layers that it is on.
    Layers mask = Layers::all();        ///< The layers that it meets.
    int priority = 0;                   ///< See Hitbox::priority.
    std::optional<Vec2> oneWay;         ///< If set, the unit vector towards the only side from which the piece blocks.
    Material material{};                ///< A value is unset if it is the body's, or the default.
    std::optional<ForceField> field{};  ///< With its centre, and any attached vectors, in the frame of `shape`.
    ClashMode clash = ClashMode::None;  ///< What it does to other Hit parts, if it is one.
};

struct HitboxNode;

/// A tree of shapes. Copies share it; each "setter" returns a new hitbox and leaves this one as it was.
///
/// A *part* is everything with the same path: the names from the root down, joined by `/`, unnamed nodes left out.
/// So unnamed leaves belong to the nearest name above them, or to the part "" if there is none, and a name that
/// recurs in another frame is the same part.
class Hitbox {
public:
    /// An empty group, which touches nothing.
    Hitbox();
    /// One unnamed shape.
    Hitbox(const Shape& shape);
    /// Makes a hitbox from plain data. Functions such as circle() and group() are shorter.
    explicit Hitbox(HitboxNode node);

    /// Makes the node a part, which events and calls can name. The name may not contain `/`.
    [[nodiscard]] Hitbox named(std::string name) const;
    /// Places the node in its parent. This is also the pivot for World::setPartPose.
    [[nodiscard]] Hitbox at(Vec2 offset, Angle angle = {}) const;

    // Children inherit these unless they set their own.

    /// Sets the roles, in place of any that the node had. The default is Role::Solid.
    [[nodiscard]] Hitbox as(Role role) const;
    /// Sets the layers that it is on. The default is layer 0.
    [[nodiscard]] Hitbox layer(Layers layers) const;
    /// Sets the layers that it meets. The default is all.
    [[nodiscard]] Hitbox mask(Layers layers) const;
    /// Of the Hurt parts that a strike reaches at nearly the same moment, the highest takes it.
    [[nodiscard]] Hitbox priority(int value) const;
    /// Sets how a Sensor or Hit part is tested within a step. The default is Sweep::Motion.
    [[nodiscard]] Hitbox sweep(Sweep mode) const;
    /// Makes the Hit parts meet those of other bodies, for parries and for shots that cancel each other.
    [[nodiscard]] Hitbox clash(ClashMode mode = ClashMode::Stop) const;
    /// Blocks only what comes from above, in this node's frame.
    [[nodiscard]] Hitbox oneWay(bool enabled = true) const;
    /// Sets those values that `values` has, and keeps the node's others. See Material for the next six.
    [[nodiscard]] Hitbox material(const Material& values) const;
    /// Sets Material::friction, which resists sliding.
    [[nodiscard]] Hitbox friction(float value) const;
    /// Sets Material::restitution, the share of its speed that a bounce keeps.
    [[nodiscard]] Hitbox restitution(float value) const;
    /// Sets Material::density, the mass of each px².
    [[nodiscard]] Hitbox density(float value) const;
    /// Sets Material::surfaceSpeed, which makes a conveyor belt.
    [[nodiscard]] Hitbox surfaceSpeed(float speed) const;
    /// Sets Material::rollingResistance, which brings a rolling ball to rest.
    [[nodiscard]] Hitbox rollingResistance(float value) const;
    /// Sets Material::id, a number of the game's that events hand back.
    [[nodiscard]] Hitbox materialId(MaterialId id) const;
    /// Fills the Sensor parts with a field. A node that has no role of its own becomes a Sensor.
    [[nodiscard]] Hitbox field(const ForceField& values) const;

    /// Chooses this group's gate. It changes cost, never an answer.
    [[nodiscard]] Hitbox gate(Gate kind) const;

    // These three set a value for the whole tree, whatever the children had set.

    /// Like as(). If the role is not Sensor, any fields go too.
    [[nodiscard]] Hitbox overrideRole(Role role) const;
    /// Like layer().
    [[nodiscard]] Hitbox overrideLayer(Layers layers) const;
    /// Like mask().
    [[nodiscard]] Hitbox overrideMask(Layers layers) const;

    // Editing. A part is named by its path, or by any end of its path that only one part has; any other name is an
    // Error that lists the parts. An edit acts on each node that has the path, in every frame and tile.

    /// The path of every named part, in order of the alphabet.
    [[nodiscard]] std::vector<std::string> partPaths() const;
    /// The first node of a part, with all inside it. It has only what it sets itself, not what it inherits.
    [[nodiscard]] Hitbox part(std::string_view name) const;
    /// With each node of a part replaced by what `change` makes of it.
    [[nodiscard]] Hitbox changePart(std::string_view name, const std::function<Hitbox(const Hitbox&)>& change) const;
    /// With other contents for a part. It keeps its name, place, role and all else that `replacement` does not set.
    [[nodiscard]] Hitbox replacePart(std::string_view name, const Hitbox& replacement) const;
    /// Without a part and all inside it.
    [[nodiscard]] Hitbox removePart(std::string_view name) const;
    /// With one more child inside a part, in the part's own frame. The part "" is the root.
    [[nodiscard]] Hitbox addToPart(std::string_view name, const Hitbox& child) const;

    /// The root as it was built. Valid while any copy of this hitbox lives.
    [[nodiscard]] const HitboxNode& node() const;
    /// The number of frames, which is 1 unless it is animated.
    [[nodiscard]] std::size_t frameCount() const;
    /// Every convex leaf of a frame, tiles included, mapped by `transform`. Throws Error for a frame it does not have.
    [[nodiscard]] std::vector<Piece> pieces(std::size_t frame = 0, const Transform& transform = {}) const;

    /// Compares the trees, node for node.
    bool operator==(const Hitbox& other) const;

    struct Data; ///< Private to the library.
    [[nodiscard]] const Data& data() const { return *m_data; }

private:
    std::shared_ptr<const Data> m_data;
};

/// A closed outline of any winding and number of points, which may be concave. It is split into convex pieces.
struct Outline {
    std::vector<Vec2> points; ///< In order around it. The last is joined to the first.
    float radius = 0;         ///< The shape reaches this far beyond the outline, which rounds its outer corners.

    /// Compares every field.
    bool operator==(const Outline&) const = default;
};

/// A node that holds other hitboxes, behind a gate: bounds that let all of them be skipped at once.
struct Group {
    std::vector<Hitbox> children; ///< Their order changes no answer.
    Gate gate = Gate::Tighter;    ///< The shape of the bounds around them.

    /// Compares every field.
    bool operator==(const Group&) const = default;
};

/// Which tile a cell holds: 0 for none, n for `TileGrid::tiles[n - 1]`.
using TileId = std::uint16_t;

/// A place in a TileGrid, counted from 0.
struct Cell {
    int column = 0; ///< The number of steps along TileGrid::columnStep.
    int row = 0;    ///< The number of steps along TileGrid::rowStep.

    /// Compares every field.
    bool operator==(const Cell&) const = default;
};

/// A level made of tiles. Bodies slide over it without catching on inner edges, and its size adds nothing to the cost
/// of a step. A hitbox may hold one grid, outside any animation, and its body may not be dynamic.
struct TileGrid {
    int columns = 0;             ///< Its width in cells.
    int rows = 0;                ///< Its height in cells.
    Vec2 columnStep{16, 0};      ///< Cell (c, r) puts its tile's origin at c * columnStep + r * rowStep.
    Vec2 rowStep{0, 16};         ///< Steps that are not at right angles make an isometric grid.
    std::vector<Hitbox> tiles{}; ///< A tile may reach outside its cell.
    std::vector<TileId> cells{}; ///< Row by row: columns * rows of them.

    /// Compares every field.
    bool operator==(const TileGrid&) const = default;
};

/// One frame of an Animation.
struct HitboxFrame {
    Hitbox hitbox;         ///< The shapes of this frame.
    float duration = 0.1F; ///< Seconds; above 0.

    /// Compares every field.
    bool operator==(const HitboxFrame&) const = default;
};

/// The order in which a Clip shows its frames. A ping-pong goes to and fro.
enum class ClipDirection : std::uint8_t {
    Forward,        ///< From the first to the last.
    Reverse,        ///< From the last to the first.
    PingPong,       ///< Forwards and then backwards.
    PingPongReverse ///< Backwards and then forwards.
};

/// A named run of frames.
struct Clip {
    std::string name;                                 ///< For World::play.
    std::size_t first = 0;                            ///< The number of its first frame, from 0.
    std::size_t last = 0;                             ///< Included.
    ClipDirection direction = ClipDirection::Forward; ///< The order in which it shows them.
    unsigned repeat = 0; ///< Passes before it stops on its final frame (one ping-pong leg is a pass); 0 is for ever.

    /// Compares every field.
    bool operator==(const Clip&) const = default;
};

/// A hitbox per frame. It is always the root: a group with an animation in it becomes an animation of groups.
struct Animation {
    std::vector<HitboxFrame> frames; ///< At least one.
    std::vector<Clip> clips{};       ///< Named runs of those frames.

    /// Compares every field.
    bool operator==(const Animation&) const = default;
};

/// One node of a hitbox, as plain data. What is left unset is inherited; the root's defaults are in the comments.
struct HitboxNode {
    std::variant<Group, Shape, Outline, TileGrid, Animation> content{}; ///< What the node is.
    std::string name{};                                                 ///< See Hitbox::named.
    Pose pose{};                                                        ///< Where it lies in its parent.
    std::optional<Role> role{};                                         ///< Solid.
    std::optional<Layers> layer{};                                      ///< Layer 0.
    std::optional<Layers> mask{};                                       ///< All layers.
    std::optional<int> priority{};                                      ///< 0.
    std::optional<Sweep> sweep{};                                       ///< Motion.
    std::optional<bool> oneWay{};                                       ///< False.
    Material material{};                                                ///< What it is made of.
    /// None. It fills the Sensor parts inside. A shape that has a field of its own must be a Sensor.
    std::optional<ForceField> field{};
    std::optional<ClashMode> clash{}; ///< None.

    /// Compares every field.
    bool operator==(const HitboxNode&) const = default;
};

/// A circle around the origin.
[[nodiscard]] Hitbox circle(float radius);
/// A circle around `center`. With a radius of 0 it is a point.
[[nodiscard]] Hitbox circle(Vec2 center, float radius);
/// An upright box around the origin; `size` is the full width and height.
[[nodiscard]] Hitbox box(Vec2 size);
/// An upright box around `center`; `size` is the full width and height.
[[nodiscard]] Hitbox box(Vec2 center, Vec2 size);
/// Everything within `radius` of the line between two points.
[[nodiscard]] Hitbox capsule(Vec2 from, Vec2 to, float radius);
/// A line with no thickness, which is solid from both sides.
[[nodiscard]] Hitbox segment(Vec2 from, Vec2 to);
/// The inside of an outline, which may be concave, run either way round and have any number of points.
[[nodiscard]] Hitbox polygon(std::vector<Vec2> points);
/// A box of the full `size`, with its corners rounded off.
[[nodiscard]] Hitbox roundedBox(Vec2 size, float radius);
/// The same around `center`.
[[nodiscard]] Hitbox roundedBox(Vec2 center, Vec2 size, float radius);
/// Everything within `radius` of polygon(points).
[[nodiscard]] Hitbox roundedPolygon(std::vector<Vec2> points, float radius);
/// If some children are animated, so is the group, and its other children are in every frame. Several animations must
/// have as many frames as each other; the first gives the durations.
[[nodiscard]] Hitbox group(std::vector<Hitbox> children);
/// A level made of tiles.
[[nodiscard]] Hitbox tileGrid(TileGrid grid);
/// A hitbox with other shapes in each frame. On a new body it loops through all its frames; see World::play and
/// World::setFrame.
[[nodiscard]] Hitbox animated(std::vector<HitboxFrame> frames, std::vector<Clip> clips = {});

/// Names a part in an event or a query result, or for World::posePart. It is as cheap as a pointer, and fits every body
/// that has the path. It stays valid as long as its World, also after the body is gone, unless the game calls
/// World::releasePartNames. The default is the unnamed part.
class Part {
public:
    struct Data; ///< Private to the library.

    /// The unnamed part.
    constexpr Part() = default;
    /// Only the library calls this. A game gets parts from events, queries and World::part.
    constexpr explicit Part(const Data* data) : m_data(data) {}

    /// The names from the root down, such as "wing/left".
    [[nodiscard]] std::string_view path() const;
    /// The path's last name, such as "left".
    [[nodiscard]] std::string_view name() const;
    /// True for the part itself and for anything inside it: "wing/left" is "left", "wing" and "wing/left".
    [[nodiscard]] bool is(std::string_view names) const;
    /// A small number that one World gives to each path that it has seen, for indexing a table; 0 for "".
    [[nodiscard]] std::size_t index() const;

    /// Compares paths.
    bool operator==(const Part& other) const;

    /// Private to the library.
    [[nodiscard]] constexpr const Data* data() const { return m_data; }

private:
    const Data* m_data = nullptr;
};

} // namespace carom
