#include "tiled/traits.hpp"

#include "drawn.hpp"
#include "keywords.hpp"

#include <algorithm>

namespace carom::formats::tiled {
namespace {

template <typename T>
std::optional<T> either(const std::optional<T>& inner, const std::optional<T>& outer) {
    return inner ? inner : outer;
}

/// In lower case, with nothing between its words: one_way, oneWay and One Way are the same.
std::string squeezed(std::string_view name) {
    std::string letters;
    for (const char letter : name)
        if (letter != '_' && letter != '-' && letter != ' ')
            letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return letters;
}

std::optional<bool> parseBool(std::string_view text) {
    constexpr Keywords<bool, 6> words{
        {{"true", true}, {"false", false}, {"1", true}, {"0", false}, {"yes", true}, {"no", false}}};
    return findKeyword(squeezed(text), words);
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
        readBodyTrait(key);
    }

    [[nodiscard]] Traits over(const Traits& ofClass) const {
        Traits traits = m_traits.over(ofClass);
        if (m_granted != Role::None)
            traits.role = traits.role.value_or(Role::None) | m_granted;
        else if (m_isRefused && traits.role.value_or(Role::Solid) == Role::Solid)
            traits.role = Role::None;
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
    }

    void storeNumber(std::optional<float>& trait, float least, float greatest, const std::string& wanted) const {
        const std::optional<float> number = parseNumber<float>(m_text);
        store(trait, number >= least && number <= greatest ? number : std::nullopt, wanted);
    }

    void readBodyTrait(const std::string& key) {
        if (key == "friction")
            storeNumber(m_traits.body.friction, 0, limits::friction, "a number of 0 or more, such as 0.5");
        else if (key == "restitution")
            storeNumber(m_traits.body.restitution, 0, limits::restitution, "a number from 0 to 100, such as 0.5");
        else if (key == "mass")
            storeNumber(m_traits.body.mass, limits::smallestMass, limits::largestMass, "a number above 0, such as 2.5");
        else if (key == "damping")
            storeNumber(m_traits.body.damping, 0, std::numeric_limits<float>::max(),
                        "a number of 0 or more, such as 0.5");
        else if (key == "bodytype")
            store(m_traits.body.type, findKeyword(squeezed(m_text), bodyTypeWords), "static, kinematic or dynamic");
        else if (key == "fixedrotation")
            m_traits.body.fixedRotation = flag();
    }

    Value m_property;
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

} // namespace

BodyTraits BodyTraits::over(const BodyTraits& outer) const {
    return {either(type, outer.type), either(friction, outer.friction), either(restitution, outer.restitution),
            either(mass, outer.mass), either(damping, outer.damping),   either(fixedRotation, outer.fixedRotation)};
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
    return body;
}

Traits Traits::over(const Traits& outer) const {
    return {either(role, isNoSensor ? withoutSensor(outer.role) : outer.role),
            either(layer, outer.layer),
            either(mask, outer.mask),
            either(priority, outer.priority),
            either(oneWay, outer.oneWay),
            body.over(outer.body),
            isNoSensor || outer.isNoSensor};
}

HitboxNode Traits::appliedTo(HitboxNode node) const {
    node.role = role;
    node.layer = layer;
    node.mask = mask;
    node.priority = priority;
    node.oneWay = oneWay;
    return node;
}

Annotation Annotation::over(const Annotation& outer) const {
    Annotation merged{type.empty() ? outer.type : type, properties, traits.over(outer.traits)};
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
    std::map<std::string, const Property*> outermost;
    for (const auto& [fullName, property] : properties) {
        annotation.properties.emplace(fullName, property.text);
        const auto known = outermost.try_emplace(squeezed(property.name), &property).first;
        if (property.depth < known->second->depth)
            known->second = &property;
    }
    PropertyReader reader;
    for (const auto& [name, property] : outermost)
        reader.read(property->source, name, property->text);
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
