# Each folder of src/ is one static library, and its tests are one program built from tests/<folder>/.

find_package(PkgConfig REQUIRED)

if(TRACEVIC_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  set(tree_locations TRACEVIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TRACEVIC_BUILD_DIR="${PROJECT_BINARY_DIR}")

  # Tests get a home of their own, so that the user's git configuration, cache and current repository play no part.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests/home)
  set(test_environment XDG_CONFIG_HOME XDG_CACHE_HOME TRACEVIC_CACHE_DIR TRACEVIC_CACHE_MB NO_COLOR
      GIT_CONFIG_GLOBAL GIT_CONFIG_COUNT
      GIT_CONFIG_PARAMETERS GIT_DIR GIT_COMMON_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_DEFAULT_HASH)
  list(TRANSFORM test_environment APPEND =unset:)
  list(APPEND test_environment HOME=set:${PROJECT_BINARY_DIR}/tests/home GIT_CONFIG_NOSYSTEM=set:1)
endif()

function(tracevic_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-sign-compare
                                           $<$<BOOL:${TRACEVIC_WERROR}>:-Werror>)
endfunction()

# tracevic_tests(NAME LIBRARY...) builds tests/NAME/*.cpp as NAME_test.
function(tracevic_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  if(NOT TRACEVIC_TESTS OR NOT sources)
    return()
  endif()
  add_executable(${name}_test ${sources})
  tracevic_warnings(${name}_test)
  target_compile_options(${name}_test PRIVATE -O0)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock_main)
  if(TARGET tracevic_test_support)
    target_link_libraries(${name}_test PRIVATE tracevic_test_support)
  endif()
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${test_environment}")
endfunction()

# tracevic_bench(NAME LIBRARY...) builds bench/NAME.cpp: with the tests, or when it is asked for by name.
function(tracevic_bench name)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/bench/${name}.cpp)
  tracevic_warnings(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${TRACEVIC_TESTS}>>)
endfunction()

# tracevic_layer(NAME LIBRARY...) builds the current folder, but for main.cpp, as tracevic_NAME, with its tests.
function(tracevic_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(tracevic_${name} STATIC ${sources})
  tracevic_warnings(tracevic_${name})
  target_include_directories(tracevic_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(tracevic_${name} PUBLIC ${ARGN})
  tracevic_tests(${name} tracevic_${name})
endfunction()
