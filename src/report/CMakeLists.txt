find_package(nlohmann_json REQUIRED)
tracevic_layer(report tracevic_releases nlohmann_json::nlohmann_json)
