include(${PROJECT_SOURCE_DIR}/cmake/tree-sitter.cmake)
tracevic_layer(lang tracevic_git tree_sitter)

find_package(nlohmann_json REQUIRED)
tracevic_bench(parse_rate tracevic_lang nlohmann_json::nlohmann_json)
