# find_package(tracevic) defines the target tracevic::tracevic.

include(${CMAKE_CURRENT_LIST_DIR}/tracevic-dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tracevic-targets.cmake)
