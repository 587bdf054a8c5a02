cmake_minimum_required(VERSION 3.22)
project(carom VERSION 1.0.0 DESCRIPTION "2D collision for SFML games" LANGUAGES CXX)

option(CAROM_BUILD_ENGINE "Build the engine and the collision plugin (needs SFML)" ON)
option(CAROM_BUILD_FORMATS "Build the file readers (needs nlohmann/json, pugixml, zlib and zstd)" ON)
option(CAROM_WITH_BOX2D "Build the Box2D backend if Box2D is found" ON)
option(CAROM_BUILD_CLI "Build the carom command" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_GAME "Build the arcade game" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_BENCHMARKS "Build carom-bench" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

include(cmake/Targets.cmake)

add_subdirectory(engine/core)

add_subdirectory(modules/collision)

# engine
if(CAROM_BUILD_ENGINE)
    add_subdirectory(engine)
endif()

# fitting
add_subdirectory(modules/fitting)

# formats
if(CAROM_BUILD_FORMATS)
    add_subdirectory(modules/formats)
endif()

# box2d_backend and validation
if(CAROM_WITH_BOX2D)
    add_subdirectory(modules/box2d_backend)
endif()
add_subdirectory(modules/validation)

# collision_plugin
if(CAROM_BUILD_ENGINE AND CAROM_BUILD_FORMATS)
    add_subdirectory(modules/collision_plugin)
endif()

# cli
if(CAROM_BUILD_CLI)
    add_subdirectory(modules/cli)
endif()

# game

if(CAROM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(CAROM_BUILD_BENCHMARKS)
    add_subdirectory(tests/benchmarks)
endif()
