carom_test(interface
    SOURCES explain_test.cpp world_calls_test.cpp ../examples/manual/recipes.cpp
    LIBRARIES collision_scenes carom::fitting)
carom_test(engine_calls DISPLAY SOURCES collider_calls_test.cpp engine_calls_test.cpp LIBRARIES carom::collision_plugin)
