tracevic_layer(dossier tracevic_releases)
target_include_directories(tracevic_dossier PUBLIC ${PROJECT_SOURCE_DIR}/include)

if(TARGET dossier_test)
  add_dependencies(dossier_test tracevic)
  target_link_libraries(dossier_test PRIVATE tracevic_api)
  target_compile_definitions(dossier_test PRIVATE TRACEVIC_PROGRAM="$<TARGET_FILE:tracevic>")
endif()
