add_library(laws STATIC
    trial.cpp laws.cpp scenery.cpp
    impact_laws.cpp flight_laws.cpp contact_laws.cpp stack_laws.cpp crowd_laws.cpp seam_laws.cpp
    swing_laws.cpp joint_laws.cpp surface_laws.cpp)
carom_configure(laws)
carom_keep_fast(laws)
target_link_libraries(laws PUBLIC carom::collision)

carom_test(laws SOURCES laws_test.cpp sleep_test.cpp stress_test.cpp LIBRARIES laws)
carom_test(solver SOURCES cliff_test.cpp container_test.cpp locality_test.cpp fault_test.cpp LIBRARIES laws)

find_package(CLI11 REQUIRED)
add_executable(carom-laws main.cpp)
carom_configure(carom-laws)
target_link_libraries(carom-laws PRIVATE laws CLI11::CLI11 $<TARGET_NAME_IF_EXISTS:carom::box2d_backend>)
# CLI11 takes several times longer to compile when optimised, and the work is done elsewhere.
target_compile_options(carom-laws PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
