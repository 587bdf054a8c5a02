#include "document.hpp"

#include "disk.hpp"
#include "text.hpp"

#include <carom/core/limits.hpp>

#include <algorithm>

namespace carom::formats {
namespace {

std::uint32_t narrow(std::size_t value) {
    static_assert(limits::fileBytes < std::numeric_limits<std::uint32_t>::max() / 4, "text may grow as it is decoded");
    return static_cast<std::uint32_t>(value);
}

/// Its magic number can also start a letter in UTF-8, but text has no zero byte.
bool isAsepriteFile(std::string_view bytes) {
    return bytes.size() >= 6 && bytes.substr(4, 2) == "\xE0\xA5" &&
           bytes.substr(0, 128).find('\0') != std::string_view::npos;
}

} // namespace

Document::Document(Loader& loader, std::filesystem::path file, std::string referrer, std::string_view bytes)
    : m_loader(loader), m_file(std::move(file)), m_referrer(std::move(referrer)) {
    using namespace std::string_view_literals;
    if (isAsepriteFile(bytes)) {
        open(Kind::Binary, {}, bytes, 0);
        close();
        return;
    }
    const std::size_t start = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFE\xFF\0"sv); // With byte-order marks.
    if (start == std::string_view::npos)
        throw Error(message(display(m_file), "the file is empty"));
    m_isXml = bytes[start] == '<';
    if (m_isXml)
        parseXml(bytes, *this);
    else if ("{[/"sv.find(bytes[start]) != std::string_view::npos)
        parseJson(bytes, *this);
    else
        throw Error(message(display(m_file), "the file is neither JSON nor XML, nor an Aseprite sprite; a project of "
                                             "PhysicsEditor's, a .pes file, must be exported first"));
}

Value Document::root() const {
    return {*this, 0};
}

void Document::open(Kind kind, std::string_view key, std::string_view text, std::size_t line) {
    if (m_open.size() == limits::fileDepth)
        fail(line, "the file is nested deeper than the limit of " + std::to_string(limits::fileDepth) + " levels");
    if (m_entries.size() == limits::fileValues)
        fail(line, "the file has more than the limit of " + std::to_string(limits::fileValues) + " values");
    Entry entry{.keyStart = narrow(m_characters.size()), .line = narrow(line), .kind = kind};
    entry.textStart = narrow(m_characters.append(key).size());
    entry.textEnd = narrow(m_characters.append(text).size());
    if (!m_open.empty()) {
        entry.parent = m_open.back();
        entry.position = m_entries[entry.parent].size++;
    }
    m_open.push_back(narrow(m_entries.size()));
    m_entries.push_back(entry);
}

void Document::close() {
    m_entries[m_open.back()].end = narrow(m_entries.size());
    m_open.pop_back();
}

void Document::fail(std::size_t line, const std::string& cause) const {
    throw Error(message(display(m_file) + ", line " + std::to_string(line), cause));
}

std::string Document::message(const std::string& place, const std::string& cause) const {
    return place + ": " + cause + (m_referrer.empty() ? "" : "; referred to by " + m_referrer);
}

std::size_t LineCounter::lineAt(std::size_t offset) {
    for (; m_offset < std::min(offset, m_bytes.size()); ++m_offset)
        m_line += m_bytes[m_offset] == '\n' ? 1U : 0U;
    return m_line;
}

} // namespace carom::formats
