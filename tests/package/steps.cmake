# What the package tests share. Each starts in an empty WORK folder.
cmake_minimum_required(VERSION 3.22)
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
string(REPLACE "|" ";" PREFIXES "${PREFIXES}")

# The collision library must do without all of these.
set(bare --no-warn-unused-cli)
foreach(package SFML box2d nlohmann_json pugixml ZLIB zstd CLI11 Catch2 GEOS)
    list(APPEND bare -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON)
endforeach()

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(project consumer)

# Configures the folder that `project` names. Leaves CMake's exit status in `status`, and its complaints in `errors`.
function(configure name)
    execute_process(
        COMMAND ${CMAKE_COMMAND} -S ${SOURCE}/tests/package/${project} -B ${WORK}/${name} -G ${GENERATOR}
                -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER}
                -DSFML_STATIC_LIBRARIES=${SFML_STATIC} "-DCMAKE_PREFIX_PATH=${PREFIXES}" ${ARGN}
        RESULT_VARIABLE status ERROR_VARIABLE errors)
    set(status ${status} PARENT_SCOPE)
    set(errors "${errors}" PARENT_SCOPE)
endfunction()

function(build_and_run name)
    configure(${name} ${ARGN})
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${errors}")
    endif()
    run(${CMAKE_COMMAND} --build ${name} --config ${CONFIG} --parallel 2)
    run(${CMAKE_CTEST_COMMAND} --test-dir ${name} -C ${CONFIG} --output-on-failure --no-tests=error)
endfunction()

function(expect_refusal name reason)
    configure(${name} ${ARGN})
    string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
    if(status EQUAL 0 OR NOT errors MATCHES "${reason}")
        message(FATAL_ERROR "Expected a refusal that says \"${reason}\", but got: ${errors}")
    endif()
endfunction()
