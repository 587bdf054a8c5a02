#include "layer_picture.hpp"

#include <algorithm>
#include <cmath>

namespace carom::priv {
namespace {

constexpr std::size_t longestRun = 64;
/// Along each axis of a repeated image. It bounds the cost of a tiny one in a wide view.
constexpr float mostRepeats = 1024;

Rect around(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

/// In a cell, a frame of another size than its tile stands on the tile's bottom left corner.
Vec2 offsetInCell(const TiledSprite& sprite, const TiledFrame& frame) {
    return {0, sprite.source.size().y - frame.source.size().y};
}

Rect boundsOf(const TiledSprite& sprite) {
    Rect own{{}, sprite.source.size()};
    if (sprite.frames) {
        for (const TiledFrame& frame : *sprite.frames)
            own = around(own, {offsetInCell(sprite, frame), offsetInCell(sprite, frame) + frame.source.size()});
    }
    return sprite.transform.apply(own);
}

const TiledFrame& frameAt(const std::vector<TiledFrame>& frames, double seconds) {
    double loop = 0;
    for (const TiledFrame& frame : frames)
        loop += frame.seconds;
    double left = std::fmod(seconds, loop);
    for (const TiledFrame& frame : frames) {
        if (left -= frame.seconds; left < 0)
            return frame;
    }
    return frames.back();
}

/// The first copy of an image that reaches into a stretch of one axis, and how many copies cover that stretch.
std::pair<float, int> copiesIn(float least, float greatest, float start, float size, bool repeats) {
    if (!repeats || size <= 0)
        return {0, 1};
    const float first = std::floor((least - start) / size);
    return {first, static_cast<int>(std::min(std::floor((greatest - start) / size) - first + 1, mostRepeats))};
}

Cell clampedCell(Vec2 place, const TiledGrid& grid) {
    const auto within = [](float value, int count) {
        return static_cast<int>(std::clamp<double>(std::floor(value), 0, count));
    };
    return {within(place.x, grid.columns), within(place.y, grid.rows)};
}

} // namespace

void LayerPicture::load(std::shared_ptr<LoadedMap> map, std::size_t index, const std::vector<Object>& objects) {
    const TiledLayer& shown = map->map.layers[index];
    std::map<std::size_t, std::size_t> objectOfSprite;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (const TiledObject& source = map->map.objects[i]; source.layer == index && source.sprite)
            objectOfSprite[*source.sprite] = i;
    }
    std::vector<Run> runs;
    for (std::size_t i = 0; i < shown.sprites.size() && (!shown.grid || shown.grid->isAutomatic); ++i) {
        const Rect bounds = boundsOf(shown.sprites[i]);
        if (const auto found = objectOfSprite.find(i); found != objectOfSprite.end())
            runs.push_back({i, 0, bounds, &map->map.objects[found->second], objects[found->second]});
        else if (runs.empty() || runs.back().source != nullptr || runs.back().count == longestRun)
            runs.push_back({i, 0, bounds});
        runs.back().bounds = around(runs.back().bounds, bounds);
        ++runs.back().count;
    }
    m_state.content = std::make_shared<const Content>(Content{std::move(map), index, std::move(runs)});
}

void LayerPicture::draw(Canvas& canvas) {
    const Transform still = object().transform(canvas);
    if (!std::isnormal(cross(still.xAxis, still.yAxis)))
        return;
    const Rect seen = still.inverse().apply(canvas.visible());
    const Vec2 way = seen.center() - m_state.content->loaded->map.parallaxOrigin;
    const Vec2 lag{way.x * (1 - layer().parallax.x), way.y * (1 - layer().parallax.y)};
    const Transform placed = still * Transform{.translation = lag};
    const Rect view{seen.min - lag, seen.max - lag};
    for (const Run& run : m_state.content->runs) {
        if (run.source == nullptr) {
            drawRun(canvas, run, placed, view);
        } else if (run.object.alive() && run.object.isVisible()) {
            // The picture of something that collides stays on it.
            const Transform shift{.translation = run.source->body ? Vec2{} : still.applyToVector(lag)};
            drawSprite(canvas, layer().sprites[run.first],
                       shift * run.object.transform(canvas) * Transform::from(run.source->pose).inverse(), true);
        }
    }
    if (const auto* tiles = object().find<LiveTiles>())
        drawCells(canvas, *tiles, placed, view);
}

void LayerPicture::drawRun(Canvas& canvas, const Run& run, const Transform& placed, const Rect& view) const {
    const Vec2 size = run.bounds.size();
    const auto [left, across] =
        copiesIn(view.min.x, view.max.x, run.bounds.min.x, size.x, hasAny(layer().repeats, Axes::X));
    const auto [top, down] =
        copiesIn(view.min.y, view.max.y, run.bounds.min.y, size.y, hasAny(layer().repeats, Axes::Y));
    const LiveTiles* tiles = object().find<LiveTiles>();
    const auto isReplaced = [&](const TiledSprite& sprite) {
        const auto cell = tiles != nullptr ? tiles->grid().cellAt(boundsOf(sprite).center()) : std::nullopt;
        return cell && tiles->isChanged(*cell);
    };
    for (int copy = 0; copy < across * down; ++copy) {
        const int row = copy / across;
        const Vec2 offset{(left + static_cast<float>(copy % across)) * size.x,
                          (top + static_cast<float>(row)) * size.y};
        if (!overlaps(Rect{run.bounds.min + offset, run.bounds.max + offset}, view))
            continue;
        for (const TiledSprite& sprite : std::span{layer().sprites}.subspan(run.first, run.count)) {
            if (!isReplaced(sprite))
                drawSprite(canvas, sprite, placed * Transform{.translation = offset}, false);
        }
    }
}

void LayerPicture::drawCells(Canvas& canvas, const LiveTiles& tiles, const Transform& placed, const Rect& view) {
    const TiledGrid& grid = tiles.grid();
    Rect reach;
    for (const auto& [number, tile] : grid.tiles)
        reach = tile.sprite ? around(reach, boundsOf(*tile.sprite)) : reach;
    const Rect block = grid.corners.inverse().apply(Rect{view.min - reach.max, view.max - reach.min});
    tiles.collect(clampedCell(block.min, grid), clampedCell(block.max, grid), m_cellsInView);
    std::ranges::sort(m_cellsInView, {}, [&](const TiledCell& one) { return grid.numbering.depthOf(one.cell); });
    for (const auto& [cell, number] : m_cellsInView) {
        const std::optional<TiledSprite>& sprite = grid.tiles.at(number).sprite;
        if (sprite && (!grid.isAutomatic || tiles.isChanged(cell)))
            drawSprite(canvas, *sprite, placed * Transform{.translation = grid.cornerOf(cell)}, false);
    }
}

void LayerPicture::drawSprite(Canvas& canvas, const TiledSprite& sprite, const Transform& placed, bool isObject) const {
    const TiledFrame frame =
        sprite.frames ? frameAt(*sprite.frames, m_state.seconds) : TiledFrame{sprite.image, sprite.source};
    Transform transform = placed * sprite.transform;
    const Vec2 wanted = sprite.source.size();
    if (const Vec2 own = frame.source.size(); own != wanted)
        transform = transform * (isObject ? Transform{{wanted.x / own.x, 0}, {0, wanted.y / own.y}}
                                          : Transform{.translation = offsetInCell(sprite, frame)});
    const Rgba tint = layer().tint;
    canvas.image(m_state.content->loaded->texture(object().engine().assets(), frame.image), frame.source, transform,
                 Color{tint.r, tint.g, tint.b, tint.a}.faded(layer().opacity).faded(sprite.opacity));
}

} // namespace carom::priv
