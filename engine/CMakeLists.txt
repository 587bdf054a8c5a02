find_package(SFML 3 QUIET COMPONENTS Graphics Audio)
if(SFML_FOUND)
    set(sfml_libraries SFML::Graphics SFML::Audio)
else()
    find_package(SFML 2.5 REQUIRED COMPONENTS graphics audio)
    set(sfml_libraries sfml-graphics sfml-audio)
endif()

carom_library(engine
    src/assets.cpp src/audio.cpp src/engine.cpp src/input.cpp src/loop.cpp
    src/draw/canvas.cpp src/draw/font.cpp src/draw/renderer.cpp src/draw/stamps.cpp src/draw/texture.cpp
    src/platform/sfml.cpp src/platform/system.cpp src/platform/window.cpp
    src/scene/components.cpp src/scene/object.cpp src/scene/scene.cpp src/scene/sprite.cpp)
target_link_libraries(carom_engine PUBLIC carom::core PRIVATE ${sfml_libraries} ${CMAKE_DL_LIBS})
