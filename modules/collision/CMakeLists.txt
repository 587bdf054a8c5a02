find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)

carom_library(collision
    src/broad_phase/box_index.cpp
    src/broad_phase/bsp.cpp
    src/broad_phase/bvh.cpp
    src/broad_phase/pair_finder.cpp
    src/broad_phase/pairwise.cpp
    src/broad_phase/spatial_hash.cpp
    src/character/carried.cpp
    src/character/ground.cpp
    src/character/move.cpp
    src/character/platforms.cpp
    src/character/pushing.cpp
    src/character/surroundings.cpp
    src/character/sweep.cpp
    src/character/travel.cpp
    src/collide/contact_finder.cpp
    src/collide/inner_edges.cpp
    src/collide/verdict.cpp
    src/dynamics/articulation.cpp
    src/dynamics/conditioning.cpp
    src/dynamics/contact_batches.cpp
    src/dynamics/contact_graph.cpp
    src/dynamics/joint_elimination.cpp
    src/dynamics/joint_link.cpp
    src/dynamics/joint_matrix.cpp
    src/dynamics/joint_net.cpp
    src/dynamics/joint_plan.cpp
    src/dynamics/joint_solver.cpp
    src/dynamics/resting_solver.cpp
    src/dynamics/restitution.cpp
    src/dynamics/sleep.cpp
    src/geometry/area_meter.cpp
    src/geometry/cast.cpp
    src/geometry/check.cpp
    src/geometry/convex.cpp
    src/geometry/geometry.cpp
    src/geometry/outline.cpp
    src/geometry/proximity.cpp
    src/geometry/triangulate.cpp
    src/hitbox/form.cpp
    src/hitbox/hitbox.cpp
    src/hitbox/mass.cpp
    src/hitbox/material.cpp
    src/hitbox/part_table.cpp
    src/hitbox/tree.cpp
    src/impacts/impact_forecast.cpp
    src/impacts/impact_queue.cpp
    src/impacts/impact_search.cpp
    src/impacts/impact_solver.cpp
    src/impacts/impulse.cpp
    src/impacts/joint_flights.cpp
    src/impacts/joint_impacts.cpp
    src/impacts/joint_impulse.cpp
    src/impacts/neighbourhood.cpp
    src/impacts/time_of_impact.cpp
    src/model/contact_veto.cpp
    src/model/ignored_pairs.cpp
    src/model/joint.cpp
    src/model/strike_log.cpp
    src/query/explosion.cpp
    src/query/occupancy.cpp
    src/query/query_index.cpp
    src/query/search.cpp
    src/query/sides.cpp
    src/report/cells.cpp
    src/report/impact_events.cpp
    src/report/pair_scanner.cpp
    src/report/pose_sweep.cpp
    src/report/reporter.cpp
    src/report/touches.cpp
    src/simd/kernels.cpp
    src/simd/workers.cpp
    src/world/backend_joints.cpp
    src/world/backend_link.cpp
    src/world/characters.cpp
    src/world/core.cpp
    src/world/debug_lines.cpp
    src/world/describe.cpp
    src/world/edits.cpp
    src/world/fields.cpp
    src/world/joint_checks.cpp
    src/world/joint_edits.cpp
    src/world/joint_upkeep.cpp
    src/world/motion.cpp
    src/world/playback.cpp
    src/world/solver.cpp
    src/world/step.cpp
    src/world/world.cpp
    src/world/world_bodies.cpp
    src/world/world_characters.cpp
    src/world/world_explain.cpp
    src/world/world_filters.cpp
    src/world/world_hitboxes.cpp
    src/world/world_inspection.cpp
    src/world/world_joints.cpp
    src/world/world_motion.cpp
    src/world/world_parts.cpp
    src/world/world_queries.cpp
)
# Both let the compiler keep small structs in registers and choose without branching. Neither changes a result.
target_compile_options(carom_collision PRIVATE
    $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-trapping-math>
    $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=128 --param=inline-unit-growth=150>)
target_link_libraries(carom_collision PUBLIC carom::core PRIVATE hwy::hwy Threads::Threads)
# Highway includes the first once for each target. The others use the public vector functions, not the inline ones.
set_source_files_properties(src/simd/kernels.cpp src/geometry/geometry.cpp src/geometry/outline.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(src/world/debug_lines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
