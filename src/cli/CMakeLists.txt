find_package(CLI11 REQUIRED)
tracevic_layer(cli tracevic_mcp CLI11::CLI11)
target_compile_definitions(tracevic_cli PRIVATE TRACEVIC_VERSION="${PROJECT_VERSION}")

add_executable(tracevic main.cpp)
tracevic_warnings(tracevic)
target_link_libraries(tracevic PRIVATE tracevic_cli)

if(TARGET cli_test)
  add_dependencies(cli_test tracevic)
  target_compile_definitions(cli_test PRIVATE TRACEVIC_PROGRAM="$<TARGET_FILE:tracevic>")
endif()

if(TRACEVIC_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/fuzz ${PROJECT_BINARY_DIR}/tests/fuzz)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/sanitize ${PROJECT_BINARY_DIR}/tests/sanitize)
endif()
