# Each test builds and runs the project in consumer/ as a stranger would.
set(settings
    -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG> -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} -DGAME=$<BOOL:${CAROM_BUILD_GAME}>
    -DBRIDGE=$<BOOL:${CAROM_BUILD_SFML_BRIDGE}> -DSFML_STATIC=${SFML_STATIC_LIBRARIES})
string(REPLACE ";" "|" prefixes "${CMAKE_PREFIX_PATH}")

foreach(way installed subdirectory fetched)
    add_test(NAME package-${way}
        COMMAND ${CMAKE_COMMAND} ${settings} -DPREFIXES=${prefixes} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${way}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/${way}.cmake)
    set_tests_properties(package-${way} PROPERTIES LABELS package COST 100)
endforeach()
