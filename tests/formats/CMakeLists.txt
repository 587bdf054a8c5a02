add_library(fuzz_targets STATIC ../fuzz/saved_world.cpp ../fuzz/targets.cpp ../fuzz/entry.cpp)
carom_configure(fuzz_targets)
target_include_directories(fuzz_targets PRIVATE ..)
target_compile_definitions(fuzz_targets PRIVATE CAROM_FUZZ_TARGET="hitbox")
target_link_libraries(fuzz_targets PRIVATE carom::formats carom::fitting)

carom_test(formats
    SOURCES native_test.cpp sprite_exports_test.cpp tiled_test.cpp tiled_layouts_test.cpp tiled_properties_test.cpp
            aseprite_file_test.cpp aseprite_options_test.cpp atlas_test.cpp ldtk_test.cpp numbers_test.cpp
            real_files_test.cpp manual_test.cpp
            native_physics_test.cpp tiled_physics_test.cpp
            ../fuzz/corpus_test.cpp ../examples/manual/files.cpp
    LIBRARIES carom::formats fuzz_targets)
target_compile_definitions(test-formats PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_test(NAME formats-real-files COMMAND test-formats [real])
set_tests_properties(formats-real-files PROPERTIES SKIP_REGULAR_EXPRESSION "CAROM_TEST_DATA is not set")
