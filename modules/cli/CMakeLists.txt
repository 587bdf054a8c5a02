find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(carom_cli
    src/main.cpp
    src/commands.cpp
    src/canvas.cpp
    src/images.cpp

    # Files and scenes
    src/import.cpp
    src/simulate.cpp
    src/source.cpp
    src/view.cpp

    # Fitting
    src/accuracy.cpp
    src/accuracy_page.cpp
    src/accuracy_results.cpp
    src/fit.cpp
    src/sprite.cpp

    # Validation
    src/validate.cpp
    src/validation_picture.cpp
)
carom_configure(carom_cli)
set_target_properties(carom_cli PROPERTIES OUTPUT_NAME carom)
target_compile_definitions(carom_cli PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_cli PRIVATE
    carom::formats
    $<TARGET_NAME_IF_EXISTS:carom::fitting>
    $<TARGET_NAME_IF_EXISTS:carom::validation>
    $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>
    CLI11::CLI11 nlohmann_json::nlohmann_json ZLIB::ZLIB
    ${CAROM_SFML_GRAPHICS})

# The argument parser runs once, and takes several times longer to compile when optimised.
set_source_files_properties(src/main.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
# g++ 12 sees an overlap that is not there in "text" + std::string. clang-tidy does not know that warning.
set_source_files_properties(src/simulate.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-unknown-warning-option$<SEMICOLON>-Wno-restrict>)
