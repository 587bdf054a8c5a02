#include "canvas.hpp"
#include "images.hpp"
#include "source.hpp"
#include "sprite.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace carom::cli {
namespace {

constexpr int previewPixels = 1024;

struct FitRequest {
    std::filesystem::path image;
    std::filesystem::path output;
    std::filesystem::path preview;
    FitOptions fit;
    std::string shape{nameOf(FitShape::Pieces)};
    std::optional<int> maxPieces;
    std::optional<PixelSize> frame;
    float frameDuration = SheetLayout{}.frameDuration;
    bool json = false;

    [[nodiscard]] FitOptions fitOptions() const {
        FitOptions options = fit;
        options.shape = fitShapeNamed(shape);
        if (maxPieces)
            options.maxPieces = static_cast<std::size_t>(*maxPieces);
        if (frame)
            options.sheet = SheetLayout{frame->width, frame->height, frameDuration};
        return options;
    }
};

struct Frame {
    PixelRect place; ///< In the image.
    Hitbox hitbox;
};

std::vector<Frame> framesOf(const Hitbox& hitbox, const Bitmap& image, const std::optional<PixelSize>& size) {
    if (!size)
        return {{{0, 0, image.width, image.height}, hitbox}};
    const int columns = image.width / size->width;
    std::vector<Frame> frames;
    for (int i = 0; const HitboxFrame& frame : std::get<Animation>(hitbox.node().content).frames) {
        frames.push_back(
            {{i % columns * size->width, i / columns * size->height, size->width, size->height}, frame.hitbox});
        ++i;
    }
    return frames;
}

AreaAccuracy worstOf(const std::vector<Frame>& frames, const PixelMask& image) {
    AreaAccuracy worst{1, 1, 0};
    for (const Frame& frame : frames) {
        const PixelMask mask = image.cropped(frame.place);
        if (mask.solidCount() == 0)
            continue;
        const AreaAccuracy area = measureArea(mask, frame.hitbox);
        worst = {std::min(worst.coverage, area.coverage), std::min(worst.iou, area.iou),
                 std::max(worst.largestGap, area.largestGap)};
    }
    return worst;
}

Vec2 pointAt(int x, int y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

Bitmap previewOf(const std::vector<Frame>& frames, const Bitmap& image) {
    const Rect whole{{}, pointAt(image.width, image.height)};
    Rect area = whole;
    std::vector<Piece> pieces;
    for (const Frame& frame : frames) {
        for (Piece& piece : frame.hitbox.pieces(0, {.translation = pointAt(frame.place.x, frame.place.y)})) {
            area = around(area, bounds(piece.shape));
            pieces.push_back(std::move(piece));
        }
    }
    area = {area.min - Vec2{2, 2}, area.max + Vec2{2, 2}};
    Canvas canvas{area, std::max(Canvas::zoomToFit(area, previewPixels), 1.0F), {70, 74, 88}};
    canvas.draw(image, whole);
    for (const Piece& piece : pieces)
        canvas.draw(piece);
    return canvas.bitmap();
}

void printJson(const FitRequest& request, const Fit& fitted, const AreaAccuracy& area) {
    std::cout << std::setprecision(7) << R"({"shape":")" << request.shape << R"(","frames":)"
              << fitted.hitbox.frameCount() << R"(,"pieces":)" << fitted.pieces;
    if (fitted.tolerance)
        std::cout << R"(,"tolerance":)" << *fitted.tolerance;
    std::cout << R"(,"coverage":)" << area.coverage << R"(,"iou":)" << area.iou << R"(,"largest_gap":)"
              << area.largestGap << "}\n";
}

void printText(const FitRequest& request, const Fit& fitted, const AreaAccuracy& area) {
    if (request.frame)
        std::cout << fitted.hitbox.frameCount() << " frames, at worst: ";
    std::cout << fitted.pieces << (fitted.pieces == 1 ? " piece" : " pieces");
    if (fitted.tolerance)
        std::cout << ", tolerance " << *fitted.tolerance << " px";
    std::cout << ", coverage " << decimal(100 * area.coverage, 2) << "%, intersection over union "
              << decimal(area.iou, 3) << ", largest gap " << decimal(area.largestGap, 2) << " px\n";
}

/// Finds out early what would stop the hitbox from being written, so that a failure does not replace the preview.
void checkOutputs(const FitRequest& request) {
    refuseToOverwrite(request.image, request.output);
    refuseToOverwrite(request.image, request.preview);
    // A device on Windows, such as NUL, is in no folder.
    const auto isDevice = [](const std::filesystem::path& file) {
        return toUtf8(std::filesystem::absolute(file)).starts_with(R"(\\.\)");
    };
    if (request.preview.empty() || isDevice(request.output) || isDevice(request.preview))
        return;
    const std::filesystem::path output = std::filesystem::weakly_canonical(std::filesystem::absolute(request.output));
    if (output == std::filesystem::weakly_canonical(std::filesystem::absolute(request.preview)))
        throw Error(toUtf8(request.output) + ": -o and --preview name the same file");
    if (std::filesystem::is_directory(output))
        throw Error(toUtf8(request.output) + ": this is a folder, not a file");
    if (!std::filesystem::is_directory(output.parent_path()))
        throw Error(toUtf8(request.output) + ": its folder does not exist");
}

ExitStatus run(const FitRequest& request) {
    checkOutputs(request);
    const FitOptions options = request.fitOptions();
    if (options.tolerance && options.shape != FitShape::Pieces)
        warn("--tolerance has no effect on --shape " + request.shape);
    const Bitmap image = loadImage(request.image);
    const Fit fitted = fitImage(request.image, image, options);
    const std::vector<Frame> frames = framesOf(fitted.hitbox, image, request.frame);
    const AreaAccuracy area = worstOf(frames, PixelMask{viewOf(image), options.alpha});
    const bool kept = keepsPromises(fitted, area);
    if (kept) {
        if (!request.preview.empty())
            savePng(request.preview, previewOf(frames, image));
        saveHitbox(request.output, fitted.hitbox);
    } else {
        warn(toUtf8(request.image) + ": the fit failed its check against the pixels, and was not written");
    }
    (request.json ? printJson : printText)(request, fitted, area);
    return kept ? ExitStatus::Success : ExitStatus::CheckFailed;
}

} // namespace

Command fitCommand() {
    const auto request = std::make_shared<FitRequest>();
    std::vector<std::string> shapes(allFitShapes.size());
    std::ranges::transform(allFitShapes, shapes.begin(), [](FitShape shape) { return nameOf(shape); });
    std::vector<Option> options{
        {"IMAGE", "The sprite or sprite sheet", &request->image, true},
        {"-o,--output", "The hitbox file to write", &request->output, true},
        {"--shape", "The kind of fit", &request->shape, false, {}, shapes},
        {"--max-pieces", "Use the least tolerance, from --tolerance or else 0 up, that needs no more pieces",
         &request->maxPieces, false, Range{1, std::numeric_limits<int>::max()}},
        {"--frame", "The size of a sheet's frames; gives an animated hitbox", &request->frame},
        {"--frame-duration", "Seconds for each frame of a sheet", &request->frameDuration, false, Range{0.001, 3600}},
        {"--preview", "Also draw the hitbox over the image, in this PNG file", &request->preview},
        {"--json", "Print the result as JSON", &request->json}};
    const std::vector<Option> shared = pixelOptions(request->fit);
    options.insert(options.begin() + 3, shared.begin(), shared.end());
    return {
        "fit", "Fit a hitbox to the solid pixels of an image",
        "Every fit covers every solid pixel, and no point of 'pieces' is further than the tolerance from one.\n"
        "The hitbox is in the image's pixels. Prints the number of pieces, the tolerance and the measured error.\n\n"
        "Examples: carom fit ship.png -o ship.hitbox.json --preview ship-fit.png\n"
        "          carom fit bat.png --frame 121x89 --max-pieces 6 -o bat.hitbox.json",
        options, [request] { return run(*request); }};
}

} // namespace carom::cli
