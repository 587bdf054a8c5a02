// The makings of small LDtk projects.
#pragma once

#include <string>

namespace carom::test::ldtk {

/// 3 x 2 cells of 8 px, shifted by (1, 2). Value 1 is "dirt", 2 has no name, and 5 is "lava_hit".
inline std::string intGrid(const std::string& cells, const std::string& tiles = "") {
    return R"({"__identifier": "Ground", "__type": "IntGrid", "layerDefUid": 1, "__cWid": 3, "__cHei": 2,
        "__gridSize": 8, "__pxTotalOffsetX": 1, "__pxTotalOffsetY": 2, "__tilesetDefUid": 9, "intGridCsv": [)" +
           cells + R"(], "autoLayerTiles": [)" + tiles + "]}";
}

inline std::string entities(const std::string& list) {
    return R"({"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": [)" + list + "]}";
}

/// 10 x 20, standing on (40, 60).
inline std::string entity(const std::string& name, const std::string& fields = "") {
    return R"({"__identifier": ")" + name + R"(", "iid": "id-)" + name + R"(", "px": [40, 60], "__pivot": [0.5, 1],
        "width": 10, "height": 20, "__tile": null, "fieldInstances": [)" +
           fields + "]}";
}

/// 24 x 16, at (100, 200) unless its world is linear. With no layers, they are in "levels/NAME.ldtkl".
inline std::string level(const std::string& name, const std::string& layers) {
    return R"({"identifier": ")" + name + R"(", "pxWid": 24, "pxHei": 16, "worldX": 100, "worldY": 200,
        "externalRelPath": "levels/)" +
           name + R"(.ldtkl", "layerInstances": )" + (layers.empty() ? "null}" : "[" + layers + "]}");
}

inline std::string project(const std::string& levels, const std::string& worlds = "") {
    return R"({"defs": {"entities": [], "tilesets": [{"uid": 9, "tileGridSize": 8, "relPath": "sheet.png"}],
        "layers": [{"uid": 1, "identifier": "Ground", "intGridValues": [{"value": 5, "identifier": "lava_hit"},
            {"value": 1, "identifier": "dirt"}, {"value": 2, "identifier": null}]}]},
        "worldLayout": "Free", "levels": [)" +
           levels + R"(], "worlds": [)" + worlds + "]}";
}

} // namespace carom::test::ldtk
