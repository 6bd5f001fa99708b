# The .deb and the .tar.gz that CPack makes in build/packages.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME tracevic-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "find the commit that introduced a vulnerability")
set(CPACK_PACKAGE_DESCRIPTION "Given the commit that fixed a flaw in a C or C++ repository, tracevic ranks the
commits that may have introduced it and lists the releases that it affects.")
set(CPACK_PACKAGE_CONTACT "Tracevic maintainers <maintainers@users.noreply.tracevic.example>" CACHE STRING "The packages' maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

include(CPack)
