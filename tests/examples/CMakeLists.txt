# Whole programs, which open a window.
function(carom_example name)
    add_executable(example-${name} ${ARGN})
    carom_configure(example-${name})
    set_target_properties(example-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    target_link_libraries(example-${name} PRIVATE carom::collision_plugin)
    target_compile_options(example-${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
endfunction()

carom_example(readme readme/main.cpp)
carom_example(boss boss/main.cpp boss/fight.hpp)
carom_example(first-game first_game/main.cpp first_game/rocks.hpp)
carom_example(breakout breakout/main.cpp breakout/breakout.hpp)

if(CAROM_XVFB_RUN)
    # It ends only when its shots have beaten the boss.
    add_test(NAME example-readme COMMAND ${CAROM_XVFB_RUN} -a -s "-screen 0 1280x720x24" $<TARGET_FILE:example-readme>
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(example-readme PROPERTIES RESOURCE_LOCK display TIMEOUT 120)
endif()

carom_test(examples SOURCES examples_test.cpp manual/engine.cpp LIBRARIES carom::collision_plugin)
target_compile_definitions(test-examples PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
