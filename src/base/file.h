#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/cleanup.h"

namespace tracevic::inline base {

/// The whole file. Throws Error with the system's reason.
std::string read_file(const std::filesystem::path& path);

/// The same without a byte-order mark, for a file that people save. Throws Error if it is not text.
std::string read_text(const std::filesystem::path& path);

/// Writes all the bytes to an open file. If it returns false, `errno` says why.
bool write_all(int descriptor, std::string_view bytes);

/// A file that appears under its name whole or not at all. Until `commit` it has no name, so not even `kill -9`
/// leaves a part of it behind.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string staging_;  // The name that it has just before the final rename.
  int descriptor_ = -1;
  bool named_ = false;
};

/// Replaces `path` through an AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A new folder that only this user can read. It is removed with this object, or when a signal ends the program.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder() { remove(); }

  const std::filesystem::path& path() const { return path_; }

 private:
  void remove() const;

  std::filesystem::path path_;
  Cleanup cleanup_;
};

}  // namespace tracevic::inline base
