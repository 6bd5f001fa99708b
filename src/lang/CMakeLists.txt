include(${PROJECT_SOURCE_DIR}/cmake/tree-sitter.cmake)
tracevic_layer(lang tracevic_git tree_sitter)
file(GLOB language_sources CONFIGURE_DEPENDS */*.cpp)
target_sources(tracevic_lang PRIVATE ${language_sources})

find_package(nlohmann_json REQUIRED)
tracevic_bench(parse_rate tracevic_history nlohmann_json::nlohmann_json)
