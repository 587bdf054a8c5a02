#include "drawn.hpp"
#include "ldtk/project.hpp"
#include "tiled/object.hpp"

#include <algorithm>

namespace carom::formats::ldtk {
namespace {

/// The centres of the cells that an entity's Point fields name.
std::vector<Vec2> pointsOf(const Value& entity, const LayerGrid& grid) {
    std::vector<Vec2> points;
    for (const Value& field : given(entity["fieldInstances"]).items()) {
        const Value value = field["__value"];
        for (const Value& point : value.is(Kind::List) ? value.items() : std::vector{value})
            if (point["cx"] && point["cy"])
                points.push_back(grid.corner + (point.vector("cx", "cy") + Vec2{0.5F, 0.5F}) * grid.cell);
    }
    return points;
}

/// Its fields win over its name, and its name over its tags.
tiled::Annotation annotationOf(const Value& entity, const Value& definition, const Draft& draft) {
    tiled::Annotation annotation = tiled::annotate({}, readFields(entity));
    annotation.type = entity.at("__identifier").text();
    annotation.traits = annotation.traits.over(draft.traitsOf(annotation.type));
    for (const Value& tag : (entity["__tags"] ? entity["__tags"] : definition["tags"]).members())
        annotation.traits = annotation.traits.over(draft.traitsOf(tag.raw()));
    if (entity["iid"])
        annotation.properties.emplace("iid", entity["iid"].raw());
    return annotation;
}

void addEntitySprite(const Value& tile, const Value& definition, Vec2 pivot, TiledObject& object, Draft& draft) {
    const Vec2 own = tile.vector("w", "h");
    if (own.x <= 0 || own.y <= 0)
        return;
    const Value tileset = draft.definition("tilesets", tile["tilesetUid"]);
    std::optional<TiledSprite> sprite = draft.spriteFrom(tileset["relPath"], {tile.vector(), tile.vector() + own});
    if (!sprite)
        return;
    const std::string_view mode = definition["tileRenderMode"].raw();
    Vec2 scale{object.bounds.size().x / own.x, object.bounds.size().y / own.y};
    if (mode == "FitInside")
        scale.x = scale.y = std::min(scale.x, scale.y);
    else if (mode.starts_with("FullSize"))
        scale = {1, 1};
    sprite->transform = Transform::from(object.pose, scale, {pivot.x * own.x, pivot.y * own.y});
    sprite->opacity = std::clamp(given(definition["tileOpacity"]).number(1), 0.0F, 1.0F);
    draft.claimSprite(tile);
    std::vector<TiledSprite>& sprites = draft.map.layers.back().sprites;
    object.sprite = sprites.size();
    sprites.push_back(*sprite);
}

TiledObject readEntity(const Value& entity, const LayerGrid& grid, Draft& draft) {
    const Value definition = draft.definition("entities", entity["defUid"]);
    tiled::Annotation annotation = annotationOf(entity, definition, draft);
    const Vec2 size = (entity["width"] ? entity : definition).vector("width", "height");
    const Vec2 pivot = entity["__pivot"].pair(definition.vector("pivotX", "pivotY"));
    const Vec2 corner{-pivot.x * size.x, -pivot.y * size.y};
    TiledObject object;
    object.name = object.type = annotation.type;
    object.properties = std::move(annotation.properties);
    object.layer = draft.map.layers.size() - 1;
    object.pose.position = grid.corner + entity.at("px").pair();
    object.bounds = {object.pose.position + corner, object.pose.position + corner + size};
    object.points = pointsOf(entity, grid);
    addEntitySprite(given(entity["__tile"]), definition, pivot, object, draft);

    const tiled::Traits& traits = annotation.traits;
    if (!traits.asksToCollide())
        return object;
    const auto outline = definition["renderMode"].raw() == "Ellipse" ? tiled::ellipse : tiled::rectangle;
    if (std::optional<HitboxNode> node = outline(size, {.translation = corner}, entity)) {
        const Hitbox hitbox = makePart(traits.appliedTo(std::move(*node)), {}, entity);
        object.body = draft.addBody(traits.body.toBody(object.name, hitbox, object.pose), entity);
    }
    return object;
}

} // namespace

void readEntities(const Value& layer, const LayerGrid& grid, Draft& draft) {
    for (const Value& entity : given(layer["entityInstances"]).items())
        draft.map.objects.push_back(readEntity(entity, grid, draft));
}

} // namespace carom::formats::ldtk
