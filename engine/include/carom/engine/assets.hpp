/// Finds a game's files and loads each one once. Names and paths are UTF-8.
#pragma once

#include <carom/engine/audio.hpp>
#include <carom/engine/sprite.hpp>

#include <map>
#include <typeindex>

namespace carom {

/// A missing asset is an Error that names it and the folders that were searched; an unreadable one names its file.
class Assets {
public:
    /// A relative folder is looked for in the working folder, then beside the program and in each folder above it.
    explicit Assets(const std::vector<std::string>& folders, Filter filter = Filter::Smooth);

    /// The file of this name in the first folder that has one. An absolute name stands for itself.
    [[nodiscard]] std::string path(std::string_view name) const;

    [[nodiscard]] Texture texture(std::string_view name);
    [[nodiscard]] Sound sound(std::string_view name);
    /// An image as a single frame, or a file that a reader was added for. CollisionModule adds Aseprite's JSON.
    [[nodiscard]] SpriteSheet sheet(std::string_view name);

    /// Gives a name to a texture made in code, in place of any that had it.
    void add(std::string_view name, const Texture& texture);
    /// Makes sheet() pass names with this ending, such as ".json" in either case, to `read`.
    void addSheetReader(std::string_view ending, std::function<SpriteSheet(std::string_view name)> read);

    /// Caches anything: `make` runs only the first time that this type is asked for under this name.
    /// The reference is valid as long as the Assets.
    template <typename T, typename Make>
    const T& cached(std::string_view name, Make&& make) {
        std::any& entry = slot(typeid(T), name);
        if (!entry.has_value())
            entry.emplace<T>(std::forward<Make>(make)());
        return std::any_cast<const T&>(entry);
    }

private:
    std::any& slot(const std::type_info& type, std::string_view name);

    std::vector<std::string> m_folders;
    Filter m_filter;
    std::map<std::type_index, std::map<std::string, std::any, std::less<>>> m_cache; ///< By type, then by name.
    std::map<std::string, std::function<SpriteSheet(std::string_view)>> m_sheetReaders;
};

} // namespace carom
