// Small jobs on text. None depends on the locale.
#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

namespace carom::formats {

inline constexpr std::string_view whitespace = " \t\r\n";

/// The stretches between any of the separators, empty ones left out.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The stretches that consist of these characters.
[[nodiscard]] std::vector<std::string_view> runsOf(std::string_view text, std::string_view characters);

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// For a message: in quotes, on one line, and cut short if long.
[[nodiscard]] std::string cited(std::string_view text);

/// For a message: the first few of some names, cited.
[[nodiscard]] std::string listed(const std::vector<std::string>& names);

/// As a JSON string. Throws Error if it is not UTF-8.
[[nodiscard]] std::string jsonString(std::string_view text);

/// Nothing unless the whole text is one number that the type can hold.
template <std::integral Number>
[[nodiscard]] std::optional<Number> parseNumber(std::string_view text) {
    text = trimmed(text);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

/// The nearest float or double. Nothing unless the whole text is one decimal number, and that is not too large.
template <std::floating_point Number>
[[nodiscard]] std::optional<Number> parseNumber(std::string_view text);

} // namespace carom::formats
