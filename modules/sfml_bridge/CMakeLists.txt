carom_library(sfml_bridge src/debug_draw.cpp src/fitter.cpp src/fixed_step.cpp src/follow.cpp)
target_include_directories(carom_sfml_bridge PRIVATE ${PROJECT_SOURCE_DIR}/engine/compat)
target_link_libraries(carom_sfml_bridge PUBLIC carom::collision carom::fitting ${CAROM_SFML_GRAPHICS})
