carom_test(sfml_bridge DISPLAY
    SOURCES debug_test.cpp fitter_test.cpp follow_test.cpp ../examples/manual/bridge.cpp
    LIBRARIES carom::sfml_bridge)
target_include_directories(test-sfml_bridge PRIVATE ${PROJECT_SOURCE_DIR}/engine/compat)
target_compile_definitions(test-sfml_bridge PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
