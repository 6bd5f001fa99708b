include(${PROJECT_SOURCE_DIR}/cmake/tree-sitter.cmake)
tracevic_layer(code tracevic_base tree_sitter)

find_package(nlohmann_json REQUIRED)
tracevic_bench(parse_rate tracevic_code tracevic_git nlohmann_json::nlohmann_json)
