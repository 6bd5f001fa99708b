find_package(SQLite3 REQUIRED)
tracevic_layer(history tracevic_git SQLite::SQLite3)
