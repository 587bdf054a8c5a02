# A game adds the source tree, and builds it as shared libraries.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

build_and_run(game -DWAY=subdirectory -DCOMPONENT=collision_plugin -DCAROM=${SOURCE} -DBUILD_SHARED_LIBS=ON)
expect_refusal(lacking "without: SFML" -DWAY=subdirectory -DCAROM=${SOURCE} -DCAROM_BUILD_ENGINE=ON ${bare})
