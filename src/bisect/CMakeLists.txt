tracevic_layer(bisect tracevic_rank)

if(TARGET bisect_test)
  add_dependencies(bisect_test tracevic)
  target_link_libraries(bisect_test PRIVATE tracevic_api)
  target_compile_definitions(bisect_test PRIVATE TRACEVIC_PROGRAM="$<TARGET_FILE:tracevic>")
endif()
