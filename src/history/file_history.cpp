#include "history/file_history.h"

#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "base/text.h"
#include "history/predecessor.h"

namespace tracevic::history {
namespace {

constexpr size_t kMostPaths = 32;
constexpr size_t kFirstBatch = 32;
constexpr std::string_view kRestoringWords[] = {"revert", "reapply", "restore",   "reinstate",
                                                "re-add", "readd",   "bring back"};

/// Sizes are known only after loading, so each batch is as long as the largest delta so far makes safe.
std::vector<DeltaPtr> deltas_within_limit(History& history, std::span<const DeltaKey> keys) {
  history.repository().prefetch(blobs_of(keys));
  std::vector<DeltaPtr> deltas;
  size_t total = 0;
  size_t largest = 1;
  for (size_t batch = kFirstBatch; deltas.size() < keys.size() && total < kMostChangedBytes;) {
    for (DeltaPtr& delta : history.deltas(keys.subspan(deltas.size(), std::min(batch, keys.size() - deltas.size())))) {
      const size_t size =
          delta->removed_text().size() + delta->added_text().size() + delta->hunks().size() * sizeof(git::Hunk);
      if (total < kMostChangedBytes) deltas.push_back(std::move(delta));
      total += size;
      largest = std::max(largest, size);
    }
    batch = std::min(kFirstBatch * batch, 1 + (kMostChangedBytes - std::min(total, kMostChangedBytes)) / largest);
  }
  deltas.resize(keys.size(), std::make_shared<const Delta>("", lang::language_for("")));
  return deltas;
}

class Loader {
 public:
  explicit Loader(History& history) : history_(history) {}

  FileHistory load(const git::ObjectId& commit, std::string_view path) {
    if (add_log(commit, path) == kNoRevision) return {};
    for (size_t i = 0; i < file_.revisions.size(); ++i) {
      if (file_.revisions[i].parents.empty() && file_.paths.size() < kMostPaths) continue_before(i);
    }
    file_.revisions = in_topological_order(std::move(file_.revisions), 0,
                                           [](Revision::Parent& parent) -> int& { return parent.revision; });
    load_deltas();
    return std::move(file_);
  }

 private:
  /// Adds the revisions that are not yet known. Returns the newest.
  int add_log(const git::ObjectId& commit, std::string_view path) {
    const std::shared_ptr<const PathLog> log = history_.path_log(commit, path);
    if (log->revisions.empty()) return kNoRevision;
    const uint64_t path_hash = hash_text(path);
    const size_t known = file_.revisions.size();
    std::vector<int> numbers;
    for (const PathRevision& logged : log->revisions) {
      numbers.push_back(
          numbers_.try_emplace(hash_mix(path_hash, logged.commit.hash()), file_.revisions.size()).first->second);
      if (numbers.back() < file_.revisions.size()) continue;
      file_.revisions.push_back(
          {logged.commit, logged.blob, logged.time, static_cast<int>(file_.paths.size()), logged.is_merge});
    }
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] < known) continue;
      for (const int parent : log->revisions[i].parents)
        file_.revisions[numbers[i]].parents.push_back({numbers[parent]});
    }
    file_.paths.emplace_back(path);
    return numbers.front();
  }

  /// Joins a revision that created its path to the history of the file that it came from, if any.
  void continue_before(size_t created) {
    const git::CommitPtr commit = history_.repository().commit(file_.revisions[created].commit);
    for (const git::ObjectId& parent : commit->parents) {
      const auto earlier =
          find_predecessor(history_, *commit, parent, file_.path_of(created), file_.revisions[created].blob);
      if (const git::ObjectId last = earlier->path.empty() || earlier->copied
                                         ? before_deletion(*commit, parent, file_.path_of(created))
                                         : git::ObjectId()) {
        const int restored = add_log(last, std::string(file_.path_of(created)));
        if (restored != kNoRevision) file_.revisions[created].parents.push_back({restored});
        continue;
      }
      const int head = earlier->path.empty() ? kNoRevision : add_log(parent, earlier->path);
      if (head == kNoRevision) continue;
      file_.revisions[created].parents.push_back({head});
      file_.revisions[created].arrival = earlier->copied ? Revision::Arrival::kCopied : Revision::Arrival::kRenamed;
    }
  }

  /// If the message of `commit` says that it brings a deleted file back, the last commit that had it.
  git::ObjectId before_deletion(const git::Commit& commit, const git::ObjectId& parent, const std::string& path) {
    const std::string message = to_lower(commit.subject());
    const auto is_said = [&](std::string_view word) { return message.find(word) != std::string::npos; };
    if (std::ranges::none_of(kRestoringWords, is_said) &&
        commit.message.find("This reverts commit") == std::string::npos)
      return {};
    return history_.last_holder(parent, path);
  }

  void load_deltas() {
    std::vector<DeltaKey> keys;
    for (Revision& revision : file_.revisions) {
      if (revision.parents.empty()) revision.parents.push_back({kNoRevision});
      for (const Revision::Parent& parent : revision.parents) {
        const git::ObjectId before =
            parent.revision == kNoRevision ? git::ObjectId() : file_.revisions[parent.revision].blob;
        keys.push_back(delta_key(before, revision.blob, file_.paths[revision.path], revision.is_merge));
      }
    }
    std::vector<DeltaPtr> deltas = deltas_within_limit(history_, keys);
    auto next = deltas.begin();
    for (Revision& revision : file_.revisions) {
      for (Revision::Parent& parent : revision.parents) parent.delta = std::move(*next++);
    }
  }

  History& history_;
  FileHistory file_;
  std::unordered_map<uint64_t, int> numbers_;  // By path and commit.
};

}  // namespace

FileHistoryPtr load_file_history(History& history, const git::ObjectId& commit, std::string_view path) {
  return std::make_shared<const FileHistory>(Loader(history).load(commit, path));
}

}  // namespace tracevic::history
