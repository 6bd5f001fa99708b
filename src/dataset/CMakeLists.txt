find_package(nlohmann_json REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
tracevic_layer(dataset tracevic_rank nlohmann_json::nlohmann_json ${CSV_LIBRARY})
