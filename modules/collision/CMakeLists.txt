carom_library(collision src/placeholder.cpp)
target_link_libraries(carom_collision PUBLIC carom::core)
