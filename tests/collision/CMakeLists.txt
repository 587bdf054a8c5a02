find_package(Threads REQUIRED)

carom_test(collision
    SOURCES crowd_test.cpp determinism_test.cpp error_test.cpp geometry_test.cpp hit_test.cpp hitbox_test.cpp
            kernels_test.cpp lasting_contact_test.cpp lasting_touch_test.cpp level_test.cpp mixed_scene_test.cpp
            pitfalls_test.cpp query_test.cpp shape_kernel_test.cpp sweep_test.cpp tile_run_test.cpp
            ../examples/manual/collision.cpp
    LIBRARIES collision_scenes carom_test_geos $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>)
carom_test(surfaces
    SOURCES body_options_test.cpp explosion_test.cpp field_test.cpp filter_test.cpp material_test.cpp
            ../examples/manual/surfaces.cpp
    LIBRARIES collision_scenes $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>)
add_test(NAME floors COMMAND ${CMAKE_COMMAND} -DSOURCES=${PROJECT_SOURCE_DIR}/modules/collision/src
                             -P ${CMAKE_CURRENT_SOURCE_DIR}/floors_test.cmake)
carom_test(joints SOURCES joint_test.cpp joint_solver_test.cpp joint_machines_test.cpp joint_ragdoll_test.cpp
                          ../examples/manual/joints.cpp
           LIBRARIES collision_scenes)
carom_test(allocation SOURCES allocation_test.cpp LIBRARIES collision_scenes)
carom_test(threads THREADS
           SOURCES bucket_sorter_test.cpp regions_test.cpp thread_trials_test.cpp threads_test.cpp workers_test.cpp
           LIBRARIES collision_scenes Threads::Threads)
foreach(test IN ITEMS test-collision test-threads)
    target_include_directories(${test} PRIVATE ${PROJECT_SOURCE_DIR}/modules/collision/src)
endforeach()
