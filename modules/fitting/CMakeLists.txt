carom_library(fitting
    src/accuracy/area.cpp
    src/accuracy/queries.cpp
    src/accuracy/truth.cpp
    src/allowance.cpp
    src/budget.cpp
    src/convex.cpp
    src/cover.cpp
    src/enclose.cpp
    src/fit.cpp
    src/patchwork.cpp
    src/pixel_mask.cpp
    src/region.cpp
    src/source.cpp
    src/wrap.cpp)
target_link_libraries(carom_fitting PUBLIC carom::collision)
carom_keep_fast(carom_fitting)
