#include "messages.hpp"
#include "platform/system.hpp"

#include <carom/engine/assets.hpp>

#include <algorithm>
#include <utility>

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
        dependOn(wanted);
        if (!fs::is_regular_file(wanted, ignored))
            throw Error("the asset " + priv::inQuotes(name) + " is missing");
        return std::string{name};
    }
    for (const std::string& folder : m_folders) {
        if (const fs::path file = priv::toPath(folder) / wanted; fs::is_regular_file(file, ignored)) {
            dependOn(file);
            return priv::toUtf8(file);
        }
    }
    std::string searched;
    for (const std::string& folder : m_folders)
        priv::appendItem(searched, folder);
    throw Error("the asset " + priv::inQuotes(name) + " is missing; it was looked for in " +
                (searched.empty() ? "no folder" : searched));
}

Texture Assets::texture(std::string_view name) {
    return reloadable<Texture>(name, [file = std::string{name}](Assets& from) {
        return Texture{Image::load(from.path(file)), from.m_filter};
    });
}

Sound Assets::sound(std::string_view name) {
    return cached<Sound>(name, [&] { return Sound::load(path(name)); });
}

SpriteSheet Assets::sheet(std::string_view name) {
    return reloadable<SpriteSheet>(name, [file = std::string{name}](Assets& from) {
        const std::string lower = lowerCase(file);
        for (const auto& [ending, read] : from.m_sheetReaders)
            if (lower.ends_with(ending) || lower.find(ending + '#') != std::string::npos)
                return read(file);
        return SpriteSheet{from.texture(file)};
    });
}

void Assets::add(std::string_view name, const Texture& texture) {
    slot(typeid(Texture), name) = {texture, {}, {}, {}};
    slot(typeid(SpriteSheet), name) = {SpriteSheet{texture}, {}, {}, {}};
}

void Assets::addSheetReader(std::string_view ending, std::function<SpriteSheet(std::string_view)> read) {
    if (!read)
        throw Error("the reader for " + priv::inQuotes(ending) + " is empty");
    m_sheetReaders.insert_or_assign(lowerCase(ending), std::move(read));
}

void Assets::dependOn(const fs::path& file) const {
    if (m_filesInUse != nullptr)
        m_filesInUse->add(file);
}

std::any Assets::make(Entry& entry) {
    FileWatch* const outer = std::exchange(m_filesInUse, &entry.files);
    entry.checked = m_reloads;
    const auto finish = [&] {
        m_filesInUse = outer;
        if (outer != nullptr)
            outer->add(entry.files);
    };
    try {
        std::any value = entry.make(*this);
        finish();
        return value;
    } catch (...) {
        finish();
        throw;
    }
}

// An asset that another is made from is refreshed on the way, so the order of the entries does not matter.
const std::any& Assets::use(Entry& entry, std::string_view name) {
    if (entry.value.has_value())
        refresh(entry, name);
    else
        entry.value = make(entry);
    if (m_filesInUse != nullptr)
        m_filesInUse->add(entry.files);
    // A new asset makes do with the old version of one that is bad now. One that is being made again stays as it was.
    if (!entry.error.empty() && m_refreshes > 0)
        throw Error(entry.error);
    return entry.value;
}

void Assets::refresh(Entry& entry, std::string_view name) {
    if (!entry.make || !entry.value.has_value() || std::exchange(entry.checked, m_reloads) == m_reloads ||
        !entry.files.poll())
        return;
    ++m_refreshes;
    try {
        std::any after = make(entry);
        if (const auto* const texture = std::any_cast<Texture>(&entry.value)) {
            texture->takePixelsOf(std::any_cast<const Texture&>(after));
            after = entry.value;
        }
        m_replaced.push_back({std::string{name}, std::exchange(entry.value, after), after});
        entry.error.clear();
    } catch (const Error& error) {
        entry.error = error.what();
    } catch (...) {
        --m_refreshes;
        throw;
    }
    --m_refreshes;
}

std::vector<Assets::Replacement> Assets::reload() {
    ++m_reloads;
    for (auto& [type, entries] : m_cache)
        for (auto& [name, entry] : entries)
            refresh(entry, name);
    return std::exchange(m_replaced, {});
}

std::vector<std::string> Assets::reloadErrors() const {
    std::vector<std::string> errors;
    for (const auto& [type, entries] : m_cache)
        for (const auto& [name, entry] : entries)
            if (!entry.error.empty())
                errors.push_back(entry.error);
    return errors;
}

Assets::Entry& Assets::slot(const std::type_info& type, std::string_view name) {
    auto& entries = m_cache[type];
    const auto found = entries.find(name);
    return found != entries.end() ? found->second : entries[std::string{name}];
}

} // namespace carom
