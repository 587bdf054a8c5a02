// A game whose assets are in a scratch folder.
#pragma once

#include "engine/display.hpp"
#include "engine/near.hpp"
#include "formats/scratch.hpp"

#include <carom/collision_plugin/level.hpp>

namespace carom::test {

struct Project {
    Scratch folder;
    Engine engine{{.size = {400, 400}, .background = rgb(0), .assets = {(folder / "").string()}}};
    CollisionModule& collision = engine.add<CollisionModule>();

    Project() {
        // 24 by 8, with a red square from (2, 2) to (6, 6) in the first of its three frames.
        Image sheet{24, 8, std::vector<std::uint8_t>(std::size_t{24} * 8 * 4)};
        for (std::size_t y = 2; y < 6; ++y)
            for (std::size_t x = 2; x < 6; ++x)
                sheet.rgba[(y * 24 + x) * 4] = sheet.rgba[(y * 24 + x) * 4 + 3] = 255;
        sheet.save((folder / "sheet.png").string());
    }

    void writeAseprite(const std::string& tag) const {
        std::string frames;
        for (const std::string x : {"0", "8", "16"})
            frames += (frames.empty() ? "" : ",") + (R"({"frame": {"x": )" + x) + R"(, "y": 0, "w": 8, "h": 8},
                "spriteSourceSize": {"x": 10, "y": 20, "w": 8, "h": 8}, "sourceSize": {"w": 32, "h": 32},
                "duration": 50})";
        folder.write("hero.json", R"({"frames": [)" + frames + R"(], "meta": {"image": "sheet.png",
            "frameTags": [{"name": "go", "from": 0, "to": 2, )" +
                                      tag + "}]}}");
    }

    void writeMap(const std::string& image) const {
        folder.write("map.tmx", R"(<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
            <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="3" columns="3">
             <image source=")" + image +
                                    R"(" width="24" height="8"/>
             <tile id="0"><objectgroup><object id="1" x="2" y="2" width="4" height="4"/></objectgroup></tile>
            </tileset>
            <layer name="ground" width="2" height="1"><data encoding="csv">0,1</data></layer>
            <objectgroup name="things"><object id="1" name="lift" gid="1" x="40" y="48" width="8" height="8"/>
            </objectgroup></map>)");
    }

    Rect boundsOf(const Hitbox& hitbox) {
        return collision.world().bounds(collision.world().create({.hitbox = hitbox}));
    }
};

} // namespace carom::test
