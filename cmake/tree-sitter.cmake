# Builds tree-sitter and its grammars as the library tree_sitter, from what scripts/fetch-grammars puts in .deps/.

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-grammars RESULT_VARIABLE fetch_status)
if(NOT fetch_status EQUAL 0)
  message(FATAL_ERROR "scripts/fetch-grammars could not fetch tree-sitter and its grammars")
endif()

set(runtime ${PROJECT_SOURCE_DIR}/.deps/tree-sitter-0.25.1/vendor/tree-sitter/lib)
set(c_grammar ${PROJECT_SOURCE_DIR}/.deps/tree-sitter-c-0.24.1/src)
set(cpp_grammar ${PROJECT_SOURCE_DIR}/.deps/tree-sitter-cpp-0.23.4/src)
file(GLOB notices ${PROJECT_SOURCE_DIR}/.deps/tree-sitter-*/LICENSE)
set_property(GLOBAL APPEND PROPERTY tracevic_fetched_notices ${notices} ${runtime}/src/unicode/LICENSE)

add_library(tree_sitter STATIC ${runtime}/src/lib.c ${c_grammar}/parser.c ${cpp_grammar}/parser.c
                               ${cpp_grammar}/scanner.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include PRIVATE ${runtime}/src)
target_compile_definitions(tree_sitter PRIVATE _POSIX_C_SOURCE=200112L _DEFAULT_SOURCE)
set_target_properties(tree_sitter PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
