# carom-hash needs nothing but the collision library, so any build can be checked, also one without the tests.
add_library(collision_scenes STATIC ../collision/scenes.cpp)
carom_configure(collision_scenes)
target_include_directories(collision_scenes PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(collision_scenes PUBLIC carom::collision)

add_executable(carom-hash main.cpp)
carom_configure(carom-hash)
target_link_libraries(carom-hash PRIVATE collision_scenes)

set(pinned ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt)
add_custom_target(check-hashes COMMAND carom-hash --check ${pinned} VERBATIM USES_TERMINAL)
add_custom_target(pin-hashes COMMAND carom-hash --pin ${pinned} VERBATIM)

if(CAROM_BUILD_TESTS)
    add_test(NAME hashes COMMAND carom-hash --check ${pinned})
else()
    set_target_properties(collision_scenes carom-hash PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
