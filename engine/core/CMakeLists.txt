carom_library(core src/angle.cpp src/transform.cpp src/vec2.cpp)
