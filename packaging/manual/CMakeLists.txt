# The man page and the shell completions are written from the command line's own declarations.

add_executable(write_manual main.cpp bash.cpp man_page.cpp values.cpp zsh.cpp)
tracevic_warnings(write_manual)
target_compile_options(write_manual PRIVATE -O0)
target_link_libraries(write_manual PRIVATE tracevic_cli)
set_target_properties(write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(files tracevic.1 tracevic.bash tracevic.zsh)
foreach(file IN LISTS files)
  configure_file(${file}.in ${file}.in @ONLY)
  add_custom_command(OUTPUT ${file} COMMAND write_manual ${file} DEPENDS write_manual ${CMAKE_CURRENT_BINARY_DIR}/${file}.in)
endforeach()
add_custom_target(manual ALL DEPENDS ${files})
