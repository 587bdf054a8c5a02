carom_test(accuracy SOURCES measures_test.cpp LIBRARIES carom_test_masks)

if(TARGET carom_cli)
    find_package(nlohmann_json REQUIRED)
    find_package(ZLIB REQUIRED)
    find_package(SFML 3 QUIET COMPONENTS Graphics)
    if(NOT SFML_FOUND)
        find_package(SFML 2.5 REQUIRED COMPONENTS graphics)
    endif()
    target_sources(test-accuracy PRIVATE commands_test.cpp sprites_test.cpp)
    target_link_libraries(test-accuracy PRIVATE carom::formats nlohmann_json::nlohmann_json ZLIB::ZLIB
        $<IF:$<TARGET_EXISTS:SFML::Graphics>,SFML::Graphics,sfml-graphics>)
    target_compile_definitions(test-accuracy PRIVATE
        CAROM_COMMAND="$<TARGET_FILE:carom_cli>" CAROM_ASSETS="${PROJECT_SOURCE_DIR}/assets")
    add_dependencies(test-accuracy carom_cli)
endif()
