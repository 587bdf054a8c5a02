carom_test(characters
    SOURCES cell_test.cpp complaint_test.cpp mover_test.cpp pushing_test.cpp riding_test.cpp terrain_test.cpp
            ../examples/manual/characters.cpp
    LIBRARIES collision_scenes $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>)
