# Run by `cmake --install`. Installs the notices of others' code: the `fetched_notices`, and those of the system
# packages that own the files `compiled_in` and `bundled`.

set(notices ${root}/share/doc/tracevic/notices)

foreach(notice IN LISTS fetched_notices)
  string(REGEX REPLACE ".*/\\.deps/([^/]+)/.*" "\\1" package ${notice})
  cmake_path(GET notice PARENT_PATH folder)
  cmake_path(GET folder FILENAME part)
  if(part STREQUAL package)
    set(part "")
  endif()
  file(INSTALL ${notice} DESTINATION ${notices}/${package}/${part})
endforeach()

foreach(file IN LISTS compiled_in bundled)
  # dpkg may know the file under /lib or under /usr/lib.
  string(REGEX REPLACE "^/usr" "" ending ${file})
  execute_process(COMMAND dpkg-query --search *${ending} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  set(notice /usr/share/doc/${package}/copyright)
  if(NOT package OR NOT EXISTS ${notice})
    message(WARNING "No copyright notice was found for ${file}. Add one before you pass this copy on.")
    continue()
  endif()
  execute_process(COMMAND dpkg-query --show [[--showformat=${source:Package}_${source:Version}]] ${package}
                  OUTPUT_VARIABLE source)
  string(REGEX REPLACE "_[0-9]+:" "_" source ${source})
  file(INSTALL ${notice} DESTINATION ${notices}/${source})

  # A Debian notice leaves the texts of common licences to another folder.
  file(READ ${notice} text)
  string(REGEX MATCHALL "common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" licences "${text}")
  foreach(licence IN LISTS licences)
    if(EXISTS /usr/share/${licence})
      file(INSTALL /usr/share/${licence} DESTINATION ${notices}/common-licenses FOLLOW_SYMLINK_CHAIN)
    endif()
  endforeach()
endforeach()
