carom_test(saved_worlds
    SOURCES bad_bytes_test.cpp desync_test.cpp loading_test.cpp showcase.cpp versions_test.cpp
            ../examples/manual/saved_worlds.cpp ../fuzz/saved_world.cpp
    LIBRARIES collision_scenes $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>)
target_compile_definitions(test-saved_worlds PRIVATE CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# It starts its processes with fork().
if(UNIX)
    carom_test(netplay
        SOURCES ../examples/netplay/netplay_test.cpp ../examples/netplay/fight.hpp ../examples/netplay/link.hpp
                ../examples/netplay/peers.hpp ../examples/netplay/session.hpp
        LIBRARIES carom::collision)
endif()
