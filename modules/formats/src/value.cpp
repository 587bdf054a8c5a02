#include "disk.hpp"
#include "document.hpp"
#include "text.hpp"

#include <algorithm>

namespace carom::formats {

std::string_view Value::key() const {
    return std::string_view(m_document->m_characters).substr(entry().keyStart, entry().textStart - entry().keyStart);
}

std::string_view Value::raw() const {
    if (!*this)
        return {};
    return std::string_view(m_document->m_characters).substr(entry().textStart, entry().textEnd - entry().textStart);
}

std::string Value::fingerprint() const {
    std::string print;
    for (Value inner = *this; inner.m_index < entry().end; ++inner.m_index) {
        print += static_cast<char>(inner.entry().kind);
        for (const std::size_t size : {std::size_t{inner.entry().size}, inner.key().size(), inner.raw().size()})
            print.append(std::to_string(size)).push_back(' ');
        print.append(inner.key()).append(inner.raw());
    }
    return print;
}

std::size_t Value::weight() const {
    constexpr std::size_t charactersPerValue = 8;
    const Document::Entry& last = m_document->m_entries[entry().end - 1];
    return entry().end - m_index + (last.textEnd - entry().keyStart) / charactersPerValue;
}

Value Value::operator[](std::string_view key) const {
    if (is(Kind::Object))
        for (Value member(*m_document, m_index + 1); member.m_index < entry().end; member.m_index = member.entry().end)
            if (member.key() == key)
                return member;
    return {};
}

Value Value::anyOf(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys)
        if (const Value member = (*this)[key])
            return member;
    return {};
}

Value Value::at(std::string_view key) const {
    if (!is(Kind::Object))
        mustBe("an object with " + cited(key));
    const Value member = (*this)[key];
    if (!member)
        fail(cited(key) + " is missing");
    return member;
}

std::vector<Value> Value::members() const {
    std::vector<Value> all;
    if (!*this)
        return all;
    all.reserve(entry().size);
    for (std::uint32_t index = m_index + 1; index < entry().end; index = all.back().entry().end)
        all.emplace_back(*m_document, index);
    return all;
}

std::vector<Value> Value::members(std::string_view key) const {
    std::vector<Value> some = members();
    std::erase_if(some, [key](const Value& member) { return member.key() != key; });
    return some;
}

std::vector<Value> Value::items() const {
    if (*this && !is(Kind::List))
        mustBe("a list");
    return members();
}

std::string Value::text() const {
    if (*this && !is(Kind::Text) && !isXml())
        mustBe("text in quotes");
    return std::string(raw());
}

bool Value::boolean() const {
    const std::string_view word = trimmed(raw());
    if (!is(Kind::Bool) && !(isXml() && (word == "0" || word == "1" || word == "false" || word == "true")))
        mustBe("true or false");
    return word == "true" || word == "1";
}

double Value::preciseNumber() const {
    const std::optional<double> value = parseNumber<double>(raw());
    if (!value || !(is(Kind::Number) || isXml()))
        mustBe("a finite number");
    return *value;
}

float Value::number() const {
    if (const std::optional<float> value = parseNumber<float>(raw()); value && (is(Kind::Number) || isXml()))
        return *value;
    const bool isNumber = parseNumber<double>(raw()) && (is(Kind::Number) || isXml());
    mustBe(isNumber ? "a number within the limit of a float, 3.4e38" : "a finite number");
}

std::int64_t Value::integer(std::int64_t least, std::int64_t greatest) const {
    const std::optional<double> value = is(Kind::Number) || isXml() ? parseNumber<double>(raw()) : std::nullopt;
    if (!value || *value != std::floor(*value) || *value < static_cast<double>(least) ||
        *value > static_cast<double>(greatest))
        mustBe("a whole number from " + std::to_string(least) + " to " + std::to_string(greatest));
    return static_cast<std::int64_t>(*value);
}

Vec2 Value::pair() const {
    if (!is(Kind::List) || entry().size != 2)
        mustBe("two numbers, as in [10, 20]");
    const Value first(*m_document, m_index + 1);
    return {first.number(), Value(*m_document, first.entry().end).number()};
}

Vec2 Value::vector(std::string_view x, std::string_view y) const {
    if (*this && !is(Kind::Object))
        mustBe("an object with " + cited(x) + " and " + cited(y));
    return {(*this)[x].number(0), (*this)[y].number(0)};
}

std::filesystem::path Value::path() const {
    constexpr std::size_t longest = 4096;
    if (raw().empty() || raw().size() > longest ||
        std::ranges::any_of(raw(), [](unsigned char character) { return character < ' '; }))
        mustBe("the path of a file (in JSON, a backslash is written twice)");
    const std::string written = text();
    return blame([&] { return resolve(file(), written); });
}

std::string Value::placeInFile() const {
    if (is(Kind::Binary))
        return display(file());
    std::string path;
    std::string names;
    for (Value step = *this; step.m_index != 0;) {
        const Value parent(*m_document, step.entry().parent);
        const std::string key = cited(step.key());
        path.insert(0, parent.is(Kind::List) ? "[" + std::to_string(step.entry().position) + "]"
                                             : "." + key.substr(1, key.size() - 2));
        constexpr std::uint32_t mostSearched = 64; // Keeps a flood of warnings linear.
        if (step.entry().size <= mostSearched && !step["name"].raw().empty())
            names.insert(0, ", " + cited(step["name"].raw()));
        step = parent;
    }
    return display(file()) + ", line " + std::to_string(entry().line) +
           (path.empty() ? "" : ", " + path.substr(path.starts_with('.') ? 1 : 0)) +
           (names.empty() ? "" : " (in " + names.substr(2) + ")");
}

std::string Value::place() const {
    return placeInFile() + (m_document->m_referrer.empty() ? "" : ", referred to by " + m_document->m_referrer);
}

void Value::fail(const std::string& cause) const {
    throw Error(m_document->message(placeInFile(), cause));
}

void Value::mustBe(const std::string& wanted) const {
    const std::string shown = cited(raw());
    const std::string found = is(Kind::List)                       ? "a list of " + std::to_string(entry().size)
                              : is(Kind::Object) && !isXml()       ? "an object"
                              : is(Kind::Null)                     ? "null"
                              : is(Kind::Number) || is(Kind::Bool) ? shown.substr(1, shown.size() - 2)
                                                                   : shown;
    const bool isQuotedNumber = is(Kind::Text) && !isXml() && parseNumber<double>(raw());
    fail("must be " + wanted + ", not " + (isQuotedNumber ? "the text " : "") + found);
}

void Value::ignore(const Error& error) const {
    loader().warn(error.what() + std::string("; it is ignored"));
}

void Value::warn(const std::string& cause) const {
    loader().warn(m_document->message(placeInFile(), cause));
}

} // namespace carom::formats
