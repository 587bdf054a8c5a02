// What the classes and custom properties of a Tiled map say about collision.
#pragma once

#include "keywords.hpp"
#include "tiled/properties.hpp"

#include <carom/formats/tiled.hpp>

namespace carom::formats::tiled {

/// What only a whole body can have.
struct BodyTraits {
    std::optional<BodyType> type;
    std::optional<float> friction;
    std::optional<float> restitution;
    std::optional<float> mass;
    std::optional<float> damping;
    std::optional<bool> fixedRotation;
    std::optional<float> angularDamping{};
    std::optional<float> gravityScale{};
    std::optional<Axes> lockedAxes{};
    std::optional<float> topSpeed{};
    std::optional<bool> enabled{};
    std::optional<std::uint32_t> collisionGroup{};
    std::optional<float> impactSpeed{};
    std::optional<bool> filtersContacts{};
    std::optional<float> hitInterval{};

    bool operator==(const BodyTraits&) const = default;
    // The type is named because libc++ 16 has no `<=>` for std::optional.
    std::partial_ordering operator<=>(const BodyTraits&) const = default;

    /// These, with those of `outer` where they are unset.
    [[nodiscard]] BodyTraits over(const BodyTraits& outer) const;
    [[nodiscard]] BodyDef toBody(std::string name, Hitbox hitbox, Pose pose) const;
};

/// A ForceField, each of whose values is inherited by itself.
struct FieldTraits {
    std::array<std::optional<float>, fieldNumbers.size()> numbers{};
    std::array<std::optional<float>, 2 * fieldVectors.size()> coordinates{}; ///< x and y of each vector.
    std::optional<bool> attached{};

    bool operator==(const FieldTraits&) const = default;

    [[nodiscard]] FieldTraits over(const FieldTraits& outer) const;
    [[nodiscard]] ForceField toField() const;
};

struct Traits {
    std::optional<Role> role; ///< None for something that is not to collide.
    std::optional<Layers> layer;
    std::optional<Layers> mask;
    std::optional<int> priority;
    std::optional<bool> oneWay;
    BodyTraits body;
    bool isNoSensor = false; ///< It has sensor = false, which takes that role from what it inherits.
    Material material{};     ///< Friction and restitution are in `body`, until withPartMaterials().
    FieldTraits field{};
    std::optional<float> cornerRadius{};
    std::optional<bool> oneBody{}; ///< Tiles and their shapes keep their own friction and restitution, as parts.

    [[nodiscard]] Traits over(const Traits& outer) const;
    /// With the friction and restitution moved from the body to the part.
    [[nodiscard]] Traits withPartMaterials() const;
    /// `outer` is what the node inherits. `placement` has flipped and turned it, if it is a tile's.
    [[nodiscard]] HitboxNode appliedTo(HitboxNode node, const Traits& outer, const Transform& placement) const;
    [[nodiscard]] HitboxNode appliedTo(HitboxNode node) const { return appliedTo(std::move(node), {}, {}); }
    [[nodiscard]] bool isSwitchedOff() const { return role == Role::None; }
    /// True if a tile is meant to collide even though no shapes are drawn on it.
    [[nodiscard]] bool asksToCollide() const { return !isSwitchedOff() && (role || body.type || oneWay == true); }
};

/// The class and properties of a map, layer, tile or object.
struct Annotation {
    std::string type;
    TiledProperties properties;
    Traits traits;
    /// By squeezed() name. A member has its own, and one such as "motor.speed" is also there as "motorspeed".
    Properties settings{};

    [[nodiscard]] Annotation over(const Annotation& outer) const;
};

/// Without the defaults of its class. `holder` is the owner's "properties".
[[nodiscard]] Annotation readOwnAnnotation(const Value& holder, const Value& type);
/// The defaults that LoadOptions::tiledProject gives to a class.
[[nodiscard]] Annotation annotationOfClass(std::string_view type, Loader& loader);
/// With the defaults of its class. `type` is that class, whose key differs between kinds of owner.
[[nodiscard]] Annotation readAnnotation(const Value& owner, const Value& type);

/// What the words of a class, or of any other name, say: "Trigger", "one-way platform", "dynamic_crate".
[[nodiscard]] Traits traitsOfClass(std::string_view type);
/// The class's words and the properties together. A property wins over a member of a class property.
[[nodiscard]] Annotation annotate(std::string type, const Properties& properties);

/// The elements called `xmlName` or, in JSON, the items of `jsonKey`.
[[nodiscard]] std::vector<Value> childrenOf(const Value& owner, std::string_view xmlName, std::string_view jsonKey);

} // namespace carom::formats::tiled
