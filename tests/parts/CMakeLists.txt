carom_test(parts
    SOURCES blow_test.cpp editing_test.cpp posed_solid_test.cpp posing_test.cpp ragdoll_test.cpp
            ../examples/manual/parts.cpp
    LIBRARIES collision_scenes $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>)
