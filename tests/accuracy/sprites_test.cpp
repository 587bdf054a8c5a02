// Every kind of fit on real sprites: the game's, and those in the folder that CAROM_TEST_DATA names.
#include "fitting/masks.hpp"
#include "support/catch.hpp"

#include <carom/fitting/accuracy.hpp>
#include <carom/fitting/fit.hpp>

#include <SFML/Graphics/Image.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>

using namespace carom;
using namespace carom::test;
namespace fs = std::filesystem;

namespace {

/// By name. Images with no solid pixel are left out.
std::map<std::string, PixelMask> masksIn(const fs::path& folder) {
    std::map<std::string, PixelMask> masks;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder}) {
        const fs::path& file = entry.path();
        if (file.extension() != ".png")
            continue;
        sf::Image image;
        REQUIRE(image.loadFromFile(file.string()));
        const auto [width, height] = image.getSize();
        const PixelMask mask{{static_cast<int>(width),
                              static_cast<int>(height),
                              {image.getPixelsPtr(), std::size_t{4} * width * height}}};
        if (mask.solidCount() > 0)
            masks.emplace(file.filename().string(), mask);
    }
    return masks;
}

void checkFit(const PixelMask& mask, const FitOptions& options) {
    CAPTURE(nameOf(options.shape), options.tolerance.value_or(-1));
    const Fit fitted = fit(mask, options);
    const AreaAccuracy area = measureArea(mask, fitted.hitbox);
    const QueryAccuracy queries = measureQueries(mask, fitted.hitbox, {.poses = 100});
    CHECK(area.coverage == 1);
    CHECK(queries.missedHits == 0);
    if (fitted.tolerance)
        CHECK(area.largestGap <= *fitted.tolerance + 1e-9);
    if (fitted.tolerance == 0.0F) {
        CHECK(area.iou == 1);
        CHECK(queries.falseHits == 0);
    }
}

void checkEveryFit(const std::map<std::string, PixelMask>& masks) {
    for (const auto& sprite : masks) {
        CAPTURE(sprite.first);
        for (const FitShape shape : allFitShapes)
            checkFit(sprite.second, {.shape = shape});
        checkFit(sprite.second, {.tolerance = 0.0F});
    }
}

} // namespace

TEST_CASE("Every fit of the game's sprites keeps its promises") {
    const auto masks = masksIn(CAROM_ASSETS);
    REQUIRE(masks.size() > 20);
    checkEveryFit(masks);
}

TEST_CASE("Fits of the reference sprites keep their promises with few, tight pieces") {
    const char* const data = std::getenv("CAROM_TEST_DATA");
    if (data == nullptr || *data == '\0') {
        WARN("CAROM_TEST_DATA is not set, so the reference sprites are not tested");
        return;
    }
    const fs::path root = data;
    auto masks = masksIn((fs::is_directory(root / "data") ? root / "data" : root) / "sprites");
    std::erase_if(masks, [](const auto& sprite) { return sprite.first.starts_with("sheet_"); });
    REQUIRE(masks.size() >= 10);
    checkEveryFit(masks);

    std::vector<std::size_t> pieces;
    std::vector<double> ious;
    for (const auto& sprite : masks) {
        CAPTURE(sprite.first);
        const Fit fitted = fit(sprite.second);
        const Region solid = regionOf(sprite.second);
        const Region hitbox = regionOf(fitted.hitbox);
        CHECK((solid - hitbox).area() < 1e-6);
        pieces.push_back(fitted.pieces);
        ious.push_back(solid.area() / hitbox.area());
    }
    std::ranges::sort(pieces);
    std::ranges::sort(ious);
    CHECK(pieces[pieces.size() / 2] <= 5);
    CHECK(pieces[pieces.size() * 9 / 10] <= 20);
    CHECK(ious[(ious.size() - 1) / 2] >= 0.96);
}
