#include "messages.hpp"
#include "platform/system.hpp"

#include <carom/engine/assets.hpp>

#include <algorithm>

namespace carom {
namespace {

namespace fs = std::filesystem;

/// Where relative folders are looked for.
std::vector<fs::path> searchRoots() {
    std::error_code ignored;
    std::vector<fs::path> roots{fs::current_path(ignored)};
    for (fs::path place = priv::programFile(); place.has_relative_path();) {
        place = place.parent_path();
        roots.push_back(place);
    }
    return roots;
}

std::string lowerCase(std::string_view text) {
    std::string result{text};
    for (char& letter : result)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return result;
}

} // namespace

Assets::Assets(const std::vector<std::string>& folders, Filter filter) : m_filter(filter) {
    const std::vector<fs::path> roots = searchRoots();
    for (const std::string& folder : folders) {
        for (const fs::path& root : roots) {
            std::string place = priv::toUtf8((root / priv::toPath(folder)).lexically_normal());
            if (std::ranges::find(m_folders, place) == m_folders.end())
                m_folders.push_back(std::move(place));
        }
    }
}

std::string Assets::path(std::string_view name) const {
    const fs::path wanted = priv::toPath(name);
    std::error_code ignored;
    if (wanted.is_absolute()) {
        if (!fs::is_regular_file(wanted, ignored))
            throw Error("the asset " + priv::inQuotes(name) + " is missing");
        return std::string{name};
    }
    for (const std::string& folder : m_folders)
        if (const fs::path file = priv::toPath(folder) / wanted; fs::is_regular_file(file, ignored))
            return priv::toUtf8(file);
    std::string searched;
    for (const std::string& folder : m_folders)
        priv::appendItem(searched, folder);
    throw Error("the asset " + priv::inQuotes(name) + " is missing; it was looked for in " +
                (searched.empty() ? "no folder" : searched));
}

Texture Assets::texture(std::string_view name) {
    return cached<Texture>(name, [&] { return Texture{Image::load(path(name)), m_filter}; });
}

Sound Assets::sound(std::string_view name) {
    return cached<Sound>(name, [&] { return Sound::load(path(name)); });
}

SpriteSheet Assets::sheet(std::string_view name) {
    return cached<SpriteSheet>(name, [&] {
        for (const auto& [ending, read] : m_sheetReaders)
            if (lowerCase(name).ends_with(ending))
                return read(name);
        return SpriteSheet{texture(name)};
    });
}

void Assets::add(std::string_view name, const Texture& texture) {
    slot(typeid(Texture), name) = texture;
    slot(typeid(SpriteSheet), name) = SpriteSheet{texture};
}

void Assets::addSheetReader(std::string_view ending, std::function<SpriteSheet(std::string_view)> read) {
    if (!read)
        throw Error("the reader for " + priv::inQuotes(ending) + " is empty");
    m_sheetReaders.insert_or_assign(lowerCase(ending), std::move(read));
}

std::any& Assets::slot(const std::type_info& type, std::string_view name) {
    auto& entries = m_cache[type];
    const auto found = entries.find(name);
    return found != entries.end() ? found->second : entries[std::string{name}];
}

} // namespace carom
