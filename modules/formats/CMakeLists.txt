find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

carom_library(formats
    src/compression.cpp
    src/disk.cpp
    src/document.cpp
    src/drawn.cpp
    src/files.cpp
    src/json.cpp
    src/ldtk/entities.cpp
    src/ldtk/level.cpp
    src/ldtk/project.cpp
    src/level_draft.cpp
    src/loader.cpp
    src/native_reader.cpp
    src/native_scene_reader.cpp
    src/native_writer.cpp
    src/physics_editor.cpp
    src/sprites/ase_file.cpp
    src/sprites/ase_painter.cpp
    src/sprites/ase_sprite.cpp
    src/sprites/aseprite_export.cpp
    src/sprites/atlas.cpp
    src/sprites/blend.cpp
    src/sprites/frame_names.cpp
    src/sprites/sheet.cpp
    src/sprites/timeline.cpp
    src/text.cpp
    src/tiled/cells.cpp
    src/tiled/layout.cpp
    src/tiled/links.cpp
    src/tiled/map.cpp
    src/tiled/mover_traits.cpp
    src/tiled/object.cpp
    src/tiled/object_layer.cpp
    src/tiled/properties.cpp
    src/tiled/tile_layer.cpp
    src/tiled/tile_maker.cpp
    src/tiled/tileset.cpp
    src/tiled/traits.cpp
    src/tiled_grid.cpp
    src/value.cpp
    src/xml.cpp)
target_link_libraries(carom_formats
    PUBLIC carom::collision
    PRIVATE carom::fitting $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml ZLIB::ZLIB
            $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)

# g++ 12 sees an overlap that is not there in "text" + std::string. clang-tidy does not know that warning.
set_source_files_properties(src/native_writer.cpp src/value.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-unknown-warning-option$<SEMICOLON>-Wno-restrict>)
