# Each folder of src/ is one static library, and its tests are one program built from tests/<folder>/.

find_package(PkgConfig REQUIRED)

if(TRACEVIC_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_library(RAPIDCHECK rapidcheck REQUIRED)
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
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock_main ${RAPIDCHECK})
  if(TARGET tracevic_test_support)
    target_link_libraries(${name}_test PRIVATE tracevic_test_support)
  endif()
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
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
