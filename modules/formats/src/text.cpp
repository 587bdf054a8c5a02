#include "text.hpp"

#include <algorithm>
#include <cstdlib>

namespace carom::formats {
namespace {

/// "-12.5e3" as "-125e2". Nothing if the text is no decimal number.
std::optional<std::string> withoutPoint(std::string_view text) {
    const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
    std::string_view power = mark < text.size() ? text.substr(mark + 1) : "0";
    power.remove_prefix(power.starts_with('+') && !power.starts_with("+-") ? 1 : 0);
    const std::optional<int> exponent = power == trimmed(power) ? parseNumber<int>(power) : std::nullopt;
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    std::string digits(text.substr(0, mark));
    const std::size_t point = std::min(digits.find('.', sign), digits.size());
    digits.erase(point, 1);
    if (!exponent || digits.size() == sign || digits.find_first_not_of("0123456789", sign) != std::string::npos)
        return std::nullopt;
    const auto decimals = static_cast<long long>(digits.size() - point);
    return digits.append("e").append(std::to_string(*exponent - decimals));
}

} // namespace

// libc++ has no std::from_chars for these types. std::strtod heeds the locale, but only for the decimal point.
template <std::floating_point Number>
std::optional<Number> parseNumber(std::string_view text) {
    if (const std::optional<unsigned> whole = parseNumber<unsigned>(text)) // Most of a large map is such numbers.
        return static_cast<Number>(*whole);
    const std::optional<std::string> plain = withoutPoint(trimmed(text));
    if (!plain)
        return std::nullopt;
    Number value = 0;
    if constexpr (std::is_same_v<Number, float>)
        value = std::strtof(plain->c_str(), nullptr);
    else
        value = std::strtod(plain->c_str(), nullptr);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

template std::optional<float> parseNumber<float>(std::string_view text);
template std::optional<double> parseNumber<double>(std::string_view text);

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

std::vector<std::string_view> runsOf(std::string_view text, std::string_view characters) {
    std::vector<std::string_view> runs;
    for (std::size_t start = text.find_first_of(characters); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_not_of(characters, start);
        runs.push_back(text.substr(start, end - start));
        start = text.find_first_of(characters, end);
    }
    return runs;
}

std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t most = 100;
    std::string list = names.empty() ? "none" : "";
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
        list.append(i == 0 ? "" : ", ").append(cited(names[i]));
    return names.size() > most ? list + " and " + std::to_string(names.size() - most) + " more" : list;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
    return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

} // namespace carom::formats
