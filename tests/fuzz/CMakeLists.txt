# The fuzzers, as a project of their own so that the whole library is instrumented. See README.md here.
cmake_minimum_required(VERSION 3.22)
project(carom_fuzz LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "libFuzzer needs clang: configure with -DCMAKE_CXX_COMPILER=clang++")
endif()
string(APPEND CMAKE_CXX_FLAGS
    " -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all")

set(CAROM_BUILD_ENGINE OFF)
set(CAROM_WITH_BOX2D OFF)
add_subdirectory(../.. carom EXCLUDE_FROM_ALL)

add_library(targets STATIC saved_world.cpp targets.cpp)
target_include_directories(targets PUBLIC ..)
target_link_libraries(targets PUBLIC carom::formats carom::fitting)

foreach(name hitbox scene aseprite aseprite_file atlas tiled ldtk physics_editor outline fit saved_world)
    add_executable(fuzz-${name} entry.cpp)
    target_compile_definitions(fuzz-${name} PRIVATE CAROM_FUZZ_TARGET="${name}")
    target_link_libraries(fuzz-${name} PRIVATE targets)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
