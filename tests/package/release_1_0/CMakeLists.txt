# Holds an installed Carom to what release 1.0 promised: its programs still build and work, and its files still open.
#
# examples.tar.gz is `git archive` of that release's tests/examples, with the helpers and assets that they use. It is an
# archive so that no later rename or reformatting reaches it.
cmake_minimum_required(VERSION 3.22)
project(release_1_0 LANGUAGES CXX)
enable_testing()

find_package(carom 1.0 REQUIRED COMPONENTS collision_plugin OPTIONAL_COMPONENTS box2d_backend)
find_package(Catch2 REQUIRED)
find_package(GEOS CONFIG REQUIRED)

set(old ${PROJECT_BINARY_DIR}/old)
file(ARCHIVE_EXTRACT INPUT ${PROJECT_SOURCE_DIR}/examples.tar.gz DESTINATION ${old})
set(examples ${old}/tests/examples)

foreach(name readme boss first_game breakout)
    add_executable(${name} ${examples}/${name}/main.cpp)
    target_link_libraries(${name} PRIVATE carom::collision_plugin)
endforeach()

add_executable(checks
    files_test.cpp ${examples}/examples_test.cpp ${old}/tests/fitting/masks.cpp ${old}/tests/support/geos.cpp
    ${examples}/manual/collision.cpp ${examples}/manual/engine.cpp ${examples}/manual/files.cpp
    ${examples}/manual/fitting.cpp)
if(TARGET carom::box2d_backend)
    target_sources(checks PRIVATE ${examples}/manual/backends.cpp)
endif()
set_target_properties(checks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(checks PRIVATE ${old}/tests)
target_compile_definitions(checks PRIVATE CAROM_SOURCE_DIR="${old}" WRITTEN="${PROJECT_SOURCE_DIR}/written")
target_link_libraries(checks PRIVATE
    carom::collision_plugin $<TARGET_NAME_IF_EXISTS:carom::box2d_backend> Catch2::Catch2WithMain GEOS::geos_c)
add_test(NAME checks COMMAND checks)
