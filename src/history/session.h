#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <mutex>

#include "history/history.h"
#include "history/source_file.h"

namespace tracevic::history {

/// What the fixes of one run share: open repositories and bounded caches. Any thread may use it.
class Session {
 public:
  /// The arguments are as in SharedHistory.
  explicit Session(const std::filesystem::path& cache_dir = {}, uint64_t cache_limit = UINT64_MAX,
                   Progress index_progress = {});

  /// The repository that holds `path`. The few most recently used stay open.
  std::shared_ptr<History> open(const std::filesystem::path& path);

  /// Says that the repository is needed no more. It closes once nobody holds it.
  void close(const std::filesystem::path& path);
  /// Writes what has been learnt of the open repositories to their indexes.
  void save() const;

  SharedParses& parses() { return parses_; }
  Work& work() { return shared_.work; }

 private:
  SharedHistory shared_;
  SharedParses parses_;
  mutable std::mutex mutex_;
  std::list<std::pair<std::filesystem::path, std::shared_ptr<History>>> open_;  // The most recent is first.
};

}  // namespace tracevic::history
