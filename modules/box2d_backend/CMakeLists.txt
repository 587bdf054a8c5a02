find_package(box2d CONFIG QUIET)
if(NOT box2d_FOUND OR box2d_VERSION VERSION_LESS 2.4.1
   OR (box2d_VERSION VERSION_GREATER_EQUAL 3 AND box2d_VERSION VERSION_LESS 3.1))
    message(STATUS "Neither Box2D 2.4 nor 3.1 or later was found: building without the Box2D backend")
    return()
endif()
message(STATUS "Building the Box2D backend on Box2D ${box2d_VERSION}")

carom_library(box2d_backend
    src/box2d_backend.cpp
    src/constraint_v${box2d_VERSION_MAJOR}.cpp
    src/convex.cpp
    src/linkage.cpp
    src/simulation_v${box2d_VERSION_MAJOR}.cpp)
target_link_libraries(carom_box2d_backend PUBLIC carom::collision PRIVATE box2d::box2d)
target_compile_definitions(carom_box2d_backend
    PUBLIC CAROM_HAS_BOX2D=1
    PRIVATE BOX2D_MINOR=${box2d_VERSION_MINOR} BOX2D_PACKAGE_VERSION="${box2d_VERSION}")
