carom_library(fitting
    src/pixel_mask.cpp)
target_link_libraries(carom_fitting PUBLIC carom::collision)
