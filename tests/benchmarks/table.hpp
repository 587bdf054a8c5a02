// Results, as Markdown for people and as JSON lines for scripts.
#pragma once

#include "scenes/scenes.hpp"

#include <variant>

namespace carom::bench {

struct Field {
    std::string column;
    std::variant<std::string, double, bool> value;

    bool operator==(const Field&) const = default;
};

using Row = std::vector<Field>;
/// Rows may lack some columns.
using Table = std::vector<Row>;

void append(Row& row, const Figures& figures);

/// Whole numbers in full, all others to three significant digits.
[[nodiscard]] std::string formatted(double number);
[[nodiscard]] std::string asMarkdown(const Table& table);
/// An object for each row, one to a line.
[[nodiscard]] std::string asJsonLines(const Table& table);

} // namespace carom::bench
