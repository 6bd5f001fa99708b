include(${PROJECT_SOURCE_DIR}/cmake/tree-sitter.cmake)
tracevic_layer(code tracevic_base tree_sitter)
