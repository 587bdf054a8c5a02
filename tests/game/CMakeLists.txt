carom_test(game SOURCES arcade_test.cpp game_test.cpp pinball_test.cpp LIBRARIES carom_game)

find_program(CAROM_XDOTOOL xdotool)
if(CAROM_XVFB_RUN AND CAROM_XDOTOOL)
    add_test(NAME game-window
        COMMAND ${CAROM_XVFB_RUN} -a -s "-screen 0 1280x720x24 -noreset"
            bash ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:carom-arcade> ${PROJECT_SOURCE_DIR}/assets
            $<IF:$<TARGET_EXISTS:carom::box2d_backend>,box2d,carom>)
    set_tests_properties(game-window PROPERTIES RESOURCE_LOCK display)
else()
    message(STATUS "xvfb-run or xdotool was not found: the game's window will not be tested")
endif()
