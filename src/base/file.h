#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tracevic::inline base {

/// The whole file. Throws Error with the system's reason.
std::string read_file(const std::filesystem::path& path);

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

}  // namespace tracevic::inline base
