# Whole programs, which open a window.
function(carom_example name)
    cmake_parse_arguments(ARG "" "LIBRARY" "" ${ARGN})
    if(NOT ARG_LIBRARY)
        set(ARG_LIBRARY carom::collision_plugin)
    endif()
    add_executable(example-${name} ${ARG_UNPARSED_ARGUMENTS})
    carom_configure(example-${name})
    set_target_properties(example-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    target_link_libraries(example-${name} PRIVATE ${ARG_LIBRARY})
    target_compile_options(example-${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
endfunction()

carom_example(readme readme/main.cpp)
carom_example(boss boss/main.cpp boss/fight.hpp)
carom_example(first-game first_game/main.cpp first_game/rocks.hpp)
carom_example(breakout breakout/main.cpp breakout/breakout.hpp)
carom_example(platformer platformer/main.cpp platformer/platformer.hpp)

# These end only when their shots have beaten the boss.
set(self_ending readme)
if(TARGET carom::sfml_bridge)
    carom_example(own-loop own_loop/main.cpp LIBRARY carom::sfml_bridge)
    list(APPEND self_ending own-loop)
endif()
if(CAROM_XVFB_RUN)
    foreach(name IN LISTS self_ending)
        add_test(NAME example-${name}
            COMMAND ${CAROM_XVFB_RUN} -a -s "-screen 0 1280x720x24 -noreset" $<TARGET_FILE:example-${name}>
            WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(example-${name} PROPERTIES RESOURCE_LOCK display TIMEOUT 120)
    endforeach()
endif()

carom_test(examples SOURCES examples_test.cpp manual/engine.cpp LIBRARIES carom::collision_plugin)
target_compile_definitions(test-examples PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

carom_test(platformer DISPLAY
    SOURCES platformer_test.cpp ../collision_plugin/character_test.cpp ../collision_plugin/tile_layer_test.cpp
    LIBRARIES carom::collision_plugin)
target_compile_definitions(test-platformer PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
