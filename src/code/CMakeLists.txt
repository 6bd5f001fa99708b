include(${PROJECT_SOURCE_DIR}/cmake/tree-sitter.cmake)
tracevic_layer(code tracevic_base tree_sitter)

find_package(nlohmann_json REQUIRED)
add_executable(parse_rate EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/parse_rate.cpp)
tracevic_warnings(parse_rate)
target_link_libraries(parse_rate PRIVATE tracevic_code tracevic_git nlohmann_json::nlohmann_json)
