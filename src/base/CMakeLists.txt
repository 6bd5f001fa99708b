find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
tracevic_layer(base fmt::fmt Threads::Threads PkgConfig::XXHASH PkgConfig::ZSTD)

# The trainer has LibTorch's threads, and builds without oneTBB.
if(TRACEVIC_TOOL)
  find_package(TBB REQUIRED)
  target_link_libraries(tracevic_base PRIVATE TBB::tbb)
else()
  set_source_files_properties(parallel.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
