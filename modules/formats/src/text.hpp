// Small jobs on text. None depends on the locale.
#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace carom::formats {

inline constexpr std::string_view whitespace = " \t\r\n";

/// The stretches between any of the separators, empty ones left out.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// For a message: in quotes, on one line, and cut short if long.
[[nodiscard]] std::string cited(std::string_view text);

/// As a JSON string. Throws Error if it is not UTF-8.
[[nodiscard]] std::string jsonString(std::string_view text);

/// Nothing unless the whole text is one finite number that the type can hold.
template <typename Number>
[[nodiscard]] std::optional<Number> parseNumber(std::string_view text) {
    text = trimmed(text);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value))
        return std::nullopt;
    return value;
}

} // namespace carom::formats
