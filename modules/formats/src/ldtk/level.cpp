#include "disk.hpp"
#include "drawn.hpp"
#include "ldtk/project.hpp"
#include "readers.hpp"
#include "text.hpp"

#include <algorithm>

namespace carom {
namespace formats::ldtk {
namespace {

std::string fullNameOf(const LdtkLevel& level) {
    return level.world.empty() ? level.name : level.world + "/" + level.name;
}

LevelEntry chooseLevel(const Value& root, const std::string& name) {
    const std::vector<LevelEntry> all = levelsOf(root);
    if (all.empty())
        root.fail("the project has no levels");
    std::vector<LevelEntry> matches;
    std::ranges::copy_if(all, std::back_inserter(matches), [&](const LevelEntry& level) {
        return name.empty() || name == level.name || name == level.iid || name == fullNameOf(level);
    });
    if (matches.size() == 1)
        return matches.front();
    std::vector<std::string> names;
    std::ranges::transform(matches.empty() ? all : matches, std::back_inserter(names), fullNameOf);
    root.fail(matches.empty() ? "the project has no level " + cited(name) + "; it has " + listed(names)
                              : "the project has several levels; choose one (carom's --level) of " + listed(names));
}

/// The level with its layers, which may be in a file of its own.
Value contentOf(const Value& level) {
    const Value content = given(level["layerInstances"]) ? level : level.loader().follow(level.at("externalRelPath"));
    if (!content.at("layerInstances").is(Kind::List))
        content["layerInstances"].mustBe("a list of layers");
    return content;
}

/// Before LDtk 0.8, a layer listed only its filled cells, with values counted from 0.
std::vector<TileId> readIntGridCells(const Value& layer, std::size_t count) {
    const Value csv = layer["intGridCsv"];
    const std::vector<Value> items = (csv ? csv : layer["intGrid"]).items();
    if (csv && !items.empty() && items.size() != count)
        csv.fail("the layer has " + std::to_string(items.size()) + " cells, but its declared size is " +
                 std::to_string(count));
    std::vector<TileId> cells(items.empty() ? 0 : count);
    constexpr auto highest = static_cast<std::int64_t>(limits::gridTiles);
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (csv)
            cells[i] = static_cast<TileId>(items[i].integer(0, highest));
        else
            cells[static_cast<std::size_t>(items[i].at("coordId").integer(0, static_cast<std::int64_t>(count) - 1))] =
                static_cast<TileId>(items[i].at("v").integer(-1, highest - 1) + 1);
    }
    return cells;
}

TiledGrid describeIntGrid(const TileGrid& grid, Vec2 corner) {
    TiledGrid result{grid.columns,
                     grid.rows,
                     {grid.columnStep, grid.rowStep, corner},
                     {{}, grid.columnStep, grid.columnStep + grid.rowStep, grid.rowStep}};
    result.isAutomatic = true;
    for (std::size_t i = 0; i < grid.cells.size(); ++i)
        if (const auto place = static_cast<int>(i); grid.cells[i] != 0)
            result.cells.push_back({{place % grid.columns, place / grid.columns}, grid.cells[i]});
    for (TileGid value = 1; value <= grid.tiles.size(); ++value)
        if (const Hitbox& shape = grid.tiles[value - 1]; !shape.node().name.empty())
            result.tiles[value] = {.type = shape.node().name, .kind = 0, .shape = shape};
    return result;
}

/// The editor's rules are not run again, so a value that a game sets looks like the first cell that has it.
void choosePictures(TiledLayer& layer) {
    for (const TiledSprite& sprite : layer.sprites) {
        const std::optional<Cell> cell = layer.grid->cellAt(sprite.transform.apply(sprite.source.size() / 2));
        const auto tile = layer.grid->tiles.find(cell ? layer.grid->at(*cell) : 0);
        if (tile != layer.grid->tiles.end() && !tile->second.sprite)
            tile->second.sprite.emplace(sprite).transform.translation -= layer.grid->cornerOf(*cell);
    }
}

class LevelReader {
public:
    LevelReader(const Value& root, const LdtkChoice& choice, Pictures pictures)
        : m_level(chooseLevel(root, choice.level)), m_draft(root, choice, pictures),
          m_corner(choice.inWorld ? m_level.bounds.min : Vec2{}) {}

    TiledMap read() && {
        const Value content = contentOf(m_level.value);
        TiledMap& map = m_draft.map;
        map.bounds = {m_corner, m_corner + m_level.bounds.size()};
        for (const auto& [name, field] : readFields(content))
            map.properties.emplace(name, field.text);
        readBackground(content);
        const std::vector<Value> layers = content["layerInstances"].items();
        std::for_each(layers.rbegin(), layers.rend(), [this](const Value& layer) { readLayer(layer); });
        if (map.scene.bodies.empty())
            m_level.value.warn(
                "the level has nothing to collide with: paint cells in an IntGrid layer, or give an entity a role");
        return std::move(map);
    }

private:
    void readBackground(const Value& level) {
        const Value place = given(level["__bgPos"]);
        const std::vector<Value> crop = place["cropRect"].items();
        if (crop.size() != 4)
            return;
        const Vec2 corner{crop[0].number(), crop[1].number()};
        auto sprite =
            m_draft.spriteFrom(level["bgRelPath"], {corner, corner + Vec2{crop[2].number(), crop[3].number()}});
        if (!sprite)
            return;
        sprite->transform = Transform::from({m_corner + place["topLeftPx"].pair({})}, place["scale"].pair({1, 1}));
        m_draft.map.layers.push_back({.name = "background", .type = "Image", .sprites = {*sprite}});
    }

    void readLayer(const Value& layer) {
        const Value definition = m_draft.definition("layers", layer["layerDefUid"]);
        const LayerGrid grid{
            m_corner + layer.vector("__pxTotalOffsetX", "__pxTotalOffsetY"),
            static_cast<float>(layer.at("__gridSize").integer(1, static_cast<std::int64_t>(limits::coordinate)))};
        m_draft.map.layers.push_back({.name = layer.at("__identifier").text(),
                                      .type = layer.at("__type").text(),
                                      .visible = layer["visible"].boolean(true),
                                      .opacity = std::clamp(layer["__opacity"].number(1), 0.0F, 1.0F)});
        if (m_draft.map.layers.back().type == "IntGrid")
            readIntGrid(layer, definition, grid);
        readTiles(layer, definition, grid);
        if (m_draft.map.layers.back().grid)
            choosePictures(m_draft.map.layers.back());
        readEntities(layer, grid, m_draft);
    }

    void readIntGrid(const Value& layer, const Value& definition, const LayerGrid& place) {
        TileGrid grid{layer.at("__cWid").count(), layer.at("__cHei").count(), {place.cell, 0}, {0, place.cell}};
        layer.loader().claimCells(grid.columns, grid.rows, layer);
        grid.cells =
            readIntGridCells(layer, static_cast<std::size_t>(grid.columns) * static_cast<std::size_t>(grid.rows));
        TiledLayer& result = m_draft.map.layers.back();
        const bool isFilled = !grid.cells.empty() && std::ranges::max(grid.cells) > 0;
        if (!isFilled && m_draft.pictures == Pictures::Skip)
            return;
        grid.tiles = tilesOf(layer, definition, place.cell, {grid.cells.begin(), grid.cells.end()});
        const auto bodyOf = [&](TileGrid cells) {
            const Hitbox hitbox = makePart(m_draft.traitsOf(result.name).appliedTo({std::move(cells)}), {}, layer);
            return tiled::BodyTraits{}.toBody(result.name, hitbox, {place.corner});
        };
        if (m_draft.pictures == Pictures::List) {
            result.grid = describeIntGrid(grid, place.corner);
            result.grid->kinds = {bodyOf({0, 0, grid.columnStep, grid.rowStep})};
        }
        if (isFilled)
            result.bodies = {result.body.emplace(m_draft.addBody(bodyOf(std::move(grid)), layer))};
    }

    /// A tile for each value that is used or defined, so that the game can set any of them.
    std::vector<Hitbox> tilesOf(const Value& layer, const Value& definition, float side, const std::set<TileId>& used) {
        std::map<TileId, Value> values;
        for (const Value& value : definition["intGridValues"].items())
            values.emplace(value["value"] ? value["value"].integer(0, limits::gridTiles) : std::ssize(values) + 1,
                           value);
        for (const TileId value : used)
            values.try_emplace(value);
        values.erase(0);
        if (values.empty())
            return {};
        std::map<std::string_view, std::string_view> groups;
        for (const Value& group : definition["intGridValuesGroups"].members())
            groups.emplace(group["uid"].raw(), group["identifier"].raw());
        constexpr std::size_t valuesPerTile = 256;
        layer.loader().claimValues(valuesPerTile * (values.rbegin()->first + groups.size()), layer);

        std::vector<Hitbox> tiles(values.rbegin()->first);
        for (const auto& [number, value] : values) {
            const std::string name(value["identifier"].raw());
            tiled::Traits traits = m_draft.traitsOf(name).over(m_draft.traitsOf(groups[value["groupUid"].raw()]));
            if (const auto role = m_draft.chosenRole(m_draft.map.layers.back().name + "/" + std::to_string(number)))
                traits.role = role;
            const HitboxNode cell{Shape(Box{{side / 2, side / 2}, {side, side}})};
            tiles[number - 1U] = makePart(traits.appliedTo(cell), name.empty() ? std::to_string(number) : name, layer);
        }
        return tiles;
    }

    void readTiles(const Value& layer, const Value& definition, const LayerGrid& grid) {
        const Value tileset = m_draft.definition("tilesets", layer["__tilesetDefUid"]);
        const float side = tileset["tileGridSize"].number(grid.cell);
        const Value path = tileset ? tileset["relPath"] : layer["__tilesetRelPath"];
        const Value tiles = given(layer[m_draft.map.layers.back().type == "Tiles" ? "gridTiles" : "autoLayerTiles"]);
        std::optional<TiledSprite> sprite = tiles.items().empty() ? std::nullopt : m_draft.spriteFrom(path, {});
        if (!sprite)
            return;
        const Vec2 size{side, side};
        const Vec2 center = grid.corner + definition.vector("tilePivotX", "tilePivotY") * (grid.cell - side) + size / 2;
        for (const Value& tile : tiles.items()) {
            m_draft.claimSprite(tile);
            const auto flips = static_cast<unsigned>(tile["f"].count(0));
            const Vec2 mirror{(flips & 1U) != 0 ? -1.0F : 1.0F, (flips & 2U) != 0 ? -1.0F : 1.0F};
            sprite->source = {tile.at("src").pair(), tile.at("src").pair() + size};
            sprite->transform = Transform::from({center + tile.at("px").pair()}, mirror, size / 2);
            sprite->opacity = std::clamp(tile["a"].number(1), 0.0F, 1.0F);
            m_draft.map.layers.back().sprites.push_back(*sprite);
        }
    }

    LevelEntry m_level;
    Draft m_draft;
    Vec2 m_corner;
};

} // namespace
} // namespace formats::ldtk

SceneDef formats::readLdtkScene(const Value& root) {
    const LdtkChoice onlyLevel;
    return ldtk::LevelReader(root, onlyLevel, Pictures::Skip).read().scene;
}

std::vector<LdtkLevel> ldtkLevels(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    const auto levels = formats::ldtk::levelsOf(formats::openAs(FileFormat::Ldtk, file, loader));
    return {levels.begin(), levels.end()};
}

TiledMap loadLdtk(const std::filesystem::path& file, const LdtkChoice& choice, const LoadOptions& options) {
    formats::Loader loader(options);
    const formats::Value root = formats::openAs(FileFormat::Ldtk, file, loader);
    return formats::ldtk::LevelReader(root, choice, formats::Pictures::List).read();
}

} // namespace carom
