# Helpers that give every Carom target the same layout and flags. No flag set here reaches a user's targets.
include(GNUInstallDirs)

if(MSVC)
    set(carom_manifest ${CMAKE_CURRENT_LIST_DIR}/utf8.manifest)
else()
    set(carom_manifest ${CMAKE_CURRENT_LIST_DIR}/utf8.rc)
endif()

# Applies the project's private compile options. Fused multiply-add stays off so that results are the same bits on
# every processor.
function(carom_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
        WINDOWS_EXPORT_ALL_SYMBOLS ON)
    if(MSVC)
        # C4324 only says that alignas added padding. Unlike MSVC, clang-cl fuses under /fp:precise.
        target_compile_options(${target} PRIVATE
            /W4 /wd4324 /permissive- /bigobj /fp:precise /utf-8
            $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off> $<$<BOOL:${CAROM_WARNINGS_AS_ERRORS}>:/WX>)
        target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${target} PRIVATE
            -ffp-contract=off -fno-fast-math -fno-math-errno
            -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers
            $<$<BOOL:${CAROM_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # One unit has more sections than a plain object file holds, and g++ does not align the stack for AVX here.
        target_compile_options(${target} PRIVATE -Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
    endif()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE" AND WIN32)
        # With this manifest, a program's arguments and environment are UTF-8, as they are on other systems.
        target_sources(${target} PRIVATE ${carom_manifest})
    endif()
    if(type STREQUAL "EXECUTABLE" AND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_SANITIZE}" MATCHES "-fsanitize=[^ ]*address")
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/keep_libraries.cpp)
    endif()
endfunction()

# The sanitizer builds optimise little, to compile quickly. This marks the targets in which the tests spend their time.
function(carom_keep_fast target)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Sanitize>:-O1>)
endfunction()

# Defines carom_<name>, known to users as carom::<name>, with its public headers in include/ and the rest in src/.
function(carom_library name)
    add_library(carom_${name} ${ARGN})
    add_library(carom::${name} ALIAS carom_${name})
    set_target_properties(carom_${name} PROPERTIES
        EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    set_property(GLOBAL APPEND PROPERTY CAROM_COMPONENTS ${name})
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT CAROM_INSTALL)
        # Another project builds only the libraries that it links.
        set_target_properties(carom_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    target_include_directories(carom_${name}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/src)
    carom_configure(carom_${name})
endfunction()
