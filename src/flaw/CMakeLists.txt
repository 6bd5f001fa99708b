# The archive is preferred: the shared library would load an XML parser and its tables at every start.
find_library(ARCHIVE_LIBRARY NAMES libarchive.a archive REQUIRED)
find_package(BZip2 REQUIRED)
pkg_check_modules(UNPACKERS REQUIRED IMPORTED_TARGET GLOBAL zlib liblzma libzstd nettle)
tracevic_layer(flaw tracevic_change ${ARCHIVE_LIBRARY} PkgConfig::UNPACKERS BZip2::BZip2)
