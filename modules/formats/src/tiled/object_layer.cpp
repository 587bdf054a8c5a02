#include "drawn.hpp"
#include "tiled/layers.hpp"
#include "tiled/mover_traits.hpp"
#include "tiled/object.hpp"

#include <algorithm>
#include <utility>

namespace carom::formats::tiled {
namespace {

class ObjectReader {
public:
    ObjectReader(const Object& object, const LayerStyle& style, MapDraft& draft)
        : m_object(object), m_style(style), m_draft(draft), m_annotation(m_object.annotation()) {
        m_result.id = object.source().orElse(0, [&] { return object.source()["id"].count(0); });
        m_result.name = m_object["name"].raw();
        m_result.layer = draft.map.layers.size() - 1;
        m_result.pose = m_object.pose(draft.layout.projection());
        m_result.pose.position += style.offset;
        m_result.bounds = {m_result.pose.position, m_result.pose.position};
        m_toMap = Transform::from(m_result.pose);
    }

    /// Its sprite, if it has one, goes to the end of the layer's.
    TiledObject read() && {
        const Gid gid = readGid(m_object["gid"]);
        const Value owner = m_object.templateOfTile();
        if (const auto tile = m_draft.tilesets.find(gid, owner ? owner : m_draft.root, m_object.source())) {
            m_result.tile = gid;
            readTile(*tile, gid);
        } else {
            m_annotation = m_annotation.over(annotationOfClass(m_annotation.type, m_draft.root.loader()));
            if (gid == 0)
                readShape();
        }
        if (m_result.body && m_annotation.settings.contains(ignoredBodiesKey))
            m_draft.links.push_back({m_draft.map.objects.size(), m_object.source(), m_annotation.settings});
        m_result.type = std::move(m_annotation.type);
        m_result.properties = std::move(m_annotation.properties);
        return std::move(m_result);
    }

private:
    [[nodiscard]] Traits traits() const { return m_annotation.traits.over(m_style.traits); }

    void readShape() {
        const Transform projected{m_draft.layout.projection().xAxis, m_draft.layout.projection().yAxis};
        m_result.bounds = (m_toMap * projected).apply(Rect{{}, m_object.size()});
        for (const Vec2 corner : m_object.points()) {
            const Vec2 point = m_toMap.apply(projected.apply(corner));
            m_result.bounds = m_result.points.empty() ? Rect{point, point} : united(m_result.bounds, {point, point});
            m_result.points.push_back(point);
        }
        if (const std::optional<JointType> type = jointTypeOf(m_annotation.settings, m_object.isPointOrLine()))
            return m_draft.links.push_back(
                {m_draft.map.objects.size(), m_object.source(), m_annotation.settings, type});
        if (traits().isSwitchedOff())
            return;
        if (std::optional<HitboxNode> node = m_object.shape(projected))
            addBody(std::move(*node), traits(), {});
    }

    void readTile(TileRef tile, Gid gid) {
        Tileset& tileset = *tile.tileset;
        const bool isSwitchedOff = traits().isSwitchedOff();
        m_annotation = m_annotation.over(tileset.annotation(tile.id, m_annotation.type));
        const bool collides = !isSwitchedOff && (tileset.hasShapes(tile.id) || traits().asksToCollide());
        const std::optional<Picture> picture =
            m_draft.pictures == Pictures::List ? tileset.picture(tile.id) : std::nullopt;
        if ((!collides && !picture) || !tileset.hasSize(tile.id))
            return;

        const Vec2 stated = m_object.size();
        const Vec2 own = tileset.size(tile.id);
        const Vec2 size{stated.x != 0 ? stated.x : own.x, stated.y != 0 ? stated.y : own.y};
        const Vec2 anchor = tileset.anchor(m_draft.layout.orientation() == Orientation::Isometric);
        const Transform placement = Transform{.translation = {-anchor.x * size.x, (1 - anchor.y) * size.y}} *
                                    tileset.placement(tile.id, gid, size, m_draft.layout.orientation());
        m_result.bounds = (m_toMap * placement).apply(Rect{{}, own});
        if (collides)
            addTileBody(tile, placement);
        if (picture && m_object.source().orElse(true, [&] { return m_object["visible"].boolean(true); }))
            addSprite(tileset.sprite(tile.id, *picture, m_draft), placement);
    }

    void addTileBody(TileRef tile, const Transform& placement) {
        Traits inherited = traits();
        TileShapes shapes = tile.tileset->shapes(tile.id, placement, inherited);
        inherited.body = m_annotation.traits.body.over(shapes.body).over(inherited.body);
        if (!shapes.parts.empty())
            addBody(joined(std::move(shapes.parts)), inherited, placement);
        else if (!shapes.areDrawn && inherited.asksToCollide())
            if (std::optional<HitboxNode> whole = rectangle(tile.tileset->size(tile.id), placement, m_object.source()))
                addBody(std::move(*whole), inherited, placement);
    }

    void addBody(HitboxNode node, const Traits& traits, const Transform& placement) {
        const Hitbox hitbox = makePart(traits.appliedTo(std::move(node), {}, placement), {}, m_object.source());
        std::string name = m_result.name.empty() ? m_annotation.type : m_result.name;
        if (name.empty())
            name = "object " + std::to_string(m_result.id);
        BodyDef body = traits.body.toBody(std::move(name), hitbox, m_result.pose);
        body.mover = readMover(m_annotation.settings);
        m_result.body = m_draft.addBody(std::move(body), m_object.source());
    }

    void addSprite(TiledSprite sprite, const Transform& placement) {
        std::vector<TiledSprite>& sprites = m_draft.map.layers.back().sprites;
        m_draft.claimSprite(m_object.source());
        m_result.sprite = sprites.size();
        sprites.push_back(std::move(sprite));
        sprites.back().transform = m_toMap * placement;
    }

    const Object& m_object;
    const LayerStyle& m_style;
    MapDraft& m_draft;
    Annotation m_annotation;
    TiledObject m_result;
    Transform m_toMap;
};

/// Puts the sprites of objects that lie further down in front.
void sortTopDown(std::span<TiledObject> objects, std::vector<TiledSprite>& sprites) {
    std::vector<std::pair<float, std::size_t*>> order;
    for (TiledObject& object : objects)
        if (object.sprite)
            order.emplace_back(object.pose.position.y, &*object.sprite);
    std::ranges::stable_sort(order, {}, &std::pair<float, std::size_t*>::first);
    std::vector<TiledSprite> sorted;
    sorted.reserve(order.size());
    for (const auto& [y, index] : order)
        sorted.push_back(sprites[std::exchange(*index, sorted.size())]);
    sprites = std::move(sorted);
}

} // namespace

void readObjectLayer(const Value& layer, const LayerStyle& style, MapDraft& draft) {
    std::vector<TiledObject>& objects = draft.map.objects;
    const std::size_t first = objects.size();
    for (const Value& source : childrenOf(layer, "object", "objects"))
        if (const Object object(source); object.isUsable())
            objects.push_back(ObjectReader(object, style, draft).read());
    if (layer["draworder"].raw() != "index")
        sortTopDown(std::span(objects).subspan(first), draft.map.layers.back().sprites);
}

} // namespace carom::formats::tiled
