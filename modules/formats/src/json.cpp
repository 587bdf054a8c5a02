// All that needs nlohmann/json.
#include "document.hpp"
#include "text.hpp"

#include <carom/core/limits.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <istream>

namespace carom::formats {
namespace {

using Json = nlohmann::json;

/// Takes the parser's events. It is also the parser's input, and so knows how far that has read.
class JsonBuilder final : public Json::json_sax_t, public std::streambuf {
public:
    JsonBuilder(std::string_view bytes, Document& document) : m_bytes(bytes), m_document(document), m_lines(bytes) {
        char* const start = const_cast<char*>(bytes.data()); // Never written to.
        setg(start, start, start + bytes.size());
    }

    bool null() override { return leaf(Kind::Null, {}); }
    bool boolean(bool value) override { return leaf(Kind::Bool, value ? "true" : "false"); }
    bool number_unsigned(number_unsigned_t value) override { return leaf(Kind::Number, std::to_string(value)); }
    bool string(std::string& value) override { return leaf(Kind::Text, value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Kind::Object, {}); }
    bool end_object() override { return close(); }
    bool start_array(std::size_t /*size*/) override { return open(Kind::List, {}); }
    bool end_array() override { return close(); }

    // Only numbers with a minus sign come here.
    bool number_integer(number_integer_t value) override {
        return leaf(Kind::Number, value == 0 ? "-0" : std::to_string(value));
    }

    // The digits are kept, so that a float is rounded once. The parser hands them over with the locale's point.
    bool number_float(double /*value*/, const std::string& digits) override {
        std::string text = digits;
        std::ranges::replace(text, ',', '.');
        return leaf(Kind::Number, text);
    }

    bool key(std::string& name) override {
        m_key = name;
        return true;
    }

    bool parse_error(std::size_t offset, const std::string& /*token*/, const Json::exception& error) override {
        if (offset > m_bytes.size())
            m_document.fail(line(), "the file is cut short: it ends in the middle of its JSON");
        const std::size_t before = m_bytes.substr(0, offset - 1).find_last_not_of(whitespace);
        if (before != std::string_view::npos && m_bytes[before] == ',' &&
            (m_bytes[offset - 1] == '}' || m_bytes[offset - 1] == ']'))
            m_document.fail(line(), "not valid JSON: remove the comma before this closing bracket");
        std::string_view cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
        const std::size_t lineStart = m_bytes.rfind('\n', offset - 1) + 1;
        const std::string_view nearby = m_bytes.substr(std::max(lineStart, offset - std::min<std::size_t>(offset, 24)));
        m_document.fail(line(),
                        "not valid JSON in UTF-8, near " + cited(trimmed(nearby.substr(0, nearby.find('\n')))) + ": " +
                            std::string(cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 120))));
    }

private:
    // The parser has always read one character of a value, or one past it.
    std::size_t line() { return m_lines.lineAt(static_cast<std::size_t>(gptr() - eback()) - 1); }

    bool open(Kind kind, std::string_view text) {
        m_document.open(kind, m_key, text, line());
        m_key.clear();
        return true;
    }

    bool close() {
        m_document.close();
        return true;
    }

    bool leaf(Kind kind, std::string_view text) { return open(kind, text) && close(); }

    std::string_view m_bytes;
    Document& m_document;
    LineCounter m_lines;
    std::string m_key;
};

} // namespace

void parseJson(std::string_view bytes, Document& document) {
    // Counting first refuses such a file before it has taken gigabytes.
    if (bytes.size() > limits::fileValues &&
        static_cast<std::size_t>(std::ranges::count(bytes, ',')) > limits::fileValues)
        document.fail(1, "the file has more than the limit of " + std::to_string(limits::fileValues) + " values");
    JsonBuilder builder(bytes, document);
    std::istream stream(&builder);
    Json::sax_parse(stream, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
}

std::string cited(std::string_view text) {
    constexpr std::size_t longest = 64;
    const std::string shown = std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
    return Json(shown).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string jsonString(std::string_view text) {
    try {
        return Json(text).dump();
    } catch (const Json::type_error&) {
        throw Error("the name " + cited(text) + " is not UTF-8");
    }
}

} // namespace carom::formats
