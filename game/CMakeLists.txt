find_package(CLI11 REQUIRED)

# The game looks for every asset when it starts.
set(assets ${PROJECT_SOURCE_DIR}/assets)
set(asset_folders arcade duel pinball playgrounds sounds)
list(TRANSFORM asset_folders PREPEND ${assets}/)
list(TRANSFORM asset_folders APPEND /*.* OUTPUT_VARIABLE patterns)
file(GLOB asset_names RELATIVE ${assets} ${patterns})
list(FILTER asset_names INCLUDE REGEX "\\.(png|wav|json|tmx|tsx)$")
list(JOIN asset_names "\", \"" asset_names)
file(CONFIGURE OUTPUT generated/asset_list.hpp CONTENT
    "#pragma once\n#include <array>\ninline constexpr std::array assetList{\"@asset_names@\"};\n")
# The engine looks in the folders above the program, so this serves a build outside the source tree.
file(CREATE_LINK ${assets} ${PROJECT_BINARY_DIR}/assets SYMBOLIC RESULT ignored)

add_library(carom_game STATIC
    src/arcade/arcade.cpp
    src/arcade/asteroids.cpp
    src/arcade/autopilot.cpp
    src/arcade/boss.cpp
    src/arcade/enemies.cpp
    src/arcade/pickups.cpp
    src/arcade/ship.cpp
    src/arcade/shots.cpp
    src/arcade/target.cpp
    src/arcade/waves.cpp
    src/common/look.cpp
    src/common/particles.cpp
    src/common/plot.cpp
    src/pinball/drawing.cpp
    src/pinball/pinball.cpp
    src/pinball/player.cpp
    src/pinball/table.cpp
    src/playgrounds/balls.cpp
    src/playgrounds/billiards.cpp
    src/playgrounds/duel.cpp
    src/playgrounds/pile.cpp
    src/shell/game.cpp
    src/shell/high_score.cpp
    src/shell/menu.cpp
    src/shell/screens.cpp
    src/shell/tools.cpp)
carom_configure(carom_game)
target_include_directories(carom_game PUBLIC src PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(carom_game PUBLIC
    carom::collision_plugin carom::formats carom::validation $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>)

add_executable(carom-arcade src/main.cpp)
carom_configure(carom-arcade)
target_link_libraries(carom-arcade PRIVATE carom_game CLI11::CLI11)
# The argument parser runs once, and takes several times longer to compile when optimised.
target_compile_options(carom-arcade PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
