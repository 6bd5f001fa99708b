tracevic_layer(dossier tracevic_releases)
target_include_directories(tracevic_dossier PUBLIC ${PROJECT_SOURCE_DIR}/include)
