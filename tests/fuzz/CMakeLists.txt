# fuzz_test holds every source here, so that all of them stay compiled. Only scripts/sanitize asks for fuzzer.
tracevic_tests(fuzz tracevic_mcp)

add_executable(fuzzer EXCLUDE_FROM_ALL $<FILTER:$<TARGET_OBJECTS:fuzz_test>,EXCLUDE,_test\\.cpp>)
add_dependencies(fuzzer fuzz_test)
target_link_libraries(fuzzer PRIVATE tracevic_mcp tracevic_test_support GTest::gtest -fsanitize=fuzzer)
set_target_properties(fuzzer PROPERTIES LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
