# Only so that it stays compiled; scripts/sanitize links it.
add_library(plain_threads OBJECT plain_threads.cpp)
tracevic_warnings(plain_threads)
target_link_libraries(plain_threads PRIVATE tracevic_base)
