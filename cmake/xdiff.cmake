# Takes git's diff engine out of the system's static libgit2, as the one object of the library `xdiff`.
# libgit2's public diff is not used: it first hashes both texts with SHA-1, and loads TLS at start-up.

find_library(LIBGIT2_ARCHIVE libgit2.a REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${LIBGIT2_ARCHIVE})

# The linker keeps only what these two functions need. libgit2's error reports would bring in all the rest, so
# src/git/line_diff.cpp stands in for them.
set(object ${CMAKE_CURRENT_BINARY_DIR}/xdiff.o)
execute_process(COMMAND ${CMAKE_LINKER} -r -u xdl_diff -u git_allocator_global_init --wrap=git_error_set
                        --wrap=git_error_set_oom ${LIBGIT2_ARCHIVE} -o ${object}.new COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${object}.new ${object} ONLY_IF_DIFFERENT)
add_library(xdiff OBJECT IMPORTED GLOBAL)
set_target_properties(xdiff PROPERTIES IMPORTED_OBJECTS ${object})
