#include <carom/fitting/fit.hpp>

#include "budget.hpp"
#include "enclose.hpp"
#include "source.hpp"

#include <algorithm>
#include <sstream>

namespace carom {
namespace {

using fitting::Source;
using Sources = std::vector<std::unique_ptr<Source>>;
using Shapes = std::vector<Shape>;

constexpr std::array<std::string_view, allFitShapes.size()> shapeNames{"pieces",       "hull",   "box",
                                                                       "oriented-box", "circle", "capsule"};

/// Sides of a full circle in a Hull, where each costs a corner, and on the way to a single shape, where none does.
constexpr int hullRoundSides = 32;
constexpr int fineRoundSides = 512;

template <typename... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    std::ostringstream message;
    (message << ... << parts);
    throw Error(message.str());
}

void check(const FitOptions& options) {
    const float tolerance = options.tolerance.value_or(0);
    if (!(tolerance >= 0 && tolerance <= limits::coordinate))
        refuse("the tolerance is ", tolerance, " px; it must be 0 to ", static_cast<int>(limits::coordinate));
    if (options.maxPieces == 0U)
        refuse("a budget of 0 pieces can cover nothing; it must be 1 or more");
}

Shapes boundingShapes(const Source& source, FitShape shape) {
    if (source.isEmpty())
        return {};
    const std::vector<Vec2> hull = source.hull(shape == FitShape::Hull ? hullRoundSides : fineRoundSides);
    switch (shape) {
    case FitShape::Box:
        return {fitting::enclosingBox(hull)};
    case FitShape::OrientedBox:
        return {fitting::enclosingOrientedBox(hull)};
    case FitShape::Circle:
        return {fitting::enclosingCircle(hull)};
    case FitShape::Capsule:
        return {fitting::enclosingCapsule(hull)};
    default:
        return fitting::hullPieces(hull);
    }
}

/// The shapes of every frame.
struct Fitted {
    std::vector<Shapes> frames{};
    std::optional<float> tolerance{};
};

/// Nothing if a frame takes more than `most` pieces, or all take more than a hitbox holds.
std::optional<Fitted> piecesWithin(const Sources& sources, float tolerance, std::size_t most) {
    Fitted fitted{.tolerance = tolerance};
    std::size_t nodes = 1;
    for (const auto& source : sources) {
        auto pieces = source->pieces(tolerance, most);
        if (!pieces)
            return {};
        nodes += pieces->size() + 1;
        if (nodes > limits::hitboxNodes)
            return {};
        fitted.frames.push_back(std::move(*pieces));
    }
    return fitted;
}

Fitted fitPieces(const Sources& sources, const FitOptions& options) {
    if (!options.maxPieces) {
        const float tolerance = options.tolerance.value_or(FitOptions::defaultTolerance);
        if (auto fitted = piecesWithin(sources, tolerance, limits::fitPieces))
            return std::move(*fitted);
        refuse("a fit within ", tolerance, " px is past the limit of ", limits::fitPieces, " pieces",
               sources.size() > 1 ? " in a frame or " + std::to_string(limits::hitboxNodes) + " in all" : "",
               "; raise the tolerance, or set a budget of pieces");
    }
    Fitted best;
    const auto fits = [&](float tolerance) {
        auto fitted = piecesWithin(sources, tolerance, std::min(*options.maxPieces, limits::fitPieces));
        if (fitted)
            best = std::move(*fitted);
        return fitted.has_value();
    };
    if (!fitting::leastTolerance(options.tolerance.value_or(0), fits))
        refuse("no tolerance fits a budget of ", *options.maxPieces, " pieces");
    return best;
}

Fitted fitBounds(const Sources& sources, const FitOptions& options) {
    Fitted fitted;
    for (const auto& source : sources) {
        const std::size_t count = fitted.frames.emplace_back(boundingShapes(*source, options.shape)).size();
        if (options.maxPieces && count > *options.maxPieces)
            refuse("the hull takes ", count, " pieces, past the budget of ", *options.maxPieces,
                   "; the shape 'pieces' can meet any budget");
    }
    return fitted;
}

Hitbox hitboxOf(const Shapes& shapes) {
    return shapes.size() == 1 ? Hitbox{shapes[0]} : group({shapes.begin(), shapes.end()});
}

/// `timing`, if set, has a frame for each source, whose hitbox is replaced.
Fit fitAll(const Sources& sources, const FitOptions& options, std::optional<Animation> timing,
           std::string_view ifEmpty) {
    check(options);
    if (std::ranges::all_of(sources, &Source::isEmpty))
        refuse(ifEmpty);
    const Fitted fitted = options.shape == FitShape::Pieces ? fitPieces(sources, options) : fitBounds(sources, options);
    Fit result{.tolerance = fitted.tolerance};
    for (std::size_t i = 0; i < sources.size(); ++i) {
        result.pieces = std::max(result.pieces, fitted.frames[i].size());
        (timing ? timing->frames[i].hitbox : result.hitbox) = hitboxOf(fitted.frames[i]);
    }
    if (timing)
        result.hitbox = animated(std::move(timing->frames), std::move(timing->clips));
    return result;
}

Sources framesOf(const PixelMask& mask, const SheetLayout& sheet) {
    const int width = sheet.frameWidth;
    const int height = sheet.frameHeight;
    if (width <= 0 || height <= 0 || mask.width() % width != 0 || mask.height() % height != 0)
        refuse("frames of ", width, "x", height, " pixels do not divide the image of ", mask.width(), "x",
               mask.height());
    const int count = (mask.width() / width) * (mask.height() / height);
    if (static_cast<std::size_t>(count) > limits::fitFrames)
        refuse("the sheet has ", count, " frames, past the limit of ", limits::fitFrames);
    Sources frames;
    for (int y = 0; y < mask.height(); y += height)
        for (int x = 0; x < mask.width(); x += width)
            frames.push_back(fitting::sourceOf(mask.cropped({x, y, width, height})));
    return frames;
}

Fit fitMask(const PixelMask& mask, const FitOptions& options, std::string_view ifEmpty) {
    Sources sources;
    std::optional<Animation> timing;
    if (options.sheet) {
        sources = framesOf(mask, *options.sheet);
        timing.emplace().frames.assign(sources.size(), {{}, options.sheet->frameDuration});
    } else {
        sources.push_back(fitting::sourceOf(mask));
    }
    return fitAll(sources, options, std::move(timing), ifEmpty);
}

} // namespace

std::string_view nameOf(FitShape shape) {
    return shapeNames.at(static_cast<std::size_t>(shape));
}

FitShape fitShapeNamed(std::string_view name) {
    std::string known;
    for (const FitShape shape : allFitShapes) {
        if (nameOf(shape) == name)
            return shape;
        known.append(known.empty() ? "" : ", ").append(nameOf(shape));
    }
    refuse("there is no fit named '", name, "'; the fits are ", known);
}

Fit fit(const ImageView& image, const FitOptions& options) {
    const PixelMask mask{image, options.alpha};
    std::uint8_t highest = 0;
    for (std::size_t i = 3; i < image.rgba.size() && highest < options.alpha; i += 4)
        highest = std::max(highest, image.rgba[i]);
    return fitMask(mask, options,
                   "no pixel is solid: the highest alpha is " + std::to_string(highest) + ", and the threshold is " +
                       std::to_string(options.alpha));
}

Fit fit(const PixelMask& mask, const FitOptions& options) {
    return fitMask(mask, options, "no pixel is solid");
}

Fit fit(const Hitbox& hitbox, const FitOptions& options) {
    if (options.sheet)
        refuse("a sheet layout applies to an image, not to a hitbox");
    Sources sources;
    for (std::size_t frame = 0; frame < hitbox.frameCount(); ++frame) {
        Shapes shapes;
        for (const Piece& piece : hitbox.pieces(frame))
            shapes.push_back(piece.shape);
        sources.push_back(fitting::sourceOf(std::move(shapes)));
    }
    const auto* const animation = std::get_if<Animation>(&hitbox.node().content);
    return fitAll(sources, options, animation != nullptr ? std::optional{*animation} : std::nullopt,
                  "the hitbox has no shape");
}

} // namespace carom
