#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "base/error.h"

namespace tracevic::inline base {
namespace {

std::string system_reason() {
  return std::generic_category().message(errno);
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string bytes;
  std::array<char, 1U << 16U> block;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error(fmt::format("cannot read {}: {}", path.string(), system_reason()));
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text = read_file(path);
  if (text.find('\0') < 8000) throw Error(path.string() + " is not UTF-8 text", "save it as UTF-8");
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), staging_(fmt::format("{}.{}.part", path_.string(), getpid())) {
  descriptor_ = open(std::filesystem::absolute(path_).parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ < 0 && errno == EOPNOTSUPP) {  // NFS has no unnamed files.
    descriptor_ = open(staging_.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666);
    named_ = true;
  }
  if (descriptor_ < 0) fail();
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  if (named_) unlink(staging_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) fail();
}

void AtomicFile::commit() {
  if (fsync(descriptor_) != 0) fail();
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
  if (!named_ && linkat(AT_FDCWD, self.c_str(), AT_FDCWD, staging_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
  named_ = true;
  if (std::rename(staging_.c_str(), path_.c_str()) != 0) fail();
  named_ = false;
}

void AtomicFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", path_.string(), system_reason()));
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

TemporaryFolder::TemporaryFolder()
    : cleanup_([this] { remove(); },
               [this] {
                 std::string name = absolute(std::filesystem::temp_directory_path()) / "tracevic-XXXXXX";
                 if (mkdtemp(name.data()) == nullptr)
                   throw Error(fmt::format("cannot make {}: {}", name, system_reason()),
                               "set TMPDIR to another folder");
                 path_ = name;
               }) {}

void TemporaryFolder::remove() const {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace tracevic::inline base
