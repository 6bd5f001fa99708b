# The component `python`: the folder tracevic/ of a wheel. Inside it, the program and the shared libraries lie as they
# do under any prefix.

set(component COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/python/tracevic DESTINATION . ${component} PATTERN __pycache__ EXCLUDE)
install(TARGETS tracevic_python DESTINATION tracevic ${component})
install(TARGETS tracevic DESTINATION tracevic/bin ${component})

file(GLOB nanobind_notice ${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_notice} DESTINATION tracevic/share/doc/tracevic/notices/nanobind ${component})
# nanobind's hash map has its notice at the top of each header.
install(FILES ${NB_DIR}/ext/robin_map/include/tsl/robin_growth_policy.h
        DESTINATION tracevic/share/doc/tracevic/notices/robin-map ${component})
tracevic_install_others_code(/tracevic ${component})
