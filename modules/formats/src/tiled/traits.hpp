// What the classes and custom properties of a Tiled map say about collision.
#pragma once

#include "document.hpp"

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

    bool operator==(const BodyTraits&) const = default;
    auto operator<=>(const BodyTraits&) const = default;

    /// These, with those of `outer` where they are unset.
    [[nodiscard]] BodyTraits over(const BodyTraits& outer) const;
    [[nodiscard]] BodyDef toBody(std::string name, Hitbox hitbox, Pose pose) const;
};

struct Traits {
    std::optional<Role> role; ///< None for something that is not to collide.
    std::optional<Layers> layer;
    std::optional<Layers> mask;
    std::optional<int> priority;
    std::optional<bool> oneWay;
    BodyTraits body;

    [[nodiscard]] Traits over(const Traits& outer) const;
    [[nodiscard]] HitboxNode appliedTo(HitboxNode node) const;
    [[nodiscard]] bool isSwitchedOff() const { return role == Role::None; }
    /// True if a tile is meant to collide even though no shapes are drawn on it.
    [[nodiscard]] bool asksToCollide() const { return !isSwitchedOff() && (role || body.type || oneWay == true); }
};

/// The class and properties of a map, layer, tile or object.
struct Annotation {
    std::string type;
    TiledProperties properties;
    Traits traits;

    [[nodiscard]] Annotation over(const Annotation& outer) const;
};

/// `type` is the owner's class, whose key differs between kinds of owner.
[[nodiscard]] Annotation readAnnotation(const Value& owner, const Value& type);

/// The elements called `xmlName` or, in JSON, the items of `jsonKey`.
[[nodiscard]] std::vector<Value> childrenOf(const Value& owner, std::string_view xmlName, std::string_view jsonKey);

} // namespace carom::formats::tiled
