tracevic_layer(evidence tracevic_flaw)

set(weights_file ${PROJECT_SOURCE_DIR}/models/shortlist.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights_file})
file(READ ${weights_file} weights)
configure_file(shortlist_weights.h.in ${PROJECT_BINARY_DIR}/generated/evidence/shortlist_weights.h @ONLY)
set_source_files_properties(shortlist.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)

if(TARGET evidence_test)
  target_compile_definitions(evidence_test PRIVATE ${tree_locations})
endif()
