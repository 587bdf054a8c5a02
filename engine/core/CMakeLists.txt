carom_library(core src/angle.cpp src/file_watch.cpp src/transform.cpp src/vec2.cpp)
