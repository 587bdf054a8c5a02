#include "tiled/traits.hpp"

#include "drawn.hpp"

#include <algorithm>
#include <utility>

namespace carom::formats::tiled {
namespace {

template <typename T>
std::optional<T> either(const std::optional<T>& inner, const std::optional<T>& outer) {
    return inner ? inner : outer;
}

std::optional<Layers> parseLayers(std::string_view text) {
    std::uint32_t bits = 0;
    for (const std::string_view word : split(text, " ,;[]")) {
        const std::optional<unsigned> number = parseNumber<unsigned>(word);
        if (!number || *number > 31)
            return std::nullopt;
        bits |= 1U << *number;
    }
    return Layers::fromBits(bits);
}

std::optional<Role> parseRole(std::string_view text) {
    const std::string letters = squeezed(text);
    if (letters == "none" || letters == "nonsolid" || letters == "notsolid")
        return Role::None;
    return roleNamedIn(text);
}

std::optional<Axes> parseAxes(std::string_view text) {
    constexpr Keywords<Axes, 6> words{{{"none", Axes::None},
                                       {"x", Axes::X},
                                       {"y", Axes::Y},
                                       {"xy", Axes::Both},
                                       {"x,y", Axes::Both},
                                       {"both", Axes::Both}}};
    return findKeyword(squeezed(text), words);
}

/// Reads the properties of one owner. A game may use one of our names for its own ends, so a value that makes no
/// sense here gets a warning, not an error.
class PropertyReader {
public:
    void read(const Value& property, std::string_view name, std::string_view text) {
        m_property = property;
        m_text = text;
        if (trimmed(text).empty())
            return;
        const std::string key = squeezed(name);
        readRole(key);
        readPartTrait(key);
        readMaterial(key);
        readBodyTrait(key);
        readBodyOption(key);
        if (key.starts_with("field"))
            readField(key.substr(std::string_view("field").size()));
    }

    [[nodiscard]] Traits over(const Traits& ofClass) const {
        Traits traits = m_traits.over(ofClass);
        if (m_granted != Role::None)
            traits.role = traits.role.value_or(Role::None) | m_granted;
        else if (m_isRefused && traits.role.value_or(Role::Solid) == Role::Solid)
            traits.role = Role::None;
        if (m_traits.field.toField() != ForceField{} && !hasAny(traits.role.value_or(Role::None), Role::Sensor)) {
            if (m_granted == Role::None && !m_traits.role && !ofClass.role && !m_traits.isNoSensor)
                traits.role = Role::Sensor;
            else if (!traits.isSwitchedOff())
                m_fieldProperty.warn("the field is not used, since only a sensor can have one");
        }
        if (m_collides && !traits.role)
            traits.role = Role::Solid;
        return traits;
    }

private:
    template <typename T>
    void store(std::optional<T>& trait, const std::optional<T>& value, const std::string& wanted) const {
        if (value)
            trait = value;
        else
            m_property.warn("the property is not used for collision, since " + cited(m_text) + " is not " + wanted);
    }

    [[nodiscard]] std::optional<bool> flag() const {
        std::optional<bool> value;
        store(value, parseBool(m_text), "true or false");
        return value;
    }

    void readRole(const std::string& key) {
        if (key == "role") {
            store(m_traits.role, parseRole(m_text), "solid, sensor, hit, hurt or none");
        } else if (key == "solid" || key == "collides") {
            const std::optional<bool> value = flag();
            m_isRefused = m_isRefused || value == false;
            m_collides = m_collides || value == true;
            m_granted = key == "solid" && value == true ? m_granted | Role::Solid : m_granted;
        } else if (key == "sensor" || key == "issensor") {
            const std::optional<bool> value = flag();
            m_traits.isNoSensor = value == false;
            m_granted = value == true ? m_granted | Role::Sensor : m_granted;
        }
    }

    void readPartTrait(const std::string& key) {
        if (key == "layer" || key == "mask")
            store(key == "layer" ? m_traits.layer : m_traits.mask, parseLayers(m_text), "numbers from 0 to 31");
        else if (key == "priority")
            store(m_traits.priority, parseNumber<int>(m_text), "a whole number");
        else if (key == "oneway")
            m_traits.oneWay = flag();
        else if (key == "onebody")
            m_traits.oneBody = flag();
        else if (key == "cornerradius")
            storeAmount(m_traits.cornerRadius, limits::coordinate);
    }

    void storeNumber(std::optional<float>& trait, float least, float greatest, const std::string& wanted) const {
        const std::optional<float> number = parseNumber<float>(m_text);
        store(trait, number >= least && number <= greatest ? number : std::nullopt, wanted);
    }

    void storeAmount(std::optional<float>& trait, float greatest) const {
        storeNumber(trait, 0, greatest, "a number of 0 or more, such as 0.5");
    }

    void readMaterial(const std::string& key) {
        Material& material = m_traits.material;
        if (key == "density")
            storeAmount(material.density, limits::density);
        else if (key == "surfacespeed")
            storeNumber(material.surfaceSpeed, -limits::speed, limits::speed, "a speed, such as -60");
        else if (key == "rollingresistance")
            storeAmount(material.rollingResistance, limits::friction);
        else if (key == "materialid")
            store(material.id, parseNumber<MaterialId>(m_text), "a whole number of 0 or more");
    }

    void readField(const std::string& key) {
        FieldTraits field = m_traits.field;
        for (std::size_t i = 0; i < fieldNumbers.size(); ++i)
            if (key == squeezed(fieldNumbers[i].word))
                store(field.numbers[i], parseNumber<float>(m_text), "a number");
        for (std::size_t i = 0; i < fieldVectors.size(); ++i)
            if (const std::string_view word = fieldVectors[i].word; key.starts_with(word))
                readVector(key.substr(word.size()), field.coordinates[2 * i], field.coordinates[2 * i + 1]);
        if (key == "attached")
            field.attached = flag();
        if (field == m_traits.field)
            return;
        m_fieldProperty = m_property;
        m_traits.field = m_property.orElse(m_traits.field, [&] {
            m_property.blame([&] { return Hitbox().field(field.toField()); }); // It knows each value's range.
            return field;
        });
    }

    /// `axis` is "x", "y" or, for both, empty.
    void readVector(const std::string& axis, std::optional<float>& x, std::optional<float>& y) const {
        std::optional<Vec2> pair;
        if (axis == "x" || axis == "y")
            store(axis == "x" ? x : y, parseNumber<float>(m_text), "a number");
        else if (axis.empty())
            store(pair, parsePair(m_text), "two numbers, such as 40, 0");
        if (pair) {
            x = pair->x;
            y = pair->y;
        }
    }

    void readBodyOption(const std::string& key) {
        BodyTraits& body = m_traits.body;
        if (key == "angulardamping")
            storeAmount(body.angularDamping, std::numeric_limits<float>::max());
        else if (key == "gravityscale")
            storeNumber(body.gravityScale, -limits::gravityScale, limits::gravityScale, "a number from -1000 to 1000");
        else if (key == "lockedaxes")
            store(body.lockedAxes, parseAxes(m_text), "x, y, both or none");
        else if (key == "topspeed")
            storeAmount(body.topSpeed, limits::speed);
        else if (key == "bodyenabled")
            body.enabled = flag();
        else if (key == "collisiongroup")
            store(body.collisionGroup, parseNumber<std::uint32_t>(m_text), "a whole number of 0 or more");
        else if (key == "impactspeed")
            storeAmount(body.impactSpeed, limits::speed);
        else if (key == "filterscontacts")
            body.filtersContacts = flag();
        else if (key == "hitinterval")
            storeAmount(body.hitInterval, std::numeric_limits<float>::max());
    }

    void readBodyTrait(const std::string& key) {
        if (key == "friction")
            storeAmount(m_traits.body.friction, limits::friction);
        else if (key == "restitution")
            storeNumber(m_traits.body.restitution, 0, limits::restitution, "a number from 0 to 100, such as 0.5");
        else if (key == "mass")
            storeNumber(m_traits.body.mass, limits::smallestMass, limits::largestMass, "a number above 0, such as 2.5");
        else if (key == "damping")
            storeAmount(m_traits.body.damping, std::numeric_limits<float>::max());
        else if (key == "bodytype")
            store(m_traits.body.type, findKeyword(squeezed(m_text), bodyTypeWords), "static, kinematic or dynamic");
        else if (key == "fixedrotation")
            m_traits.body.fixedRotation = flag();
    }

    Value m_property;
    Value m_fieldProperty;
    std::string_view m_text;
    Traits m_traits;
    Role m_granted = Role::None;
    bool m_isRefused = false;
    bool m_collides = false;
};

/// Nothing if no role is left.
std::optional<Role> withoutSensor(std::optional<Role> role) {
    if (!role || role == Role::Sensor)
        return std::nullopt;
    return static_cast<Role>(static_cast<unsigned>(*role) & ~static_cast<unsigned>(Role::Sensor));
}

Material materialOver(Material inner, const Material& outer) {
    for (const auto& number : materialNumbers)
        inner.*number.value = either(inner.*number.value, outer.*number.value);
    inner.id = either(inner.id, outer.id);
    return inner;
}

/// Leaves a shape that is round already as it is.
void roundCorners(HitboxNode& node, float radius) {
    auto* const shape = std::get_if<Shape>(&node.content);
    if (auto* outline = std::get_if<Outline>(&node.content); outline != nullptr && outline->radius == 0)
        outline->radius = radius;
    else if (auto* upright = std::get_if<Box>(shape); upright != nullptr && upright->radius == 0)
        upright->radius = std::min({radius, upright->size.x / 2, upright->size.y / 2});
    else if (auto* convex = std::get_if<Polygon>(shape); convex != nullptr && convex->radius() == 0)
        *convex = convex->rounded(radius);
}

/// The middle of the bounds of a node's shapes.
Vec2 middleOfNode(const HitboxNode& node) {
    std::optional<Rect> all;
    for (const Piece& piece : Hitbox(HitboxNode{node.content}).pieces())
        all = united(all.value_or(bounds(piece.shape)), bounds(piece.shape));
    return all ? (all->min + all->max) / 2 : Vec2{};
}

/// An editor shows no origin, so a field's centre counts from the middle of its shape.
ForceField placedField(ForceField field, const HitboxNode& node, const Transform& placement) {
    const Transform turn{normalized(placement.xAxis), normalized(placement.yAxis)};
    if (field.pointGravity != 0 || field.pointPush != 0)
        field.center = middleOfNode(node) + turn.apply(field.center);
    if (field.attached)
        for (Vec2* vector : {&field.flow, &field.gravity, &field.push})
            *vector = turn.apply(*vector);
    return field;
}

/// Such as "fieldflowx" for "water.field.flow.x". Empty unless it is a member of one of our groups of keys.
std::string groupedKey(std::string_view fullName) {
    constexpr std::array<std::string_view, 6> groups{"field", "mover", "motor", "spring", "limits", "axis"};
    const std::string letters = squeezed(fullName);
    const std::vector<std::string_view> names = split(letters, ".");
    std::string key;
    for (auto name = std::ranges::find_first_of(names, groups); name != names.end(); ++name)
        key += *name;
    return key;
}

} // namespace

BodyTraits BodyTraits::over(const BodyTraits& outer) const {
    return {either(type, outer.type),
            either(friction, outer.friction),
            either(restitution, outer.restitution),
            either(mass, outer.mass),
            either(damping, outer.damping),
            either(fixedRotation, outer.fixedRotation),
            either(angularDamping, outer.angularDamping),
            either(gravityScale, outer.gravityScale),
            either(lockedAxes, outer.lockedAxes),
            either(topSpeed, outer.topSpeed),
            either(enabled, outer.enabled),
            either(collisionGroup, outer.collisionGroup),
            either(impactSpeed, outer.impactSpeed),
            either(filtersContacts, outer.filtersContacts),
            either(hitInterval, outer.hitInterval)};
}

BodyDef BodyTraits::toBody(std::string name, Hitbox hitbox, Pose pose) const {
    BodyDef body{std::move(name), type.value_or(BodyType::Static), std::move(hitbox), pose.position, pose.angle};
    body.mass = mass;
    body.friction = friction.value_or(body.friction);
    body.restitution = std::min(restitution.value_or(body.restitution), 1.0F);
    if (restitution > 1) // Only a part can be as bouncy as that.
        body.hitbox = body.hitbox.restitution(*restitution);
    body.damping = damping.value_or(body.damping);
    body.fixedRotation = fixedRotation.value_or(body.fixedRotation);
    body.angularDamping = angularDamping;
    body.gravityScale = gravityScale.value_or(body.gravityScale);
    body.lockedAxes = lockedAxes.value_or(body.lockedAxes);
    body.topSpeed = topSpeed == 0.0F ? std::nullopt : topSpeed; // The member of a class cannot be left unset.
    body.enabled = enabled.value_or(body.enabled);
    body.collisionGroup = CollisionGroup{collisionGroup.value_or(0)};
    body.impactSpeed = impactSpeed;
    body.filtersContacts = filtersContacts.value_or(body.filtersContacts);
    body.hitRules.interval = hitInterval.value_or(0);
    return body;
}

FieldTraits FieldTraits::over(const FieldTraits& outer) const {
    FieldTraits merged{.attached = either(attached, outer.attached)};
    std::ranges::transform(numbers, outer.numbers, merged.numbers.begin(), either<float>);
    std::ranges::transform(coordinates, outer.coordinates, merged.coordinates.begin(), either<float>);
    return merged;
}

ForceField FieldTraits::toField() const {
    ForceField field{.attached = attached.value_or(false)};
    for (std::size_t i = 0; i < numbers.size(); ++i)
        field.*fieldNumbers[i].value = numbers[i].value_or(field.*fieldNumbers[i].value);
    for (std::size_t i = 0; i < fieldVectors.size(); ++i)
        field.*fieldVectors[i].value = {coordinates[2 * i].value_or(0), coordinates[2 * i + 1].value_or(0)};
    return field;
}

Traits Traits::over(const Traits& outer) const {
    return {either(role, isNoSensor ? withoutSensor(outer.role) : outer.role),
            either(layer, outer.layer),
            either(mask, outer.mask),
            either(priority, outer.priority),
            either(oneWay, outer.oneWay),
            body.over(outer.body),
            isNoSensor || outer.isNoSensor,
            materialOver(material, outer.material),
            field.over(outer.field),
            either(cornerRadius, outer.cornerRadius),
            either(oneBody, outer.oneBody)};
}

Traits Traits::withPartMaterials() const {
    Traits moved = *this;
    moved.material.friction = std::exchange(moved.body.friction, std::nullopt);
    moved.material.restitution = std::exchange(moved.body.restitution, std::nullopt);
    return moved;
}

HitboxNode Traits::appliedTo(HitboxNode node, const Traits& outer, const Transform& placement) const {
    const Traits all = over(outer);
    if (all.cornerRadius)
        roundCorners(node, *all.cornerRadius);
    // A node's field replaces the one above it, so each has every value. A grid leaves that to its tiles.
    if (all.field != FieldTraits{} && hasAny(all.role.value_or(Role::Solid), Role::Sensor) &&
        !std::holds_alternative<TileGrid>(node.content))
        node.field = placedField(all.field.toField(), node, placement);
    node.material = material;
    if (material.surfaceSpeed && cross(placement.xAxis, placement.yAxis) < 0)
        node.material.surfaceSpeed = -*material.surfaceSpeed;
    node.role = role;
    node.layer = layer;
    node.mask = mask;
    node.priority = priority;
    node.oneWay = oneWay;
    return node;
}

Annotation Annotation::over(const Annotation& outer) const {
    Annotation merged{type.empty() ? outer.type : type, properties, traits.over(outer.traits), settings};
    merged.settings.insert(outer.settings.begin(), outer.settings.end());
    merged.properties.insert(outer.properties.begin(), outer.properties.end());
    return merged;
}

Traits traitsOfClass(std::string_view type) {
    Traits traits{.role = parseRole(type)};
    if (squeezed(type).find("oneway") != std::string::npos)
        traits.oneWay = true;
    for (const std::string& word : wordsOf(type))
        if (word == "dynamic" || word == "kinematic") // A "static background" is not meant to collide.
            traits.body.type = findKeyword(word, bodyTypeWords);
    return traits;
}

Annotation annotate(std::string type, const Properties& properties) {
    Annotation annotation{std::move(type)};
    const auto keepOutermost = [&](const std::string& key, const Property& property) {
        if (Property& known = annotation.settings.try_emplace(key, property).first->second;
            property.depth < known.depth)
            known = property;
    };
    for (const auto& [fullName, property] : properties) {
        annotation.properties.emplace(fullName, property.text);
        const std::string grouped = property.name.empty() ? "" : groupedKey(fullName);
        if (!grouped.empty())
            keepOutermost(grouped, property);
        if (grouped != "fielddensity" && grouped != "movermass") // These are not those of a part or a body.
            keepOutermost(squeezed(property.name), property);
    }
    PropertyReader reader;
    for (const auto& [name, property] : annotation.settings)
        reader.read(property.source, name, property.text);
    annotation.traits = reader.over(traitsOfClass(annotation.type));
    return annotation;
}

Annotation readOwnAnnotation(const Value& holder, const Value& type) {
    return annotate(std::string(type.raw()), readProperties(holder));
}

Annotation annotationOfClass(std::string_view type, Loader& loader) {
    return annotate({}, classDefaults(type, loader));
}

Annotation readAnnotation(const Value& owner, const Value& type) {
    if (!owner)
        return {};
    return readOwnAnnotation(owner["properties"], type).over(annotationOfClass(type.raw(), owner.loader()));
}

std::vector<Value> childrenOf(const Value& owner, std::string_view xmlName, std::string_view jsonKey) {
    if (!owner)
        return {};
    if (!owner.is(Kind::Object))
        owner.mustBe(owner.isXml() ? "an element" : "an object in { }");
    return owner.isXml() ? owner.members(xmlName) : owner[jsonKey].items();
}

} // namespace carom::formats::tiled
