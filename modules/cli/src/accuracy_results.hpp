// What `accuracy` finds, and its three ways to show it.
#pragma once

#include "sprite.hpp"

namespace carom::cli {

struct FitResult {
    std::string kind; ///< The name of a FitShape, or "pixel-perfect".
    Fit fit;
    double fitMilliseconds = 0;
    AreaAccuracy area{};
    QueryAccuracy queries{};

    [[nodiscard]] bool passed() const { return keepsPromises(fit, area) && queries.missedHits == 0; }
};

struct ImageResult {
    std::string file;
    PixelSize size;
    std::string png{}; ///< The picture, if there is to be a page.
    std::vector<FitResult> fits{};
};

struct AccuracyResults {
    QueryTrial trial;
    std::vector<ImageResult> images{};
    std::vector<std::string> errors{};

    [[nodiscard]] bool passed() const;
};

/// One figure of a fit.
struct Column {
    std::string_view key;
    std::string_view heading;
    int decimals = 0;
    double (*of)(const FitResult&) = nullptr;
    /// Sums the figure up over images.
    double (*over)(std::vector<double>) = nullptr;
};

[[nodiscard]] std::span<const Column> columns();

/// A figure for each of columns().
struct Row {
    std::string kind;
    std::vector<double> figures{};

    [[nodiscard]] double operator[](std::string_view key) const;
};

[[nodiscard]] std::vector<Row> rowsOf(const ImageResult& image);
/// A row for each kind of fit, over all images.
[[nodiscard]] std::vector<Row> summaryOf(const AccuracyResults& results);
inline constexpr std::string_view summaryRule = "medians, but the least coverage and the total of missed hits";

[[nodiscard]] std::string asTable(const std::vector<Row>& rows);
[[nodiscard]] std::string asJson(const AccuracyResults& results);
/// One HTML page that refers to no other file.
[[nodiscard]] std::string asPage(const AccuracyResults& results);

} // namespace carom::cli
