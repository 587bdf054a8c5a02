find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
carom_library(collision ${sources})
target_link_libraries(carom_collision PUBLIC carom::core PRIVATE hwy::hwy Threads::Threads)
