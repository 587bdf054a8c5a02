#include "accuracy_results.hpp"
#include "images.hpp"
#include "source.hpp"

#include <algorithm>
#include <ctime>
#include <iostream>

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

struct AccuracyRequest {
    std::vector<fs::path> inputs;
    fs::path report;
    FitOptions fit;
    int poses = static_cast<int>(QueryTrial{}.poses);
    int seed = static_cast<int>(QueryTrial{}.seed);
    bool json = false;
};

bool hasImageExtension(const fs::path& file) {
    constexpr std::array<std::string_view, 7> extensions{".png", ".bmp", ".tga", ".jpg", ".jpeg", ".gif", ".psd"};
    std::string extension = toUtf8(file.extension());
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return std::ranges::count(extensions, extension) > 0;
}

void noteError(const std::string& message, AccuracyResults& results) {
    std::cerr << "carom: " << message << '\n';
    results.errors.push_back(message);
}

/// Adds the images in a folder and in those below it, but for hidden ones. Links to folders are not followed.
void addImagesIn(const fs::path& folder, std::vector<fs::path>& files, AccuracyResults& results) {
    std::error_code error;
    std::vector<fs::directory_entry> entries(fs::directory_iterator{folder, error}, fs::directory_iterator{});
    if (error)
        noteError(toUtf8(folder) + ": " + error.message(), results);
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
        if (toUtf8(entry.path().filename()).starts_with('.'))
            continue;
        if (fs::is_directory(entry.symlink_status(error)))
            addImagesIn(entry, files, results);
        else if (hasImageExtension(entry))
            files.push_back(entry);
    }
}

std::vector<fs::path> imagesOf(const AccuracyRequest& request, AccuracyResults& results) {
    std::vector<fs::path> files;
    for (const fs::path& input : request.inputs) {
        const std::size_t before = files.size();
        if (std::error_code ignored; fs::is_directory(input, ignored))
            addImagesIn(input, files, results);
        else
            files.push_back(input);
        if (files.size() == before)
            noteError(toUtf8(input) + ": the folder holds no image", results);
    }
    for (const fs::path& file : files)
        refuseToOverwrite(file, request.report);
    return files;
}

ImageResult measureImage(const fs::path& file, const AccuracyRequest& request, const QueryTrial& trial) {
    const Bitmap image = loadImage(file);
    ImageResult result{toUtf8(file), {image.width, image.height}};
    const auto addFit = [&](std::string_view kind, const FitOptions& options) {
        const std::clock_t start = std::clock(); // Processor time, which a busy machine does not stretch.
        Fit fitted = fitImage(file, image, options);
        const double milliseconds = 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        result.fits.push_back({std::string{kind}, std::move(fitted), milliseconds});
    };
    for (FitOptions options = request.fit; const FitShape shape : allFitShapes) {
        options.shape = shape;
        addFit(nameOf(shape), options);
    }
    try {
        addFit("pixel-perfect", {.tolerance = 0.0F, .alpha = request.fit.alpha});
    } catch (const Error&) {
        warn(result.file + ": the pixel-perfect fit is left out; it is past the limit of " +
             std::to_string(limits::fitPieces) + " pieces");
    }
    const PixelMask mask{viewOf(image), request.fit.alpha};
    for (FitResult& each : result.fits) {
        each.area = measureArea(mask, each.fit.hitbox);
        each.queries = measureQueries(mask, each.fit.hitbox, trial);
        if (!each.passed())
            warn(result.file + ": the fit '" + each.kind + "' failed its checks");
    }
    if (!request.report.empty())
        result.png = encodePng(image);
    return result;
}

void printTables(const AccuracyResults& results) {
    for (const ImageResult& image : results.images)
        std::cout << image.file << " (" << image.size.width << 'x' << image.size.height << ")\n"
                  << asTable(rowsOf(image)) << '\n';
    if (results.images.size() > 1)
        std::cout << "All " << results.images.size() << " images: " << summaryRule << '\n'
                  << asTable(summaryOf(results)) << '\n';
    std::cout << (results.passed() ? "Passed" : "FAILED") << ": coverage, tolerance and missed hits, over "
              << results.trial.poses << " poses for each fit.\n";
    if (!results.errors.empty())
        std::cout << "Inputs that could not be measured: " << results.errors.size() << ".\n";
}

ExitStatus run(const AccuracyRequest& request) {
    AccuracyResults results{{static_cast<std::size_t>(request.poses), static_cast<std::uint64_t>(request.seed)}};
    const std::vector<fs::path> files = imagesOf(request, results);
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (files.size() > 1)
            std::cerr << '[' << i + 1 << '/' << files.size() << "] " << toUtf8(files[i]) << '\n';
        try {
            results.images.push_back(measureImage(files[i], request, results.trial));
        } catch (const Error& error) {
            noteError(error.what(), results);
        }
    }
    if (results.images.empty())
        return ExitStatus::BadInput;
    if (request.json)
        std::cout << asJson(results) << '\n';
    else
        printTables(results);
    if (!request.report.empty())
        writeFile(request.report, asPage(results));
    if (!results.passed())
        return ExitStatus::CheckFailed;
    return results.errors.empty() ? ExitStatus::Success : ExitStatus::BadInput;
}

} // namespace

Command accuracyCommand() {
    const auto request = std::make_shared<AccuracyRequest>();
    std::vector<Option> options = pixelOptions(request->fit);
    options.insert(options.end(),
                   {{"IMAGE_OR_FOLDER", "Images, and folders to search for them", &request->inputs, true},
                    {"--poses", "Near-contact poses for each fit", &request->poses, false,
                     Range{1, std::numeric_limits<int>::max()}},
                    {"--seed", "Chooses the poses", &request->seed, false, Range{0, std::numeric_limits<int>::max()}},
                    {"--json", "Print JSON in place of tables", &request->json},
                    {"--report", "Also write a self-contained HTML page to this file", &request->report}});
    return {
        "accuracy", "Measure every kind of fit against the pixels of images",
        "For each fit: pieces, coverage, intersection over union (IoU), the largest gap to a solid pixel and, over\n"
        "turned poses near contact, true, missed and false hits, tests per query with and without gates, and times.\n"
        "Exits with 1 if a fit leaves a pixel bare, passes its tolerance or misses a hit. An image that cannot be\n"
        "measured is reported, does not stop the rest, and makes the status 2.\n\n"
        "Example: carom accuracy sprites/ --report accuracy.html",
        options, [request] { return run(*request); }};
}

} // namespace carom::cli
