# Gives a target Highway: its library, which chooses a vector target at run time, or with CAROM_SIMD_TARGET only its
# headers.
function(carom_use_highway target)
    if(CAROM_SIMD_TARGET STREQUAL "auto")
        find_package(hwy CONFIG REQUIRED)
        target_link_libraries(${target} PRIVATE hwy::hwy)
        return()
    endif()

    set(names scalar sse4 avx2 avx512 neon)
    set(macros HWY_SCALAR HWY_SSE4 HWY_AVX2 HWY_AVX3 HWY_NEON)
    list(FIND names "${CAROM_SIMD_TARGET}" place)
    if(place EQUAL -1)
        list(JOIN names ", " names)
        message(FATAL_ERROR "CAROM_SIMD_TARGET is \"${CAROM_SIMD_TARGET}\", and must be one of: auto, ${names}")
    endif()
    list(GET macros ${place} macro)
    target_compile_definitions(${target} PRIVATE CAROM_SIMD_TARGET=${macro})

    # The headers are the same for every system, so a cross-build can use those of the machine that it runs on. They
    # are copied, because the folder that holds them has that machine's C library too.
    find_path(CAROM_HIGHWAY_INCLUDE_DIR hwy/highway.h PATHS /usr/include /usr/local/include
              CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)
    file(REAL_PATH ${CAROM_HIGHWAY_INCLUDE_DIR}/hwy headers)
    file(COPY ${headers}/ DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/highway/hwy)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/highway)
endfunction()
