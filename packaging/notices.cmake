# Run by `cmake --install`. Installs the notices of others' code: the `fetched_notices`, and those of the system
# packages that own the files `compiled_in` and `bundled`.

function(install_notice file name)
  file(REAL_PATH ${file} original)
  file(INSTALL ${original} DESTINATION ${CMAKE_INSTALL_PREFIX}/share/doc/tracevic/notices TYPE FILE RENAME ${name})
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()

foreach(notice IN LISTS fetched_notices)
  string(REGEX REPLACE ".*/\\.deps/([^/]+)/.*" "\\1" name ${notice})
  if(notice MATCHES "/unicode/LICENSE$")
    string(APPEND name -unicode)
  endif()
  install_notice(${notice} ${name})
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
  install_notice(${notice} ${source})

  # A Debian notice leaves the texts of common licences to another folder.
  file(READ ${notice} text)
  string(REGEX MATCHALL "common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" licences "${text}")
  foreach(licence IN LISTS licences)
    if(EXISTS /usr/share/${licence})
      string(REPLACE "/" "-" name ${licence})
      install_notice(/usr/share/${licence} ${name})
    endif()
  endforeach()
endforeach()
