// The makings of small Tiled maps.
#pragma once

#include "formats/probes.hpp"

#include <carom/formats/tiled.hpp>

namespace carom::test::tmx {

inline const std::string square = R"(orientation="orthogonal" tilewidth="16" tileheight="16")";
inline const std::string diamond = R"(orientation="isometric" tilewidth="64" tileheight="32")";

inline std::string mapOf(const std::string& content, const std::string& kind = square) {
    return R"(<map width="2" height="2" )" + kind + ">" + content + "</map>";
}

inline std::string objects(const std::string& content) {
    return "<objectgroup>" + content + "</objectgroup>";
}

inline std::string property(const std::string& name, const std::string& value) {
    return R"(<properties><property name=")" + name + R"(" value=")" + value + R"("/></properties>)";
}

/// Tile 1 is 16 x 32, with a shape from (2, 4) to (6, 10). Tile 2 is bare.
inline std::string tileset(const std::string& attributes = "", const std::string& more = "") {
    return R"(<tileset firstgid="1" tilewidth="16" tileheight="32" tilecount="2" columns="2" )" + attributes + ">" +
           more + R"(<image source="t.png" width="32" height="32"/><tile id="0">)" +
           objects(R"(<object x="2" y="4" width="4" height="6"/>)") + "</tile></tileset>";
}

inline std::string layer(const std::string& csv, const std::string& more = "") {
    return R"(<layer name="ground" width="2" height="2">)" + more + R"(<data encoding="csv">)" + csv +
           "</data></layer>";
}

inline std::string packedLayer(const std::string& compression, const std::string& base64,
                               const std::string& rows = "2") {
    return R"(<layer name="ground" width="2" height=")" + rows + R"("><data encoding="base64" compression=")" +
           compression + "\">\r\n  " + base64 + "\r\n</data></layer>";
}

inline std::vector<Piece> piecesIn(const std::string& content, const std::string& kind = square) {
    return piecesOf(sceneFrom(mapOf(content, kind)));
}

inline TiledMap mapFrom(const std::string& text) {
    return loadTiled("in", MemoryFiles{{{"in", text}}}.options());
}

} // namespace carom::test::tmx
