carom_library(collision_plugin
    src/collider.cpp src/collider_calls.cpp src/collision_module.cpp src/events.cpp src/hitbox_assets.cpp
    src/hot_reload.cpp src/level_source.cpp src/replace_hitbox.cpp
    src/layer_picture.cpp src/level_layers.cpp src/live_tiles.cpp src/loaded_map.cpp src/tile_layer.cpp
    src/collider_getters.cpp src/joint.cpp src/level.cpp src/level_links.cpp src/overlay.cpp src/own_time.cpp
    src/shapes.cpp)
target_link_libraries(carom_collision_plugin
    PUBLIC carom::engine carom::collision carom::fitting carom::formats carom::validation)
