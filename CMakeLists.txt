cmake_minimum_required(VERSION 3.22)
project(carom VERSION 1.0.0 DESCRIPTION "2D collision for SFML games" LANGUAGES CXX)

include(cmake/Options.cmake)
include(cmake/Targets.cmake)
include(cmake/Highway.cmake)

add_subdirectory(engine/core)

add_subdirectory(modules/collision)

# engine
if(CAROM_BUILD_ENGINE)
    add_subdirectory(engine)
endif()

# fitting
add_subdirectory(modules/fitting)

# sfml_bridge
if(CAROM_BUILD_SFML_BRIDGE)
    add_subdirectory(modules/sfml_bridge)
endif()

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
if(CAROM_BUILD_GAME)
    add_subdirectory(game)
endif()

if(CAROM_BUILD_TESTS)
    enable_testing()
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(tests/hashes)
endif()
if(PROJECT_IS_TOP_LEVEL AND WIN32)
    add_subdirectory(tests/windows)
endif()
if(CAROM_BUILD_TESTS)
    add_subdirectory(tests)
endif()

if(CAROM_BUILD_BENCHMARKS)
    add_subdirectory(tests/benchmarks)
endif()

if(CAROM_INSTALL)
    include(cmake/Install.cmake)
endif()
