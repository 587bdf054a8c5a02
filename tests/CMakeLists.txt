find_package(Catch2 REQUIRED)

# carom_test(<name> SOURCES ... LIBRARIES ...) builds test-<name> and registers it with CTest.
function(carom_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test-${name} ${ARG_SOURCES})
    carom_configure(test-${name})
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test-${name} PRIVATE Catch2::Catch2WithMain ${ARG_LIBRARIES})
    # Catch2's macros take several times longer to compile when optimised.
    target_compile_options(test-${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    add_test(NAME ${name} COMMAND test-${name})
endfunction()

# collision
find_package(GEOS CONFIG REQUIRED)
add_library(carom_test_geos STATIC support/geos.cpp)
carom_configure(carom_test_geos)
target_include_directories(carom_test_geos PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(carom_test_geos PUBLIC carom::collision PRIVATE GEOS::geos_c)

# engine and plugin

# fitting and accuracy

# formats and cli
if(TARGET carom::formats)
    add_subdirectory(formats)
endif()
if(TARGET carom_cli)
    add_subdirectory(cli)
endif()

# backends and validation
add_subdirectory(laws)

# game

# package
