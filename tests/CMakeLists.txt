find_package(Catch2 REQUIRED)

find_program(CAROM_XVFB_RUN xvfb-run)
add_custom_target(threaded-tests)

# Gives a target Catch2, and the options of test code. Catch2's macros take several times longer to compile when they
# are optimised, or checked for undefined behaviour.
function(carom_use_catch target)
    carom_configure(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${target} PRIVATE Catch2::Catch2)
    target_compile_options(${target} PRIVATE
        $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0> $<$<CONFIG:Sanitize>:-fno-sanitize=undefined>)
endfunction()

# Catch2 2 need not come with a compiled main(), and Debian's is compiled for libstdc++.
set(catch_main Catch2::Catch2WithMain)
if(Catch2_VERSION VERSION_LESS 3 AND (NOT TARGET ${catch_main} OR CMAKE_CXX_FLAGS MATCHES "-stdlib=libc"))
    set(catch_main carom_catch_main)
    file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
    add_library(${catch_main} STATIC ${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp)
    carom_use_catch(${catch_main})
endif()

# The test programs share one precompiled copy of Catch2 and the standard library. It would defeat a compiler cache.
if(CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
    add_library(carom_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
    carom_use_catch(carom_precompiled)
    target_precompile_headers(carom_precompiled PRIVATE
        support/catch.hpp <any> <filesystem> <fstream> <functional> <map> <optional> <set> <span> <variant>)
endif()

# carom_test(<name> [DISPLAY] [THREADS] SOURCES ... LIBRARIES ...) builds test-<name> and registers it with CTest.
# With DISPLAY it runs on a display of its own, where there is Xvfb. With THREADS it also runs under the thread
# sanitizer. It is left out if one of Carom's libraries that it needs is.
function(carom_test name)
    cmake_parse_arguments(ARG "DISPLAY;THREADS" "" "SOURCES;LIBRARIES" ${ARGN})
    foreach(library IN LISTS ARG_LIBRARIES)
        if(library MATCHES "^carom::" AND NOT TARGET ${library})
            return()
        endif()
    endforeach()
    add_executable(test-${name} ${ARG_SOURCES})
    carom_use_catch(test-${name})
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(test-${name} PRIVATE ${catch_main} ${ARG_LIBRARIES})
    if(TARGET carom_precompiled)
        target_precompile_headers(test-${name} REUSE_FROM carom_precompiled)
    endif()
    if(ARG_DISPLAY AND CAROM_XVFB_RUN)
        add_test(NAME ${name} COMMAND ${CAROM_XVFB_RUN} -a -s "-screen 0 1280x720x24 -noreset" $<TARGET_FILE:test-${name}>)
        # Two that start together can pick the same display number.
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display)
    else()
        add_test(NAME ${name} COMMAND test-${name})
    endif()
    if(ARG_THREADS)
        set_tests_properties(${name} PROPERTIES LABELS threads)
        add_dependencies(threaded-tests test-${name})
    endif()
endfunction()

# collision
find_package(GEOS CONFIG REQUIRED)
add_library(carom_test_geos STATIC support/geos.cpp)
carom_configure(carom_test_geos)
target_include_directories(carom_test_geos PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(carom_test_geos PUBLIC carom::collision PRIVATE GEOS::geos_c)
add_subdirectory(collision)
add_subdirectory(characters)
add_subdirectory(parts)
add_subdirectory(saved_worlds)
add_subdirectory(interface)

# engine and plugin
carom_test(engine DISPLAY
    SOURCES engine/drawing_test.cpp engine/input_test.cpp engine/loop_test.cpp engine/scene_test.cpp
            engine/sfml_test.cpp engine/time_test.cpp
    LIBRARIES carom::engine carom::formats)
carom_test(collision_plugin DISPLAY
    SOURCES collision_plugin/assets_test.cpp collision_plugin/collider_test.cpp collision_plugin/own_time_test.cpp
            collision_plugin/physics_test.cpp collision_plugin/artists_files_test.cpp collision_plugin/parts_test.cpp
    LIBRARIES carom::collision_plugin)
if(TARGET carom::collision_plugin)
    add_subdirectory(examples)
endif()

# sfml_bridge
if(TARGET carom::sfml_bridge)
    add_subdirectory(sfml_bridge)
endif()

# fitting and accuracy
add_subdirectory(fitting)
add_subdirectory(accuracy)

# formats and cli
if(TARGET carom::formats)
    add_subdirectory(formats)
endif()
if(TARGET carom_cli)
    add_subdirectory(cli)
endif()

# backends and validation
add_subdirectory(laws)
add_subdirectory(box2d_backend)
add_subdirectory(validation)

# game
if(TARGET carom-arcade)
    add_subdirectory(game)
endif()

# package
if(TARGET carom_cli)
    add_subdirectory(package)
endif()

# No test runs these programs, so the sanitizers have nothing to find in them.
foreach(program carom-laws example-boss example-breakout example-first-game)
    if(TARGET ${program})
        set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL $<CONFIG:Sanitize>)
    endif()
endforeach()
