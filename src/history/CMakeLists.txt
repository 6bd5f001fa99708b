# The archive is preferred, so that an installed program has one library fewer to bring and to load.
find_library(SQLite3_LIBRARY NAMES libsqlite3.a sqlite3)
find_package(SQLite3 REQUIRED)
tracevic_layer(history tracevic_lang SQLite::SQLite3)
