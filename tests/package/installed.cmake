# Packs the build with CPack, unpacks it somewhere else, and uses it from there.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -C ${CONFIG} -B packed -D CPACK_PACKAGE_FILE_NAME=carom)
file(ARCHIVE_EXTRACT INPUT ${WORK}/packed/carom.tar.gz DESTINATION "${WORK}/moved here")
file(REMOVE_RECURSE ${WORK}/packed)
set(prefix "${WORK}/moved here/carom")
list(PREPEND PREFIXES ${prefix})

file(GLOB_RECURSE package_files ${prefix}/*.cmake)
foreach(file IN LISTS package_files)
    file(READ ${file} text)
    string(FIND "${text}" "${SOURCE}" place)
    if(NOT place EQUAL -1)
        message(FATAL_ERROR "${file} names the source tree")
    endif()
endforeach()

run(${prefix}/bin/carom --version)
if(GAME)
    # The build tree's own assets lie above this folder, and the game would find those too.
    run(${prefix}/bin/carom-arcade --autoplay --frames 10 --assets share/carom/assets)
endif()

if(BRIDGE)
    # The bridge needs none of what the file readers do.
    set(only_sfml ${bare})
    list(REMOVE_ITEM only_sfml -DCMAKE_DISABLE_FIND_PACKAGE_SFML=ON)
    build_and_run(own_loop -DWAY=installed -DCOMPONENT=sfml_bridge ${only_sfml})
endif()
build_and_run(server -DWAY=installed -DCOMPONENT=collision ${bare})
expect_refusal(misspelt "no component \"colision\".*collision_plugin" -DWAY=installed -DCOMPONENT=colision)
expect_refusal(lacking "needs SFML" -DWAY=installed -DCOMPONENT=engine ${bare})

set(project release_1_0)
build_and_run(release_1_0)
