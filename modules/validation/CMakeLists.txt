carom_library(validation
    src/comparison.cpp
    src/contact_check.cpp
    src/encounter.cpp
    src/free_run.cpp
    src/joint_replay.cpp
    src/ledger.cpp
    src/live_check.cpp
    src/mirror.cpp
    src/moment.cpp
    src/motion_check.cpp
    src/replay.cpp
    src/surface_replay.cpp
    src/validation.cpp)
target_link_libraries(carom_validation PUBLIC carom::collision)
