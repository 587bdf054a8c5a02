find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(carom-bench
    contests.cpp main.cpp table.cpp timing.cpp
    engines/carom.cpp
    scenes/action.cpp scenes/game.cpp scenes/measures.cpp scenes/piles.cpp
    studies/costs.cpp studies/extras.cpp studies/fitting.cpp studies/movers.cpp studies/plot.cpp
    studies/scaling.cpp studies/settings.cpp studies/studies.cpp)
carom_configure(carom-bench)
target_include_directories(carom-bench PRIVATE .)
target_link_libraries(carom-bench PRIVATE carom::collision carom::fitting CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing in these is timed, and optimising their libraries' headers is slow.
set_source_files_properties(main.cpp table.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# Each engine is compiled alone, as a user of it would.
file(GLOB_RECURSE engines engines/*.cpp)
set_source_files_properties(${engines} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TARGET carom::collision_plugin)
    target_sources(carom-bench PRIVATE studies/crowd_objects.cpp)
    target_link_libraries(carom-bench PRIVATE carom::collision_plugin)
    target_compile_definitions(carom-bench PRIVATE CAROM_HAS_PLUGIN)
endif()

find_package(box2d CONFIG QUIET)
if(box2d_FOUND AND CAROM_WITH_BOX2D)
    target_sources(carom-bench PRIVATE engines/box2d/gated.cpp engines/box2d/v${box2d_VERSION_MAJOR}/world.cpp)
    target_link_libraries(carom-bench PRIVATE box2d::box2d)
    target_compile_definitions(carom-bench PRIVATE CAROM_BOX2D_VERSION="${box2d_VERSION}"
        CAROM_BOX2D_MAJOR=${box2d_VERSION_MAJOR} CAROM_BOX2D_MINOR=${box2d_VERSION_MINOR})
endif()

find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h)
find_library(CHIPMUNK_LIBRARY chipmunk)
if(CHIPMUNK_INCLUDE_DIR AND CHIPMUNK_LIBRARY)
    target_sources(carom-bench PRIVATE engines/chipmunk.cpp)
    target_include_directories(carom-bench SYSTEM PRIVATE ${CHIPMUNK_INCLUDE_DIR})
    target_link_libraries(carom-bench PRIVATE ${CHIPMUNK_LIBRARY})
    target_compile_definitions(carom-bench PRIVATE CAROM_HAS_CHIPMUNK)
endif()

# These check the scenes' counts and quality, never a time.
if(CAROM_BUILD_TESTS)
    add_test(NAME bench-scenes COMMAND carom-bench --quick --engine carom
        balls-1k balls balls-100k crowd crowd-swept skeletons bullets bullet-bodies rays rubble pyramid tumbler)
    add_test(NAME bench-large-scenes COMMAND carom-bench --quick --engine carom --steps 40
        many-pyramids spinner junkyard net ragdolls)
    add_test(NAME bench-peers COMMAND carom-bench crowd skeletons bullets rays tiny-game small-game platformer --quick)
endif()
