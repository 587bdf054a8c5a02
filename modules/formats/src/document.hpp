// JSON, XML and plist files as one kind of tree, in which every value knows its place for a message.
#pragma once

#include <carom/core/error.hpp>
#include <carom/core/vec2.hpp>
#include <carom/formats/options.hpp>

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <type_traits>

namespace carom::formats {

class Loader;
class Value;

/// An XML element is an Object: its attributes and child elements are its members, and it has text as well.
/// An .aseprite file is a single Binary value, whose raw() is the whole file.
enum class Kind : std::uint8_t { Null, Bool, Number, Text, List, Object, Binary };

/// Whether a file's pictures are read as well as its shapes.
enum class Pictures : std::uint8_t { Skip, List };

class Document {
public:
    /// `referrer` is the place that named the file, or empty.
    Document(Loader& loader, std::filesystem::path file, std::string referrer, std::string_view bytes);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    [[nodiscard]] Value root() const;

    // For the parsers: values are added in the order of the file, and each is open until its close().

    void open(Kind kind, std::string_view key, std::string_view text, std::size_t line);
    void close();
    [[noreturn]] void fail(std::size_t line, const std::string& cause) const;

private:
    friend class Value;

    struct Entry {
        std::uint32_t keyStart = 0; ///< In m_characters; the text follows the key.
        std::uint32_t textStart = 0;
        std::uint32_t textEnd = 0;
        std::uint32_t parent = 0;
        std::uint32_t end = 0;      ///< The first entry that is not inside this one.
        std::uint32_t position = 0; ///< Among its parent's members.
        std::uint32_t size = 0;
        std::uint32_t line = 0;
        Kind kind = Kind::Null;
    };

    [[nodiscard]] std::string message(const std::string& place, const std::string& cause) const;

    Loader& m_loader;
    std::filesystem::path m_file;
    std::string m_referrer;
    bool m_isXml = false;
    std::vector<Entry> m_entries;
    std::vector<std::uint32_t> m_open;
    std::string m_characters;
};

void parseJson(std::string_view bytes, Document& document);
void parseXml(std::string_view bytes, Document& document);

/// Finds the line of each of a rising series of offsets.
class LineCounter {
public:
    explicit LineCounter(std::string_view bytes) : m_bytes(bytes) {}
    [[nodiscard]] std::size_t lineAt(std::size_t offset);

private:
    std::string_view m_bytes;
    std::size_t m_offset = 0;
    std::size_t m_line = 1;
};

/// A value in a Document, or an absent one. Asking for it as a type that it does not have throws Error.
class Value {
public:
    Value() = default;
    Value(const Document& document, std::uint32_t index) : m_document(&document), m_index(index) {}

    explicit operator bool() const { return m_document != nullptr; }
    [[nodiscard]] bool is(Kind kind) const { return *this && entry().kind == kind; }
    [[nodiscard]] bool isXml() const { return m_document->m_isXml; }
    [[nodiscard]] Loader& loader() const { return m_document->m_loader; }
    [[nodiscard]] const std::filesystem::path& file() const { return m_document->m_file; }

    /// Its key, or the name of its element or attribute.
    [[nodiscard]] std::string_view key() const;
    /// The characters of any text, number or bool; empty for anything else.
    [[nodiscard]] std::string_view raw() const;
    /// Equal for values that have the same content.
    [[nodiscard]] std::string fingerprint() const;

    /// Roughly how many values it holds, counting those packed into text.
    [[nodiscard]] std::size_t weight() const;

    /// Absent if there is no such member.
    [[nodiscard]] Value operator[](std::string_view key) const;
    /// The first of several spellings.
    [[nodiscard]] Value anyOf(std::initializer_list<std::string_view> keys) const;
    /// A member that must be there.
    [[nodiscard]] Value at(std::string_view key) const;
    /// Whatever is inside it.
    [[nodiscard]] std::vector<Value> members() const;
    [[nodiscard]] std::vector<Value> members(std::string_view key) const;
    /// The items of a list; none if absent.
    [[nodiscard]] std::vector<Value> items() const;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] float number() const;
    [[nodiscard]] double preciseNumber() const;
    [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t greatest) const;
    /// From `[x, y]`.
    [[nodiscard]] Vec2 pair() const;
    /// From two members, each 0 if absent.
    [[nodiscard]] Vec2 vector(std::string_view x = "x", std::string_view y = "y") const;
    /// The file that this text names.
    [[nodiscard]] std::filesystem::path path() const;

    // The same, with a value for when it is absent.

    [[nodiscard]] bool boolean(bool absent) const { return *this ? boolean() : absent; }
    [[nodiscard]] float number(float absent) const { return *this ? number() : absent; }
    [[nodiscard]] Vec2 pair(Vec2 absent) const { return *this ? pair() : absent; }
    [[nodiscard]] int count(int absent) const { return *this ? count() : absent; }

    /// A whole number from 0 up.
    [[nodiscard]] int count() const { return static_cast<int>(integer(0, std::numeric_limits<int>::max())); }

    /// The file, line and path.
    [[nodiscard]] std::string place() const;
    [[noreturn]] void fail(const std::string& cause) const;
    [[noreturn]] void mustBe(const std::string& wanted) const;
    void warn(const std::string& cause) const;

    /// Calls into the library, and gives any Error this place.
    template <typename Call>
    std::invoke_result_t<Call> blame(const Call& call) const {
        try {
            return call();
        } catch (const Error& error) {
            fail(error.what());
        }
    }

    /// Reads something that the file can do without. If `call` throws Error, that becomes a warning.
    template <typename Call, typename Result = std::invoke_result_t<Call>>
    Result orElse(Result fallback, const Call& call) const {
        try {
            return call();
        } catch (const Error& error) {
            ignore(error);
            return fallback;
        }
    }

private:
    void ignore(const Error& error) const;
    [[nodiscard]] const Document::Entry& entry() const { return m_document->m_entries[m_index]; }
    [[nodiscard]] std::string placeInFile() const;

    const Document* m_document = nullptr;
    std::uint32_t m_index = 0;
};

/// What the readers share during one call: the options, the files read so far, and how much they have asked for.
class Loader {
public:
    explicit Loader(const LoadOptions& options) : m_options(options) {}

    [[nodiscard]] const LoadOptions& options() const { return m_options; }

    /// The root of a file, valid while this loader is.
    Value open(const std::filesystem::path& file);
    /// The root of the file that `reference` names, which may not be its own. Each file is read once.
    Value follow(const Value& reference);
    [[nodiscard]] Bitmap image(const std::filesystem::path& file) const;
    [[nodiscard]] Bitmap image(const std::filesystem::path& file, const Value& wantedBy) const;
    /// Gives each message once.
    void warn(const std::string& message);

    // A small file can stand for a great deal. These refuse what adds up to more than carom::limits.

    void claimCells(std::int64_t columns, std::int64_t rows, const Value& wantedBy);
    void claimValues(std::size_t count, const Value& wantedBy);

private:
    [[nodiscard]] std::string read(const std::filesystem::path& file) const;

    const LoadOptions& m_options;
    std::map<std::filesystem::path, Document> m_documents;
    std::set<std::string> m_warnings;
    std::size_t m_cells = 0;
    std::size_t m_values = 0;
};

} // namespace carom::formats
