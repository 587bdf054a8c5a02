# Every public header must compile both before and after <windows.h>, with all of its macros. Those that include SFML
# take part if SFML was found.
file(GLOB folders ${PROJECT_SOURCE_DIR}/engine/include ${PROJECT_SOURCE_DIR}/engine/core/include
     ${PROJECT_SOURCE_DIR}/modules/*/include)
set(includes "")
foreach(folder IN LISTS folders)
    file(GLOB_RECURSE headers RELATIVE ${folder} ${folder}/*.hpp)
    if(NOT CAROM_BUILD_SFML_BRIDGE)
        list(FILTER headers EXCLUDE REGEX sfml)
    endif()
    foreach(header IN LISTS headers)
        string(APPEND includes "#include <${header}>\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT before.cpp CONTENT "${includes}#include <windows.h>\n")
# MinGW's standard library defines NOMINMAX, which would hide the macros min and max.
file(CONFIGURE OUTPUT after.cpp CONTENT "#undef NOMINMAX\n#include <windows.h>\n${includes}")

add_library(windows-headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/before.cpp ${CMAKE_CURRENT_BINARY_DIR}/after.cpp
            polygon.cpp)
carom_configure(windows-headers)
set_target_properties(windows-headers PROPERTIES UNITY_BUILD OFF)
target_include_directories(windows-headers PRIVATE ${folders})
if(CAROM_BUILD_SFML_BRIDGE)
    target_link_libraries(windows-headers PRIVATE ${CAROM_SFML_GRAPHICS})
endif()
