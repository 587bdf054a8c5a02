find_package(Catch2 REQUIRED)

find_program(CAROM_XVFB_RUN xvfb-run)
add_custom_target(threaded-tests)

# carom_test(<name> [DISPLAY] [THREADS] SOURCES ... LIBRARIES ...) builds test-<name> and registers it with CTest.
# With DISPLAY it runs on a display of its own, where there is Xvfb. With THREADS it also runs under the thread
# sanitizer.
function(carom_test name)
    cmake_parse_arguments(ARG "DISPLAY;THREADS" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test-${name} ${ARG_SOURCES})
    carom_configure(test-${name})
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test-${name} PRIVATE Catch2::Catch2WithMain ${ARG_LIBRARIES})
    # Catch2's macros take several times longer to compile when optimised.
    target_compile_options(test-${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    if(ARG_DISPLAY AND CAROM_XVFB_RUN)
        add_test(NAME ${name} COMMAND ${CAROM_XVFB_RUN} -a -s "-screen 0 1280x720x24" $<TARGET_FILE:test-${name}>)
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
add_subdirectory(saved_worlds)

# engine and plugin
carom_test(engine DISPLAY
    SOURCES engine/drawing_test.cpp engine/input_test.cpp engine/loop_test.cpp engine/scene_test.cpp
            engine/sfml_test.cpp engine/time_test.cpp
    LIBRARIES carom::engine carom::formats)
carom_test(collision_plugin DISPLAY
    SOURCES collision_plugin/assets_test.cpp collision_plugin/collider_test.cpp collision_plugin/own_time_test.cpp
            collision_plugin/physics_test.cpp
    LIBRARIES carom::collision_plugin)
add_subdirectory(examples)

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
add_subdirectory(package)
