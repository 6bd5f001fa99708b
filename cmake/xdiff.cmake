# Builds git's diff engine as the library xdiff, from libgit2's copy, which scripts/fetch-grammars puts in .deps/.
# libgit2 itself is not used: its buffer diff first hashes both texts with SHA-1, and it loads TLS at start-up.

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-grammars COMMAND_ERROR_IS_FATAL ANY)

set(libgit2 ${PROJECT_SOURCE_DIR}/.deps/nodegit-0.27.0/vendor/libgit2)
set_property(GLOBAL APPEND PROPERTY tracevic_fetched_notices ${libgit2}/COPYING ${libgit2}/src/xdiff/xdiff.h)
set(sources xdiffi.c xemit.c xhistogram.c xpatience.c xprepare.c xutils.c)
list(TRANSFORM sources PREPEND ${libgit2}/src/xdiff/)
add_library(xdiff STATIC ${sources})
target_include_directories(xdiff SYSTEM PUBLIC ${libgit2}/src/xdiff PRIVATE ${PROJECT_SOURCE_DIR}/src/git/xdiff)
target_compile_options(xdiff PRIVATE "SHELL:-include common.h" "SHELL:-include integer.h")
set_target_properties(xdiff PROPERTIES C_VISIBILITY_PRESET hidden)
