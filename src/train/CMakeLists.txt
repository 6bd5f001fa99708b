# LibTorch is found by its files. Its own CMake package would also demand a matching CUDA toolkit, which code that only
# calls the library does not need.
set(TRACEVIC_TORCH_PREFIX "" CACHE PATH "A folder with LibTorch's include/ and lib/, such as PyTorch's package folder")
find_path(torch_headers ATen/Context.h HINTS ${TRACEVIC_TORCH_PREFIX} PATH_SUFFIXES include NO_CACHE)
find_library(torch_cpu torch_cpu HINTS ${TRACEVIC_TORCH_PREFIX} PATH_SUFFIXES lib NO_CACHE)
if(NOT torch_headers OR NOT torch_cpu)
  message(FATAL_ERROR "LibTorch was not found. Install libtorch-dev and libopenblas0-openmp, or set TRACEVIC_TORCH_PREFIX.")
endif()
get_filename_component(torch_folder ${torch_cpu} DIRECTORY)
find_library(torch_c10 c10 PATHS ${torch_folder} NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(torch_cuda torch_cuda PATHS ${torch_folder} NO_DEFAULT_PATH NO_CACHE)
message(STATUS "LibTorch: ${torch_cpu}")

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(TOML_HEADERS toml++/toml.h REQUIRED)

tracevic_layer(train tracevic_model)
target_include_directories(tracevic_train SYSTEM PRIVATE ${TOML_HEADERS})
get_filename_component(torch_headers ${torch_headers} ABSOLUTE)
if(NOT torch_headers IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  # For these files alone, because the folder may hold another release of fmt.
  set_source_files_properties(device.cpp optimizer.cpp torch_ops.cpp
                              PROPERTIES COMPILE_OPTIONS "-isystem${torch_headers}")
endif()
target_compile_options(tracevic_train PRIVATE -ftree-vectorize)
target_link_libraries(tracevic_train PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json ${torch_cpu} ${torch_c10})
# LibTorch finds what it needs by its own run path, which the linker cannot always follow.
target_link_options(tracevic_train INTERFACE LINKER:--allow-shlib-undefined)
if(torch_cuda)
  # Nothing calls this library by name: it registers its kernels when it is loaded.
  target_link_libraries(tracevic_train PRIVATE "-Wl,--push-state,--no-as-needed,${torch_cuda},--pop-state")
endif()

add_executable(tracevic-train main.cpp)
tracevic_warnings(tracevic-train)
target_link_libraries(tracevic-train PRIVATE tracevic_train CLI11::CLI11)

if(TARGET train_test)
  add_dependencies(train_test tracevic-train)
  target_compile_definitions(train_test PRIVATE TRACEVIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                TRACEVIC_TRAIN="$<TARGET_FILE:tracevic-train>")
endif()
