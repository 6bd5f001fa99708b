cmake_minimum_required(VERSION 3.22)
project(tracevic_example LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(tracevic 0.1 REQUIRED)
endif()

add_executable(advisory advisory.cpp)
target_link_libraries(advisory PRIVATE tracevic::tracevic)
