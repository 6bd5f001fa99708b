#pragma once

#include <map>
#include <span>
#include <vector>

#include "history/chain.h"
#include "history/delta.h"

namespace tracevic::history {

struct TraceOptions {
  /// Whether the line is worth loading other files for. If not, it still follows a move that an earlier line found.
  bool opens_files = true;
  /// Changes within this many lines are kept as neighbours; -1 keeps none.
  int neighbour_distance = -1;
};

/// Follows lines back through history. It owns all that its chains point to. One thread uses it at a time, and a
/// chain can depend on which were traced before.
class Tracer {
 public:
  static constexpr size_t kMostSteps = 64;
  static constexpr size_t kMostOpenedFiles = 8;

  explicit Tracer(History& history) : history_(history) {}

  /// Loads the histories of these paths in their commits, in parallel. One with no revisions names no file.
  std::vector<const FileHistory*> open(const std::vector<std::pair<git::ObjectId, std::string>>& files);
  /// `text` is the line's text at `start`.
  Chain trace(LinePlace start, LineText text, const TraceOptions& options = {});

  /// All the histories loaded so far, in that order.
  const std::vector<FileHistoryPtr>& files() const { return files_; }

  /// Another file that a commit took lines out of.
  struct Donor {
    std::string path;
    DeltaPtr delta;
  };
  /// The likeliest donors for what `place`'s commit added to its file.
  const std::vector<Donor>& donors_of(const LinePlace& place);
  /// The same if they have been read, and else none.
  std::span<const Donor> known_donors(const Revision& revision) const {
    const auto found = donors_.find(&revision);
    return found == donors_.end() ? std::span<const Donor>() : found->second;
  }

 private:
  /// Where a chain goes on after a step; `file` is null where it ends.
  struct Source {
    LinePlace place;
    Chain::End end = Chain::End::kOrigin;
  };

  bool pass_untouched(LinePlace& place, LineText text, Chain& chain, float confidence, const TraceOptions& options);
  std::optional<LinePlace> in_renamed_parent(const LinePlace& place, const TraceOptions& options);
  Source explain(Step& step, const TraceOptions& options);
  std::optional<Source> find_in_donors(Step& step, int index, const LineMatch& to_beat, const TraceOptions& options);
  std::optional<Source> find_in_removals(Step& step, int index);
  const Delta& with_text(const LinePlace& place, const Revision::Parent& parent);
  const FileHistory* follow(const git::ObjectId& commit, const std::string& path, const TraceOptions& options);

  History& history_;
  std::vector<FileHistoryPtr> files_;
  std::map<std::pair<git::ObjectId, std::string>, const FileHistory*> opened_;
  size_t followed_ = 0;
  std::map<const Revision*, std::vector<Donor>> donors_;
  std::map<const Revision::Parent*, DeltaPtr> merge_deltas_;
};

}  // namespace tracevic::history
