# What is installed, and where. The paths are the same under every prefix, so an installed tree can be moved.

add_subdirectory(manual)
add_custom_target(installable DEPENDS tracevic tracevic_library manual)

# The run path is linked in from the start. CMake would otherwise keep room for it with empty entries, and those load
# libraries from the current folder.
set_target_properties(tracevic PROPERTIES INSTALL_RPATH $ORIGIN/../lib/tracevic INSTALL_RPATH_USE_LINK_PATH ON
                                          BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS tracevic DESTINATION bin)

# tracevic_install_link(FOLDER NAME) installs git-NAME as a link to NAME, for `git tracevic`.
function(tracevic_install_link folder name)
  file(CREATE_LINK ${name} ${CMAKE_CURRENT_BINARY_DIR}/git-${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/git-${name} DESTINATION ${folder})
endfunction()

set(manual ${CMAKE_CURRENT_BINARY_DIR}/manual)
tracevic_install_link(bin tracevic)
install(FILES ${manual}/tracevic.1 DESTINATION share/man/man1)
tracevic_install_link(share/man/man1 tracevic.1)
install(FILES ${manual}/tracevic.bash DESTINATION share/bash-completion/completions RENAME tracevic)
tracevic_install_link(share/bash-completion/completions tracevic)
# Under /usr, Debian's zsh looks in a folder of another name.
install(CODE [[
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$")
    set(zsh_folder vendor-completions)
  endif()
]])
install(FILES ${manual}/tracevic.zsh DESTINATION share/zsh/\${zsh_folder} RENAME _tracevic)
install(FILES manual/git-tracevic.zsh DESTINATION share/zsh/\${zsh_folder} RENAME _git-tracevic)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/tracevic)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/hooks/prepare-commit-msg DESTINATION share/tracevic/hooks)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tracevic-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS tracevic_library EXPORT tracevic-targets DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/tracevic DESTINATION include)
install(EXPORT tracevic-targets NAMESPACE tracevic:: DESTINATION lib/cmake/tracevic)
install(FILES tracevic-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/tracevic-config-version.cmake
              ${PROJECT_SOURCE_DIR}/cmake/tracevic-dependencies.cmake DESTINATION lib/cmake/tracevic)

# One file from each system package that has code inside the program.
set(compiled_in ${SQLite3_LIBRARY} ${ARCHIVE_LIBRARY} ${LIBGIT2_ARCHIVE})
foreach(name CLI/CLI.hpp eigen3/Eigen/Core fmt/core.h nlohmann/json.hpp xxhash.h)
  unset(header)
  find_file(header ${name} NO_CACHE)
  if(header)
    list(APPEND compiled_in ${header})
  endif()
endforeach()
get_property(fetched_notices GLOBAL PROPERTY tracevic_fetched_notices)

# tracevic_install_others_code(FOLDER INSTALL-OPTION...) installs the program's shared libraries and the notices, under
# that folder of the prefix.
function(tracevic_install_others_code folder)
  install(CODE "
    set(root \"\${CMAKE_INSTALL_PREFIX}${folder}\")
    set(program [[$<TARGET_FILE:tracevic>]])
    set(compiled_in [[${compiled_in}]])
    set(fetched_notices [[${fetched_notices}]])
    set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
  " SCRIPT bundle.cmake SCRIPT notices.cmake ${ARGN})
endfunction()
tracevic_install_others_code("")

if(TARGET tracevic_python)
  include(python.cmake)
endif()
include(archives.cmake)

tracevic_tests(packaging tracevic_cli)
if(TARGET packaging_test)
  add_dependencies(packaging_test installable)
  target_compile_definitions(packaging_test PRIVATE ${tree_locations} TRACEVIC_CXX="${CMAKE_CXX_COMPILER}"
                                                    TRACEVIC_CXX_FLAGS="${CMAKE_CXX_FLAGS}")
endif()
