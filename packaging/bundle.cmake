# Run by `cmake --install`. Copies the uncommon shared libraries that `program` needs to where its run path points under
# `root`, and lists their originals in `bundled`.

# Any Debian or Ubuntu system has these once git is installed.
set(ordinary_libraries "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z|zstd|xxhash|pcre2-8))\\.so")

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR bundled
     PRE_EXCLUDE_REGEXES "${ordinary_libraries}")
foreach(library IN LISTS bundled)
  file(REAL_PATH ${library} original)
  cmake_path(GET library FILENAME name)
  file(INSTALL ${original} DESTINATION ${root}/lib/tracevic TYPE FILE RENAME ${name})
endforeach()
