carom_library(engine
    src/assets.cpp src/audio.cpp src/engine.cpp src/input.cpp src/loop.cpp src/sfml_access.cpp
    src/draw/canvas.cpp src/draw/font.cpp src/draw/renderer.cpp src/draw/stamps.cpp src/draw/texture.cpp
    src/platform/system.cpp src/platform/window.cpp
    src/scene/components.cpp src/scene/object.cpp src/scene/scene.cpp src/scene/sprite.cpp src/scene/time.cpp)
target_include_directories(carom_engine PRIVATE compat)
target_link_libraries(carom_engine PUBLIC carom::core ${CAROM_SFML_GRAPHICS} PRIVATE ${CAROM_SFML_AUDIO} ${CMAKE_DL_LIBS})
