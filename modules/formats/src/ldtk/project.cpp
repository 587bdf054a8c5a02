#include "ldtk/project.hpp"

#include "disk.hpp"
#include "text.hpp"

namespace carom::formats::ldtk {
namespace {

void addLevelsOf(const Value& world, const std::string& worldName, std::vector<LevelEntry>& levels) {
    const std::string_view layout = world["worldLayout"].raw();
    Vec2 next;
    for (const Value& level : world.at("levels").items()) {
        const Vec2 size{level.at("pxWid").number(), level.at("pxHei").number()};
        const Vec2 corner = layout.starts_with("Linear") ? next : level.vector("worldX", "worldY");
        next += layout == "LinearVertical" ? Vec2{0, size.y} : Vec2{size.x, 0};
        levels.push_back(
            {{level.at("identifier").text(), worldName, std::string(level["iid"].raw()), {corner, corner + size}},
             level});
    }
}

/// Returns the text that stands for the value in a list.
std::string addField(const Value& value, const std::string& name, std::size_t depth, tiled::Properties& fields) {
    value.loader().claimValues(depth * name.size(), value);
    std::string text(value.raw());
    std::size_t index = 0;
    for (const Value& member : value.members()) {
        const std::string key = value.is(Kind::List) ? std::to_string(index++) : std::string(member.key());
        const std::string item = addField(member, std::string(name).append(".").append(key), depth + 1, fields);
        text.append(text.empty() ? "" : ", ").append(item);
    }
    if (given(value))
        fields.insert_or_assign(name, tiled::Property{depth == 0 ? name : "", text, depth, value});
    return text;
}

} // namespace

std::vector<LevelEntry> levelsOf(const Value& root) {
    if (!root["defs"])
        root.fail("this is one level of an LDtk project; give the project's .ldtk file");
    std::vector<LevelEntry> levels;
    const std::vector<Value> worlds = given(root["worlds"]).items();
    for (const Value& world : worlds)
        addLevelsOf(world, worlds.size() > 1 ? std::string(world["identifier"].raw().substr(0, 256)) : "", levels);
    if (worlds.empty())
        addLevelsOf(root, "", levels);
    return levels;
}

tiled::Properties readFields(const Value& owner) {
    tiled::Properties fields;
    for (const Value& field : given(owner["fieldInstances"]).items())
        if (const Value value = given(field["__value"]))
            addField(value, field.at("__identifier").text(), 0, fields);
    return fields;
}

Draft::Draft(const Value& root, const LdtkChoice& choice, Pictures wanted)
    : LevelDraft(wanted), m_root(root), m_choice(choice) {
    for (const std::string_view kind : {"layers", "entities", "tilesets"})
        for (const Value& entry : root["defs"][kind].items())
            m_definitions.emplace(std::pair(kind, entry["uid"].raw()), entry);
    if (!choice.roles.empty())
        checkChosenNames();
}

void Draft::checkChosenNames() const {
    std::set<std::string, std::less<>> known;
    for (const auto& [key, entry] : m_definitions) {
        const std::string name(entry["identifier"].raw());
        known.insert(name);
        for (const Value& tag : entry["tags"].members())
            known.emplace(tag.raw());
        for (const Value& group : entry["intGridValuesGroups"].members())
            known.emplace(group["identifier"].raw());
        for (const Value& value : entry["intGridValues"].members())
            known.insert({std::string(value["identifier"].raw()), name + "/" + std::string(value["value"].raw())});
    }
    for (const auto& [name, role] : m_choice.roles)
        if (!known.contains(name))
            m_root.warn("a role is given to " + cited(name) +
                        ", but no value, group, layer, entity or tag has that name");
}

Value Draft::definition(std::string_view kind, const Value& uid) const {
    const auto found = m_definitions.find({kind, uid.raw()});
    return found != m_definitions.end() ? found->second : Value{};
}

std::optional<TiledSprite> Draft::spriteFrom(const Value& path, const Rect& source) {
    if (pictures == Pictures::Skip || path.raw().empty())
        return std::nullopt;
    return spriteOf({resolve(m_root.file(), path.raw()), source}); // Also in a level's own file.
}

std::optional<Role> Draft::chosenRole(std::string_view name) const {
    const auto found = m_choice.roles.find(name);
    return found != m_choice.roles.end() ? std::optional(found->second) : std::nullopt;
}

tiled::Traits Draft::traitsOf(std::string_view name) const {
    m_root.loader().claimValues(name.size(), m_root);
    tiled::Traits traits = tiled::traitsOfClass(name);
    if (const std::optional<Role> role = chosenRole(name))
        traits.role = role;
    return traits;
}

} // namespace carom::formats::ldtk
