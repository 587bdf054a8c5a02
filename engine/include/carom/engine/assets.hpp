/// Finds a game's files and loads each one once. Names and paths are UTF-8.
#pragma once

#include <carom/core/file_watch.hpp>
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

    /// That of the textures which it loads.
    [[nodiscard]] Filter filter() const { return m_filter; }

    /// The picture of this name, which is loaded when it is first asked for.
    [[nodiscard]] Texture texture(std::string_view name);
    /// The sound of this name, which is loaded when it is first asked for.
    [[nodiscard]] Sound sound(std::string_view name);
    /// An image as a single frame, or a file that a reader was added for. CollisionModule adds Aseprite's files
    /// and atlases.
    [[nodiscard]] SpriteSheet sheet(std::string_view name);

    /// Gives a name to a texture made in code, in place of any that had it.
    void add(std::string_view name, const Texture& texture);
    /// Makes sheet() pass names with this ending, such as ".json" in either case, to `read`. A "#" and the name of
    /// something in the file may follow the ending.
    void addSheetReader(std::string_view ending, std::function<SpriteSheet(std::string_view name)> read);

    /// Caches anything: `make` runs only the first time that this type is asked for under this name.
    /// The reference is valid as long as the Assets.
    template <typename T, typename Make>
    const T& cached(std::string_view name, Make&& make) {
        std::any& value = slot(typeid(T), name).value;
        if (!value.has_value())
            value.emplace<T>(std::forward<Make>(make)());
        return std::any_cast<const T&>(value);
    }

    // Reloading. HotReload makes these calls for a game, and passes the results on to its objects.

    /// As cached(), but `make` is kept, and reload() runs it again when a file that it used has changed. It takes the
    /// Assets, and uses a file by calling path() or dependOn(), or by asking for another reloadable asset.
    template <typename T, typename Make>
    T reloadable(std::string_view name, Make make) {
        Entry& entry = slot(typeid(T), name);
        if (!entry.value.has_value())
            entry.make = [make = std::move(make)](Assets& assets) { return std::any(T(make(assets))); };
        return std::any_cast<const T&>(use(entry, name));
    }
    /// Notes that the reloadable asset which is being made, if any, needs this file. It may be missing.
    void dependOn(const std::filesystem::path& file) const;

    /// An asset that reload() has made again.
    struct Replacement {
        std::string name; ///< As it was asked for.
        std::any before;  ///< The old asset, of the type that was asked for.
        std::any after;   ///< The one that the name stands for now.
    };
    /// Makes the assets whose files have changed again. A texture gets its new pixels in place, so all its copies have
    /// them. An asset that cannot be made stays as it was.
    std::vector<Replacement> reload();
    /// Why assets stayed as they were, until their files change again.
    [[nodiscard]] std::vector<std::string> reloadErrors() const;

private:
    struct Entry {
        std::any value;
        std::function<std::any(Assets&)> make; ///< Empty unless it is reloadable.
        FileWatch files;
        std::string error;
        std::uint64_t checked = 0; ///< The value of m_reloads when its files were last looked at.
    };

    Entry& slot(const std::type_info& type, std::string_view name);
    const std::any& use(Entry& entry, std::string_view name);
    std::any make(Entry& entry);
    void refresh(Entry& entry, std::string_view name);

    std::vector<std::string> m_folders;
    Filter m_filter;
    std::map<std::type_index, std::map<std::string, Entry, std::less<>>> m_cache; ///< By type, then by name.
    std::map<std::string, std::function<SpriteSheet(std::string_view)>> m_sheetReaders;
    FileWatch* m_filesInUse = nullptr; ///< Those of the asset that is being made.
    std::uint64_t m_reloads = 0;
    int m_refreshes = 0; ///< How many assets are being made again, one within another.
    std::vector<Replacement> m_replaced;
};

} // namespace carom
