#include "canvas.hpp"
#include "command.hpp"
#include "images.hpp"
#include "source.hpp"

#include <carom/collision/debug_lines.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <thread>

namespace carom::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
    Source source;
    fs::path output;
    fs::path image;
    std::optional<PixelSize> frame;
    int side = 1200;
    bool watch = false;
    bool hasDrawn = false; ///< The output is then no sprite, whatever its name.

    [[nodiscard]] LoadOptions options() const { return source.loadOptions(output); }
};

/// Pictures, and pieces over them.
struct Drawing {
    struct Sprite : TiledSprite {
        Rgba tint{};
    };

    std::vector<Bitmap> images;
    std::vector<Sprite> sprites;
    std::vector<Piece> pieces;
    World world; ///< Its joints, fields and belts are marked on top.

    [[nodiscard]] Rect area() const {
        std::optional<Rect> all;
        const auto include = [&all](const Rect& rect) {
            const auto [min, max] = all.value_or(rect);
            all = {{std::min(min.x, rect.min.x), std::min(min.y, rect.min.y)},
                   {std::max(max.x, rect.max.x), std::max(max.y, rect.max.y)}};
        };
        for (const Sprite& sprite : sprites)
            include(sprite.transform.apply(Rect{{}, sprite.source.size()}));
        for (const Piece& piece : pieces)
            include(bounds(piece.shape));
        for (const JointId joint : world.joints())
            for (const Vec2 anchor : {world.jointState(joint).anchorA, world.jointState(joint).anchorB})
                include({anchor, anchor});
        return all.value_or(Rect{{}, {16, 16}});
    }

    [[nodiscard]] Bitmap render(int side) const {
        constexpr float dimming = 0.7F; // Keeps the outlines visible on bright art.
        const Rect inner = area();
        const float margin = std::ceil(std::max({inner.size().x, inner.size().y, 1.0F}) / 50);
        const Rect whole{inner.min - Vec2{margin, margin}, inner.max + Vec2{margin, margin}};
        const float zoom = Canvas::zoomToFit(whole, side);
        Canvas canvas(whole, zoom);
        for (const Sprite& sprite : sprites)
            canvas.draw(images[sprite.image], sprite.source, sprite.transform, sprite.opacity * dimming, sprite.tint);
        for (const Piece& piece : pieces)
            canvas.draw(piece);
        std::vector<DebugLine> lines;
        debugLines(world, lines, {whole, 1 / zoom}, {.parts = false, .gates = false, .contacts = false});
        for (const auto& [from, to, kind, color] : lines)
            canvas.stroke(Segment{from, to}, {color.r, color.g, color.b, color.a}, 1.5F);
        return canvas.bitmap();
    }
};

Vec2 toVec2(int x, int y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

/// An image that a file names may be missing; it then has no pixels.
template <typename Load>
Bitmap loadIfThere(const fs::path& image, const fs::path& output, const Load& load) {
    refuseToOverwrite(image, output);
    try {
        return load();
    } catch (const Error& error) {
        warn(error.what());
        return {};
    }
}

/// The one given or, if it exists, the PNG file beside the source with this name.
std::optional<Bitmap> spriteFor(const Arguments& arguments, const fs::path& name) {
    const fs::path beside = arguments.source.file.parent_path() / name += ".png";
    std::error_code ignored;
    if (arguments.image.empty() && (!fs::is_regular_file(beside, ignored) ||
                                    (arguments.hasDrawn && fs::equivalent(beside, arguments.output, ignored))))
        return std::nullopt;
    const fs::path& image = arguments.image.empty() ? beside : arguments.image;
    return arguments.options().loadImage(image);
}

bool hasMarks(const Piece& piece) {
    return piece.field || piece.material.surfaceSpeed;
}

/// Lays the frames out in rows. `frames` has a picture for each, or for only the first few.
Drawing drawFrames(const Hitbox& hitbox, Bitmap image, const std::vector<AsepriteFrame>& frames) {
    const auto layOut = [&](Vec2 pitch) {
        const auto columns = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(hitbox.frameCount()))));
        Drawing drawing;
        for (std::size_t frame = 0; frame < hitbox.frameCount(); ++frame) {
            const Vec2 place = toVec2(static_cast<int>(frame) % columns, static_cast<int>(frame) / columns);
            const Vec2 corner{place.x * pitch.x, place.y * pitch.y};
            if (frame < frames.size())
                drawing.sprites.push_back({{0, frames[frame].source, {.translation = corner + frames[frame].offset}}});
            std::vector<Piece> pieces = hitbox.pieces(frame, {.translation = corner});
            if (std::ranges::any_of(pieces, hasMarks))
                drawing.world.create({.type = BodyType::Static, .hitbox = hitbox, .position = corner, .frame = frame});
            std::ranges::move(pieces, std::back_inserter(drawing.pieces));
        }
        return drawing;
    };
    const Vec2 size = layOut({}).area().size();
    Drawing drawing = layOut({std::ceil(size.x * 1.1F), std::ceil(size.y * 1.1F)});
    drawing.images.push_back(std::move(image));
    return drawing;
}

Drawing drawHitbox(const Hitbox& hitbox, std::optional<Bitmap> image, std::optional<PixelSize> frameSize) {
    if (image && hitbox.frameCount() > 1 && !frameSize)
        warn("the sprite is left out; give --frame WxH to cut it into the hitbox's frames");
    if (!image || (hitbox.frameCount() > 1 && !frameSize))
        return drawFrames(hitbox, {}, {});
    const auto [width, height] = frameSize.value_or(PixelSize{image->width, image->height});
    std::vector<AsepriteFrame> frames;
    for (int y = 0; y <= image->height - height && frames.size() < hitbox.frameCount(); y += height)
        for (int x = 0; x <= image->width - width; x += width)
            frames.push_back({{toVec2(x, y), toVec2(x + width, y + height)}});
    return drawFrames(hitbox, std::move(*image), frames);
}

Drawing drawHitboxFile(const Arguments& arguments) {
    const fs::path& file = arguments.source.file;
    const fs::path name = file.stem().extension() == ".hitbox" ? file.stem().stem() : file.stem();
    return drawHitbox(loadHitbox(file, arguments.options()), spriteFor(arguments, name), arguments.frame);
}

Drawing drawSheet(const Arguments& arguments, FileFormat format) {
    const Source& source = arguments.source;
    AsepriteSheet sheet = format == FileFormat::Atlas ? loadAtlasSprite(source.file, source.body, arguments.options())
                                                      : loadAseprite(source.file, arguments.options());
    const fs::path& image = arguments.image.empty() ? sheet.image : arguments.image;
    if (!sheet.image.empty())
        sheet.pixels = loadIfThere(image, arguments.output, [&] { return arguments.options().loadImage(image); });
    return drawFrames(sheet.hitbox, std::move(sheet.pixels), sheet.frames);
}

Drawing drawPhysicsEditor(const Arguments& arguments) {
    PhysicsEditorChoice choice = arguments.source.choice();
    const std::vector<std::string> bodies = physicsEditorBodies(arguments.source.file, arguments.options());
    std::optional<Bitmap> image = spriteFor(arguments, bodies.size() == 1 ? bodies.front() : choice.body);
    if (image && !choice.imageSize)
        choice.imageSize = toVec2(image->width, image->height);
    return drawHitbox(loadPhysicsEditor(arguments.source.file, choice, arguments.options()), std::move(image), {});
}

Drawing drawScene(const SceneDef& scene) {
    Drawing drawing{.world = World(scene)};
    const World& world = drawing.world;
    for (const BodyId body : world.bodies())
        for (const BodyPiece& piece : world.pieces(body))
            drawing.pieces.push_back({.shape = piece.shape, .role = piece.role, .oneWay = piece.oneWay});
    if (scene.walls) {
        const auto [min, max] = scene.walls->inside;
        for (const Vec2 corner : {Vec2{min.x, max.y}, Vec2{max.x, min.y}})
            drawing.pieces.insert(drawing.pieces.end(), {{Segment{min, corner}}, {Segment{corner, max}}});
    }
    return drawing;
}

Drawing drawMap(const TiledMap& map, const Arguments& arguments) {
    Drawing drawing = drawScene(map.scene);
    for (std::size_t i = 0; i < map.images.size(); ++i)
        drawing.images.push_back(
            loadIfThere(map.images[i], arguments.output, [&] { return loadMapImage(map, i, arguments.options()); }));
    for (const TiledLayer& layer : map.layers) {
        for (TiledSprite sprite : layer.sprites) {
            sprite.opacity *= layer.opacity;
            if (layer.visible && drawing.images[sprite.image].width > 0)
                drawing.sprites.push_back({sprite, layer.tint});
        }
    }
    return drawing;
}

Drawing draw(const Arguments& arguments) {
    switch (const FileFormat format = arguments.source.format()) {
    case FileFormat::Aseprite:
    case FileFormat::AsepriteFile:
    case FileFormat::Atlas:
        return drawSheet(arguments, format);
    case FileFormat::PhysicsEditor:
        return drawPhysicsEditor(arguments);
    case FileFormat::Tiled:
        return drawMap(loadTiled(arguments.source.file, arguments.options()), arguments);
    case FileFormat::Ldtk:
        return drawMap(loadLdtk(arguments.source.file, arguments.source.ldtkChoice(), arguments.options()), arguments);
    case FileFormat::Scene:
        return drawScene(loadScene(arguments.source.file, arguments.options()));
    default:
        return drawHitboxFile(arguments);
    }
}

/// Draws again whenever a file that went into the picture is saved, until the command is stopped.
[[noreturn]] void watch(Arguments arguments) {
    FileWatch files;
    files.add(arguments.source.file);
    arguments.source.filesRead = &files;
    while (true) {
        try {
            savePng(arguments.output, draw(arguments).render(arguments.side));
            arguments.hasDrawn = true;
            std::cout << toUtf8(arguments.output) << '\n' << std::flush;
        } catch (const Error& error) {
            warn(error.what());
        }
        while (!files.poll())
            std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
}

ExitStatus view(const Arguments& arguments) {
    refuseToOverwrite(arguments.source.file, arguments.output);
    if (arguments.watch)
        watch(arguments);
    savePng(arguments.output, draw(arguments).render(arguments.side));
    return ExitStatus::Success;
}

} // namespace

Command viewCommand() {
    const auto given = std::make_shared<Arguments>();
    std::vector<Option> options = given->source.options();
    options.insert(
        options.end(),
        {{"-o,--output", "The PNG file to write", &given->output, true},
         {"--image", "The sprite to draw under a hitbox; by default NAME.png beside the file", &given->image},
         {"--frame", "The size of one frame of that image, for an animated hitbox file", &given->frame},
         {"--side", "The most pixels along the picture's longer side", &given->side, false, Range{16, 8000}},
         {"--watch", "Keep running, and draw again whenever the file or its images are saved", &given->watch}});
    return {"view", "Draw a hitbox, scene, map or export over its images",
            "Solid parts are green, one-way parts violet, sensors yellow, hit parts red and hurt parts blue.\n"
            "Joints are pink, and fields and belts cyan. The frames of an animation are laid out in rows.\n\n"
            "Example: carom view level.tmx -o level.png",
            options, [given] { return view(*given); }};
}

} // namespace carom::cli
