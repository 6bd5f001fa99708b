# The module tracevic._native. packaging/python.cmake joins it to the files of tracevic/.

# pip brings Python and nanobind. Any other build takes them from the project's own Python tools.
if(NOT SKBUILD)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/python-tools COMMAND_ERROR_IS_FATAL ANY)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.deps/python-tools/bin/python)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(tracevic_python NB_SUPPRESS_WARNINGS ${sources})
tracevic_warnings(tracevic_python)
target_link_libraries(tracevic_python PRIVATE tracevic_api)
target_compile_definitions(tracevic_python PRIVATE TRACEVIC_VERSION="${PROJECT_VERSION}")
# Other modules have their own SQLite and tree-sitter, so ours are hidden.
target_link_options(tracevic_python PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set_target_properties(tracevic_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib/tracevic
                                                 BUILD_WITH_INSTALL_RPATH ON)

if(TRACEVIC_TESTS)
  add_test(NAME python COMMAND ${PROJECT_SOURCE_DIR}/tests/python/run ${PROJECT_BINARY_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT_MODIFICATION "${test_environment}")
endif()
