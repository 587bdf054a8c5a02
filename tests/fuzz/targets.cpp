#include "fuzz/targets.hpp"

#include "formats/memory_files.hpp"
#include "fuzz/saved_world.hpp"

#include <carom/fitting/fit.hpp>
#include <carom/formats/atlas.hpp>
#include <carom/formats/files.hpp>
#include <carom/formats/ldtk.hpp>
#include <carom/formats/physics_editor.hpp>
#include <carom/formats/tiled.hpp>

#include <algorithm>
#include <cmath>

namespace carom::fuzz {
namespace {

using test::MemoryFiles;

void require(bool isKept, const char* promise) {
    if (!isKept)
        throw std::logic_error(promise);
}

template <typename Call>
std::optional<std::invoke_result_t<Call>> unlessRefused(const Call& call) {
    try {
        return call();
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// The input is the file "a"; each line of three dashes starts another, "b", "c" and so on.
MemoryFiles unpack(std::string_view input) {
    constexpr std::string_view divider = "\n---\n";
    constexpr int side = 16;
    MemoryFiles memory{.image = {side, side}};
    for (char name = 'a'; name <= 'e'; ++name) {
        const std::string_view file = input.substr(0, input.find(divider));
        memory.files[std::string{name}] = file;
        input.remove_prefix(std::min(input.size(), file.size() + divider.size()));
    }
    for (int byte = 0; byte < 4 * side * side; ++byte)
        memory.image.rgba.push_back(byte / 4 % 23 < 9 ? 0 : 255);
    return memory;
}

template <typename T>
void requireRoundTrip(const std::optional<T>& value, T (*load)(const std::filesystem::path&, const LoadOptions&)) {
    const std::optional<std::string> text = value ? unlessRefused([&] { return toJson(*value); }) : std::nullopt;
    if (!text)
        return;
    MemoryFiles saved{{{"saved", *text}}};
    require(load("saved", saved.options()) == *value, "saving and loading loses nothing");
    require(saved.warnings.empty(), "a saved file gives no warning");
}

void hitboxFile(std::string_view input) {
    requireRoundTrip(unlessRefused([&] { return loadHitbox("a", unpack(input).options()); }), loadHitbox);
}

void sceneFile(std::string_view input) {
    requireRoundTrip(unlessRefused([&] { return loadScene("a", unpack(input).options()); }), loadScene);
}

void checkSheet(const std::optional<AsepriteSheet>& sheet) {
    if (!sheet)
        return;
    require(sheet->frames.size() == sheet->hitbox.frameCount(), "each picture has a hitbox");
    const Rect whole{{}, {static_cast<float>(sheet->pixels.width), static_cast<float>(sheet->pixels.height)}};
    for (const AsepriteFrame& frame : sheet->frames)
        require(!sheet->image.empty() || whole.contains(frame.source.max), "each frame is on the sheet");
    requireRoundTrip(std::optional(sheet->hitbox), loadHitbox);
}

void aseprite(std::string_view input) {
    checkSheet(unlessRefused([&] { return loadAseprite("a", unpack(input).options()); }));
}

/// The input is one file, with its magic number put right.
void asepriteFile(std::string_view input) {
    std::string bytes(input);
    if (bytes.size() >= 6)
        bytes.replace(4, 2, "\xE0\xA5");
    checkSheet(unlessRefused([&] { return loadAseprite("a", MemoryFiles{{{"a", bytes}}}.options()); }));
}

void atlas(std::string_view input) {
    MemoryFiles memory = unpack(input);
    const auto sprites = unlessRefused([&] { return atlasSprites("a", memory.options()); });
    if (!sprites || sprites->empty())
        return;
    for (const std::string& name : {std::string{}, sprites->back().name})
        checkSheet(unlessRefused([&] { return loadAtlasSprite("a", name, memory.options()); }));
}

void checkMap(const std::optional<TiledMap>& map) {
    if (!map)
        return;
    for (const TiledObject& object : map->objects) {
        require(!object.body || *object.body < map->scene.bodies.size(), "an object's body exists");
        require(!object.sprite || *object.sprite < map->layers.at(object.layer).sprites.size(), "its sprite exists");
    }
    requireRoundTrip(std::optional(map->scene), loadScene);
}

void tiled(std::string_view input) {
    checkMap(unlessRefused([&] { return loadTiled("a", unpack(input).options()); }));
}

void ldtk(std::string_view input) {
    MemoryFiles memory = unpack(input);
    const auto levels = unlessRefused([&] { return ldtkLevels("a", memory.options()); });
    if (!levels || levels->empty())
        return;
    const LdtkChoice choice{levels->back().name, {{"dirt", Role::Sensor}}, true};
    checkMap(unlessRefused([&] { return loadLdtk("a", choice, memory.options()); }));
}

void physicsEditor(std::string_view input) {
    MemoryFiles memory = unpack(input);
    const auto names = unlessRefused([&] { return physicsEditorBodies("a", memory.options()); });
    if (!names || names->empty())
        return;
    const PhysicsEditorChoice choice{names->back(), Vec2{64, 32}};
    requireRoundTrip(unlessRefused([&] { return loadPhysicsEditor("a", choice, memory.options()); }), loadHitbox);
}

double areaOf(std::span<const Vec2> points) {
    double twice = 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec2 a = points[i] - points[0];
        const Vec2 b = points[i + 1] - points[0];
        twice += static_cast<double>(a.x) * b.y - static_cast<double>(a.y) * b.x;
    }
    return std::abs(twice) / 2;
}

/// The first byte picks a grid, coarse enough that points often meet and line up. Each pair after it is a point.
void outline(std::string_view input) {
    if (input.empty())
        return;
    const auto style = static_cast<unsigned char>(input[0]);
    const unsigned steps = 2U << (style % 8U);
    const float spacing = std::array{1.0F, 0.1F, 37.3F, 1000.0F}[style / 8U % 4U];
    const auto coordinate = [&](char byte) {
        return static_cast<float>(static_cast<unsigned char>(byte) % steps) * spacing;
    };
    std::vector<Vec2> points;
    for (std::size_t i = 1; i + 1 < input.size(); i += 2)
        points.emplace_back(coordinate(input[i]), coordinate(input[i + 1]));
    const auto pieces = unlessRefused([&] { return splitOutline(points); });
    if (!pieces)
        return;
    double area = 0;
    for (const Polygon& piece : *pieces)
        area += areaOf(piece.points());
    const double extent = static_cast<double>(steps) * spacing;
    require(std::abs(area - areaOf(points)) <= 1e-4 * extent * extent, "the pieces have the outline's area");
}

/// Three bytes pick the options and the width. Each bit after them is a pixel.
void fitMask(std::string_view input) {
    if (input.size() < 4)
        return;
    const auto byte = [&](int index) -> int {
        return static_cast<unsigned char>(input[static_cast<std::size_t>(index)]);
    };
    const int width = 1 + byte(0) % 32;
    PixelMask mask(width, std::min(8 * static_cast<int>(input.size() - 3) / width, 32));
    std::vector<Vec2> centers;
    for (int pixel = 0; pixel < width * mask.height(); ++pixel) {
        const auto [y, x] = std::div(pixel, width);
        mask.setSolid(x, y, (byte(3 + pixel / 8) >> pixel % 8 & 1) != 0);
        if (mask.isSolid(x, y))
            centers.emplace_back(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
    }
    if (centers.empty())
        return;
    FitOptions options{allFitShapes[static_cast<std::size_t>(byte(1) % 8) % allFitShapes.size()]};
    if (options.shape == FitShape::Pieces) {
        options.tolerance = static_cast<float>(byte(2) % 16) / 4;
        if (byte(1) >= 128)
            options.maxPieces = 1 + byte(2) / 16;
    }
    const std::vector<Piece> pieces = fit(mask, options).hitbox.pieces();
    require(pieces.size() <= options.maxPieces.value_or(pieces.size()), "a fit keeps to its number of pieces");
    for (const Vec2 center : centers) {
        const auto covers = [&](const Piece& piece) { return overlaps(piece.shape, {}, Circle{center, 0.01F}, {}); };
        require(std::ranges::any_of(pieces, covers), "a fit covers every solid pixel");
    }
}

} // namespace

std::span<const Target> targets() {
    static constexpr std::array<Target, 11> all{{{"hitbox", hitboxFile},
                                                 {"scene", sceneFile},
                                                 {"aseprite", aseprite},
                                                 {"aseprite_file", asepriteFile},
                                                 {"atlas", atlas},
                                                 {"tiled", tiled},
                                                 {"ldtk", ldtk},
                                                 {"physics_editor", physicsEditor},
                                                 {"outline", outline},
                                                 {"fit", fitMask},
                                                 {"saved_world", savedWorld}}};
    return all;
}

} // namespace carom::fuzz
