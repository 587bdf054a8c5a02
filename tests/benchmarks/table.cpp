#include "table.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace carom::bench {
namespace {

bool isWhole(double number) {
    return number == std::trunc(number) && std::abs(number) < 1e15;
}

std::string textOf(const Row& row, const std::string& column) {
    const auto field = std::ranges::find(row, column, &Field::column);
    if (field == row.end())
        return "";
    if (const auto* number = std::get_if<double>(&field->value))
        return formatted(*number);
    if (const auto* flag = std::get_if<bool>(&field->value))
        return *flag ? "yes" : "**no**";
    return std::get<std::string>(field->value);
}

std::vector<std::string> columnsOf(const Table& table) {
    std::vector<std::string> columns;
    for (const Row& row : table) {
        auto next = columns.end();
        for (std::size_t i = row.size(); i-- > 0;) {
            const auto known = std::ranges::find(columns, row[i].column);
            next = known != columns.end() ? known : columns.insert(next, row[i].column);
        }
    }
    return columns;
}

} // namespace

void append(Row& row, const Figures& figures) {
    for (const Figure& figure : figures)
        row.push_back({figure.name, figure.value});
}

std::string formatted(double number) {
    if (isWhole(std::abs(number) >= 100 ? std::round(number) : number))
        return std::to_string(std::llround(number));
    std::ostringstream text;
    text.precision(3);
    text << number;
    return text.str();
}

std::string asMarkdown(const Table& table) {
    std::vector<std::string> lines(table.size() + 2, "|");
    for (const std::string& column : columnsOf(table)) {
        std::vector<std::string> texts{column, "---"};
        for (const Row& row : table)
            texts.push_back(textOf(row, column));
        const std::size_t width = std::ranges::max(texts, {}, &std::string::size).size();
        for (std::size_t i = 0; i < lines.size(); ++i)
            lines[i] += ' ' + texts[i].append(width - texts[i].size(), i == 1 ? '-' : ' ') + " |";
    }
    std::string markdown;
    for (const std::string& line : lines)
        markdown += line + '\n';
    return markdown;
}

std::string asJsonLines(const Table& table) {
    std::string lines;
    for (const Row& row : table) {
        nlohmann::ordered_json object;
        for (const Field& field : row) {
            std::visit([&](const auto& value) { object[field.column] = value; }, field.value);
            if (const auto* number = std::get_if<double>(&field.value); number && isWhole(*number))
                object[field.column] = std::llround(*number);
        }
        lines += object.dump() + '\n';
    }
    return lines;
}

} // namespace carom::bench
