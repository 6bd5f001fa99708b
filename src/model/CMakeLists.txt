find_package(fmt REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8)

tracevic_layer(model tracevic_base)
target_link_libraries(tracevic_model PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json PkgConfig::PCRE2)
target_compile_options(tracevic_model PRIVATE -ftree-vectorize)

# tracevic_kernels(NAME FLAG...) adds a copy of the kernels for one family of vector units. They are optimised in every
# build type and never at link time: eigen_kernels.cpp says why.
function(tracevic_kernels name)
  add_library(tracevic_kernels_${name} OBJECT kernels/eigen_kernels.cpp)
  target_include_directories(tracevic_kernels_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(tracevic_kernels_${name} PRIVATE Eigen3::Eigen)
  target_compile_definitions(tracevic_kernels_${name} PRIVATE NDEBUG Eigen=Eigen_${name}
                             TRACEVIC_KERNELS=kernels_${name} TRACEVIC_KERNELS_NAME="${name}")
  target_compile_options(tracevic_kernels_${name} PRIVATE -O2 -fno-lto ${ARGN})
  target_sources(tracevic_model PRIVATE $<TARGET_OBJECTS:tracevic_kernels_${name}>)
endfunction()

tracevic_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  tracevic_kernels(avx2 -mavx2 -mfma)
  tracevic_kernels(avx512 -mavx512f -mavx512dq -mfma)
  set_source_files_properties(kernels.cpp PROPERTIES COMPILE_DEFINITIONS TRACEVIC_X86_KERNELS)
endif()

# Compiler caches do not see through .incbin, so the file's hash goes on the command line.
file(GLOB default_model CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/default.safetensors)
if(default_model)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${default_model})
  file(SHA1 ${default_model} hash)
  set_source_files_properties(default_model.cpp PROPERTIES COMPILE_OPTIONS "-fno-lto;-frandom-seed=${hash}"
                              COMPILE_DEFINITIONS "TRACEVIC_DEFAULT_MODEL=\"${default_model}\"")
endif()
