find_package(nlohmann_json REQUIRED)

carom_test(cli SOURCES command_test.cpp LIBRARIES carom::formats nlohmann_json::nlohmann_json)
target_compile_definitions(test-cli PRIVATE CAROM_COMMAND="$<TARGET_FILE:carom_cli>" CAROM_VERSION="${PROJECT_VERSION}")
add_dependencies(test-cli carom_cli)

if(UNIX)
    add_test(NAME cli-watch COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/watch_test.sh $<TARGET_FILE:carom_cli>)
endif()
