#include "flaw/tree.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "git/path.h"

namespace tracevic::flaw {
namespace {

namespace fs = std::filesystem;
using Wanted = std::function<bool(std::string_view)>;
using Receive = std::function<void(const std::string&, git::BlobPtr)>;

constexpr size_t kBytesAtOnce = 32U << 20U;
constexpr size_t kBlock = 64U << 10U;

/// What could hold code and is not read.
struct Skipped {
  std::vector<std::string> links, archives;

  void see_file(const std::string& path) {
    for (const char* ending :
         {".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".zip", ".jar", ".whl", ".crate"}) {
      if (path.ends_with(ending)) archives.push_back(path);
    }
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> all;
    if (!links.empty())
      all.push_back(
          fmt::format("symbolic links were not followed: {}, such as {}", links.size(), std::ranges::min(links)));
    if (!archives.empty()) {
      all.push_back(fmt::format("archives inside the tree were not opened: {}, such as {}", archives.size(),
                                std::ranges::min(archives)));
    }
    return all;
  }
};

git::BlobPtr read_if_possible(const fs::path& file) {
  try {
    return fs::file_size(file) > kLargestTreeFile ? nullptr : std::make_shared<const std::string>(read_file(file));
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

void read_folder(const fs::path& root, const Wanted& wanted, const Receive& receive, Skipped& skipped) {
  std::vector<std::string> paths;
  try {
    for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
      std::string path = entry->path().lexically_relative(root);
      if (git::name_of(path) == ".git") {
        entry.disable_recursion_pending();
      } else if (entry->is_symlink()) {
        skipped.links.push_back(std::move(path));
      } else if (entry->is_regular_file()) {
        skipped.see_file(path);
        if (wanted(path)) paths.push_back(std::move(path));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot read all of {}: {}", root.string(), error.code().message()));
  }
  parallel_for(paths.size(), [&](size_t i) { receive(paths[i], read_if_possible(root / paths[i])); });
}

/// While it lives, this thread's locale is UTF-8. libarchive gives names in the locale's encoding, or else not at all.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  static locale_t utf8() {
    static const locale_t only = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return only;
  }

  locale_t previous_ = uselocale(utf8());
};

class Archive {
 public:
  explicit Archive(const fs::path& file) : file_(file) {
    for (const auto support :
         {archive_read_support_format_tar, archive_read_support_format_zip, archive_read_support_filter_gzip,
          archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd})
      support(reader_.get());
    check(archive_read_open_filename(reader_.get(), file.c_str(), kBlock));
  }

  void read(const Wanted& wanted, const Receive& receive, Skipped& skipped) {
    std::vector<std::pair<std::string, git::BlobPtr>> waiting;
    const auto hand_over = [&] {
      parallel_for(waiting.size(), [&](size_t i) { receive(waiting[i].first, waiting[i].second); });
      waiting.clear();
    };
    uint64_t handed_over = 0;
    archive_entry* entry = nullptr;
    for (size_t entries = 1; check(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF; ++entries) {
      if (entries > kMostArchiveEntries) refuse(fmt::format("it has over {} entries", kMostArchiveEntries));
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr) refuse(fmt::format("the name of entry {} cannot be read", entries));
      const std::string path = fs::path(name).lexically_normal();
      const uint64_t declared = std::max<la_int64_t>(0, archive_entry_size(entry));
      count(declared);
      if (archive_entry_filetype(entry) == AE_IFLNK) skipped.links.push_back(path);
      if (archive_entry_filetype(entry) != AE_IFREG) continue;
      skipped.see_file(path);
      if (wanted(path)) waiting.emplace_back(path, declared > kLargestTreeFile ? nullptr : read_entry(declared));
      if (unpacked_ - handed_over < kBytesAtOnce) continue;
      hand_over();
      handed_over = unpacked_;
    }
    hand_over();
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    throw Error(fmt::format("cannot read {} as an archive: {}", file_.string(), reason),
                "give a folder, or a tar or zip file");
  }

  la_ssize_t check(la_ssize_t status) const {
    const char* reason = archive_error_string(reader_.get());
    if (status < 0 && status != ARCHIVE_WARN) refuse(reason == nullptr ? "it is damaged" : reason);
    return status;
  }

  void count(uint64_t bytes) {
    unpacked_ += std::min(bytes, kMostUnpackedBytes + 1);
    if (unpacked_ > kMostUnpackedBytes) refuse(fmt::format("it unpacks to over {} GiB", kMostUnpackedBytes >> 30U));
  }

  git::BlobPtr read_entry(uint64_t declared) {
    std::string text;
    std::array<char, kBlock> block;
    for (la_ssize_t size = 1; size > 0 && text.size() <= kLargestTreeFile; text.append(block.data(), size)) {
      size = check(archive_read_data(reader_.get(), block.data(), block.size()));
      if (size < 0) refuse("a file in it is damaged");
    }
    count(text.size() - std::min<uint64_t>(declared, text.size()));
    return text.size() > kLargestTreeFile ? nullptr : std::make_shared<const std::string>(std::move(text));
  }

  fs::path file_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(), archive_read_free};
  uint64_t unpacked_ = 0;
};

}  // namespace

std::vector<std::string> read_tree(const fs::path& root, const Wanted& wanted, const Receive& receive) {
  if (!exists(root)) throw Error(fmt::format("there is no folder or archive at {}", root.string()));
  Skipped skipped;
  if (is_directory(root)) {
    read_folder(root, wanted, receive, skipped);
  } else {
    const Utf8Locale locale;
    Archive(root).read(wanted, receive, skipped);
  }
  return skipped.notes();
}

}  // namespace tracevic::flaw
