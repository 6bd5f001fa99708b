# Finds what libtracevic.a links with, both here and in the projects that use an installed copy.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TRACEVIC_DEPENDENCIES REQUIRED QUIET IMPORTED_TARGET GLOBAL
                  fmt libarchive libdeflate libpcre2-8 libxxhash libzstd sqlite3 tbb)

# libcsv has no file for pkg-config.
if(NOT TARGET tracevic::csv)
  find_library(CSV_LIBRARY csv REQUIRED)
  add_library(tracevic::csv UNKNOWN IMPORTED GLOBAL)
  set_target_properties(tracevic::csv PROPERTIES IMPORTED_LOCATION ${CSV_LIBRARY})
endif()
