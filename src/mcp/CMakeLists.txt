tracevic_layer(mcp tracevic_api)
target_compile_definitions(tracevic_mcp PRIVATE TRACEVIC_VERSION="${PROJECT_VERSION}")

if(TARGET mcp_test)
  add_dependencies(mcp_test tracevic)
  target_compile_definitions(mcp_test PRIVATE ${tree_locations} TRACEVIC_PROGRAM="$<TARGET_FILE:tracevic>")
endif()
