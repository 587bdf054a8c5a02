#include "accuracy_results.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <sstream>

namespace carom::cli {
namespace {

using Json = nlohmann::ordered_json;

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double least(std::vector<double> values) {
    return *std::ranges::min_element(values);
}

double total(std::vector<double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

/// The figure that is a member of a member of a result.
template <auto Part, auto Member>
double figure(const FitResult& result) {
    return static_cast<double>(result.*Part.*Member);
}

template <auto Member>
constexpr auto ofArea = figure<&FitResult::area, Member>;
template <auto Member>
constexpr auto ofQueries = figure<&FitResult::queries, Member>;

constexpr std::array allColumns{
    Column{"pieces", "pieces", 0, figure<&FitResult::fit, &Fit::pieces>, median},
    Column{"coverage", "coverage", 4, ofArea<&AreaAccuracy::coverage>, least},
    Column{"iou", "IoU", 3, ofArea<&AreaAccuracy::iou>, median},
    Column{"largest_gap", "gap px", 2, ofArea<&AreaAccuracy::largestGap>, median},
    Column{"true_hits", "true hits", 0, ofQueries<&QueryAccuracy::trueHits>, median},
    Column{"missed_hits", "missed", 0, ofQueries<&QueryAccuracy::missedHits>, total},
    Column{"false_hits", "false hits", 0, ofQueries<&QueryAccuracy::falseHits>, median},
    Column{"tests_with_gates", "tests", 1, ofQueries<&QueryAccuracy::testsWithGates>, median},
    Column{"tests_without_gates", "no gates", 1, ofQueries<&QueryAccuracy::testsWithoutGates>, median},
    Column{"query_us", "query us", 2, ofQueries<&QueryAccuracy::microseconds>, median},
    Column{"fit_ms", "fit ms", 2, [](const FitResult& result) { return result.fitMilliseconds; }, median}};

Row rowOf(const FitResult& result) {
    Row row{result.kind};
    for (const Column& column : allColumns)
        row.figures.push_back(column.of(result));
    return row;
}

Json jsonOf(const Row& row) {
    Json object{{"fit", row.kind}};
    for (const Column& column : allColumns) {
        const double value = row[column.key];
        const bool whole = column.decimals == 0 && value == std::floor(value);
        object[std::string{column.key}] = whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
    }
    return object;
}

Json jsonOf(const ImageResult& image) {
    Json fits = Json::array();
    for (const FitResult& result : image.fits) {
        Json& object = fits.emplace_back(jsonOf(rowOf(result)));
        if (result.fit.tolerance)
            object["tolerance"] = *result.fit.tolerance;
        object["passed"] = result.passed();
    }
    return {{"file", image.file}, {"width", image.size.width}, {"height", image.size.height}, {"fits", fits}};
}

} // namespace

bool AccuracyResults::passed() const {
    return std::ranges::all_of(
        images, [](const ImageResult& image) { return std::ranges::all_of(image.fits, &FitResult::passed); });
}

std::span<const Column> columns() {
    return allColumns;
}

double Row::operator[](std::string_view key) const {
    return figures.at(static_cast<std::size_t>(std::ranges::find(allColumns, key, &Column::key) - allColumns.begin()));
}

std::vector<Row> rowsOf(const ImageResult& image) {
    std::vector<Row> rows(image.fits.size());
    std::ranges::transform(image.fits, rows.begin(), rowOf);
    return rows;
}

std::vector<Row> summaryOf(const AccuracyResults& results) {
    // Every image has its fits in the same order, and only the last may be missing.
    std::vector<std::vector<const FitResult*>> kinds;
    for (const ImageResult& image : results.images) {
        kinds.resize(std::max(kinds.size(), image.fits.size()));
        for (std::size_t i = 0; i < image.fits.size(); ++i)
            kinds[i].push_back(&image.fits[i]);
    }
    std::vector<Row> rows;
    for (const auto& fits : kinds) {
        Row& row = rows.emplace_back(Row{fits.front()->kind});
        for (const Column& column : allColumns) {
            std::vector<double> values(fits.size());
            std::ranges::transform(fits, values.begin(), [&](const FitResult* result) { return column.of(*result); });
            row.figures.push_back(column.over(std::move(values)));
        }
    }
    return rows;
}

std::string asTable(const std::vector<Row>& rows) {
    std::ostringstream table;
    const auto addLine = [&](std::string_view kind, const auto& cellOf) {
        table << "  " << std::left << std::setw(13) << kind << std::right;
        for (const Column& column : allColumns)
            table << ' ' << std::setw(std::max(static_cast<int>(column.heading.size()) + 1, 7)) << cellOf(column);
        table << '\n';
    };
    addLine("fit", [](const Column& column) { return column.heading; });
    for (const Row& row : rows)
        addLine(row.kind, [&](const Column& column) { return decimal(row[column.key], column.decimals); });
    return table.str();
}

std::string asJson(const AccuracyResults& results) {
    Json images = Json::array();
    for (const ImageResult& image : results.images)
        images.push_back(jsonOf(image));
    Json summary = Json::array();
    for (const Row& row : summaryOf(results))
        summary.push_back(jsonOf(row));
    const Json all{{"poses", results.trial.poses}, {"seed", results.trial.seed}, {"passed", results.passed()},
                   {"summary", summary},           {"images", images},           {"errors", results.errors}};
    return all.dump(-1, ' ', false, Json::error_handler_t::replace); // A file's name need not be UTF-8.
}

} // namespace carom::cli
