#include "tiled/properties.hpp"

#include "keywords.hpp"

namespace carom::formats::tiled {
namespace {

/// A property, member or item as the file has it.
struct StoredProperty {
    std::string name;
    Value source;
    Value value;
};

StoredProperty storedIn(const Value& item) {
    const Value value = item.anyOf({"value", "default", "properties"});
    return {item["name"].text(), item, value || !item.isXml() ? value : item};
}

/// JSON has a list of them or, in a class's value and before Tiled 1.2, a plain object.
std::vector<StoredProperty> propertiesIn(const Value& holder) {
    std::vector<StoredProperty> properties;
    for (const Value& item : holder.members()) {
        if (!holder.isXml() && holder.is(Kind::Object))
            properties.push_back({std::string(item.key()), item, item});
        else if (item["name"])
            properties.push_back(storedIn(item));
    }
    return properties;
}

/// What holds the members of a class: in a project, or in a file of exported types, old or new.
Value membersOfClass(std::string_view type, Loader& loader) {
    if (type.empty() || loader.options().tiledProject.empty())
        return {};
    const Value project = loader.open(loader.options().tiledProject);
    const std::vector<Value> types =
        (project.isXml() || project.is(Kind::List) ? project : project["propertyTypes"]).members();
    loader.claimValues(types.size() / 8, project);
    for (const Value& definition : types) {
        if (definition["name"].raw() == type) {
            loader.claimValues(definition.weight(), definition);
            return project.isXml() ? definition : definition.anyOf({"members", "properties"});
        }
    }
    return {};
}

class PropertyFlattener {
public:
    void addAll(const Value& holder, const std::string& prefix, std::size_t depth) {
        for (const StoredProperty& property : propertiesIn(holder))
            add(property, prefix + property.name, depth);
    }

    Properties properties;

private:
    void add(const StoredProperty& property, const std::string& fullName, std::size_t depth) {
        constexpr std::size_t deepest = 64;
        const auto& [name, source, value] = property;
        source.loader().claimValues(depth == 0 ? 0 : fullName.size() + deepest, source);
        if (depth > deepest)
            source.fail("classes are nested deeper than the limit of 64 levels; does one contain itself?");
        const bool isDescribed = source.isXml() || source.key().empty(); // A member of a plain object is only a value.
        const std::string_view type = isDescribed ? source["type"].raw() : "";
        if (type == "list" || value.is(Kind::List)) {
            addList(property, fullName, depth);
        } else if (type == "class" || (value.is(Kind::Object) && (!value.isXml() || value.key() == "properties"))) {
            const Value className = isDescribed ? source.anyOf({"propertytype", "propertyType"}) : Value{};
            addAll(membersOfClass(className.raw(), source.loader()), fullName + ".", depth + 1);
            if (!value.isXml() || value.key() == "properties")
                addAll(value, fullName + ".", depth + 1);
        } else {
            properties.insert_or_assign(fullName,
                                        Property{m_lists > 0 ? "" : name, std::string(value.raw()), depth, source});
        }
    }

    /// Plain items become the list's text. The members of a class in it are named after its place, as in "loot.0.gold".
    void addList(const StoredProperty& list, const std::string& fullName, std::size_t depth) {
        std::string text;
        std::size_t index = 0;
        ++m_lists;
        for (const Value& item : list.source.isXml() ? list.source.members("item") : list.value.members()) {
            const std::string itemName = fullName + "." + std::to_string(index++);
            add(item.is(Kind::Object) ? storedIn(item) : StoredProperty{"", item, item}, itemName, depth + 1);
            if (const auto plain = properties.extract(itemName))
                text.append(text.empty() ? "" : ", ").append(plain.mapped().text);
        }
        --m_lists;
        properties.insert_or_assign(fullName, Property{m_lists > 0 ? "" : list.name, text, depth, list.source});
    }

    int m_lists = 0; ///< Around the property at hand.
};

} // namespace

bool Property::refersToObjects() const {
    const std::vector<Value> items = source.isXml() ? source.members("item") : source["value"].members();
    return (items.empty() ? source : items.front())["type"].raw() == "object";
}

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

std::optional<Vec2> parsePair(std::string_view text) {
    const std::vector<std::string_view> words = split(text, " ,;[]()");
    if (words.size() != 2)
        return std::nullopt;
    const std::optional<float> x = parseNumber<float>(words.front());
    const std::optional<float> y = parseNumber<float>(words.back());
    return x && y ? std::optional(Vec2{*x, *y}) : std::nullopt;
}

Properties readProperties(const Value& holder) {
    PropertyFlattener flattener;
    flattener.addAll(holder, "", 0);
    return std::move(flattener.properties);
}

void checkProject(Loader& loader) {
    if (loader.options().tiledProject.empty())
        return;
    const Value project = loader.open(loader.options().tiledProject);
    if (project.isXml() ? project.key() != "objecttypes"
                        : !project.is(Kind::List) && !project.anyOf({"propertyTypes", "folders"}))
        project.fail("this is neither a Tiled project nor a file of Tiled's custom types");
}

Properties classDefaults(std::string_view type, Loader& loader) {
    return readProperties(membersOfClass(type, loader));
}

} // namespace carom::formats::tiled
