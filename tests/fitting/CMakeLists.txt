add_library(carom_test_masks STATIC masks.cpp)
carom_configure(carom_test_masks)
target_link_libraries(carom_test_masks PUBLIC carom::fitting carom_test_geos)

carom_test(fitting SOURCES pieces_test.cpp bounds_test.cpp ../examples/manual/fitting.cpp LIBRARIES carom_test_masks)
