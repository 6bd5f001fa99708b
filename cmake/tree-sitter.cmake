# Builds tree-sitter and its grammars as the library tree_sitter, from what scripts/fetch-grammars puts in .deps/.

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-grammars RESULT_VARIABLE fetch_status)
if(NOT fetch_status EQUAL 0)
  message(FATAL_ERROR "scripts/fetch-grammars could not fetch tree-sitter and its grammars")
endif()

set(runtime ${PROJECT_SOURCE_DIR}/.deps/tree-sitter-0.25.1/vendor/tree-sitter/lib)
file(GLOB notices ${PROJECT_SOURCE_DIR}/.deps/tree-sitter-*/LICENSE)
set_property(GLOBAL APPEND PROPERTY tracevic_fetched_notices ${notices} ${runtime}/src/unicode/LICENSE)

add_library(tree_sitter STATIC ${runtime}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include PRIVATE ${runtime}/src)
target_compile_definitions(tree_sitter PRIVATE _POSIX_C_SOURCE=200112L _DEFAULT_SOURCE)
set_target_properties(tree_sitter PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)

foreach(grammar c-0.24.1 cpp-0.23.4 java-0.23.5 python-0.25.0 go-0.25.0 rust-0.24.0 javascript-0.25.0
                typescript-0.23.2/typescript typescript-0.23.2/tsx)
  set(folder ${PROJECT_SOURCE_DIR}/.deps/tree-sitter-${grammar}/src)
  file(GLOB sources ${folder}/*.c)
  target_sources(tree_sitter PRIVATE ${sources})
  # Each grammar is written against its own copy of tree-sitter's headers.
  set_source_files_properties(${sources} PROPERTIES INCLUDE_DIRECTORIES ${folder})
endforeach()
