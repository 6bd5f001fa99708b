tracevic_layer(api tracevic_bisect tracevic_dossier tracevic_dataset tracevic_report)

# What other projects link: the objects of this folder and of all that it uses, in one archive.
get_target_property(objects tracevic_model SOURCES)
list(FILTER objects INCLUDE REGEX TARGET_OBJECTS:tracevic_kernels)
list(APPEND objects $<TARGET_OBJECTS:tree_sitter> $<TARGET_OBJECTS:xdiff>)
foreach(layer base git lang history change flaw evidence model rank baselines releases bisect dataset dossier report api)
  list(APPEND objects $<TARGET_OBJECTS:tracevic_${layer}>)
endforeach()
add_library(tracevic_library STATIC ${objects})
add_library(tracevic::tracevic ALIAS tracevic_library)
set_target_properties(tracevic_library PROPERTIES OUTPUT_NAME tracevic EXPORT_NAME tracevic LINKER_LANGUAGE CXX)
target_compile_features(tracevic_library INTERFACE cxx_std_17)
target_include_directories(tracevic_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                      $<INSTALL_INTERFACE:include>)
include(${PROJECT_SOURCE_DIR}/cmake/tracevic-dependencies.cmake)
target_link_libraries(tracevic_library INTERFACE PkgConfig::TRACEVIC_DEPENDENCIES Threads::Threads tracevic::csv)

# The reports are tested on what the library finds.
if(TARGET api_test)
  target_link_libraries(report_test PRIVATE tracevic_api)
  add_dependencies(api_test tracevic)
  target_compile_definitions(api_test PRIVATE TRACEVIC_PROGRAM="$<TARGET_FILE:tracevic>")
endif()
