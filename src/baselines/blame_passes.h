#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/history.h"

namespace tracevic::baselines {

/// A line that has not been blamed on a commit yet.
struct BlameLine {
  int answer;  // Which of the lines that were asked about it is.
  int asked;   // Its number then.
  int number;  // Its number in the revision that now holds it.
};

/// A revision of a file that lines may have come from.
struct BlameSource {
  std::string path;
  git::ObjectId blob;
  history::DeltaPtr delta;  // To the revision that holds the lines.
  git::ObjectId commit;     // One that has the source; if empty, it is this revision of a log that is already open.
  int log = 0;
  int revision = 0;
};

/// The ways in which one revision can pass the blame for its lines on to an earlier one.
class BlamePasses {
 public:
  using HandOn = std::function<void(const BlameSource&, const BlameLine&)>;

  /// `asked` is the blob that was asked about. As in git, moves are found by the lines' text there.
  BlamePasses(history::History& history, const git::ObjectId& asked, const std::string& path, const git::ObjectId& blob,
              std::vector<BlameLine> lines, HandOn hand_on)
      : history_(history),
        asked_(asked),
        path_(path),
        blob_(blob),
        lines_(std::move(lines)),
        hand_on_(std::move(hand_on)) {}

  void untouched(const BlameSource& source);
  /// Lines in which only white space changed.
  void respaced(const BlameSource& source);
  /// Lines that are at all like one of the source's.
  void guessed(const BlameSource& source);
  /// Runs of lines that the source has anywhere.
  void moved(const BlameSource& source);
  /// Longer runs that a file in `parent` has, if `commit` changed that file and it is none of `own`.
  void copied(const git::Commit& commit, const git::ObjectId& parent, std::span<const BlameSource> own);

  /// The lines that no pass has handed on.
  const std::vector<BlameLine>& left() const { return lines_; }

 private:
  void pass(const BlameSource& source, const std::function<std::optional<int>(int number)>& old_number_of);
  void pass_runs(std::span<const BlameSource> sources, int least_weight);
  std::string text_of(const git::ObjectId& blob) const;

  history::History& history_;
  git::ObjectId asked_;
  const std::string& path_;
  git::ObjectId blob_;
  std::vector<BlameLine> lines_;
  HandOn hand_on_;
};

/// What a commit did to one file, which it may have renamed.
struct FileEdit {
  std::string old_path;
  std::string path;
  history::DeltaKey blobs;
};

/// The files that differ between `parent` and `commit`, with renames as git finds them: the SZZ variants are defined by
/// what git shows.
std::vector<FileEdit> file_edits(history::History& history, const git::Commit& commit, const git::ObjectId& parent);

/// The same for given changes. Renames are found only if they are a commit's.
std::vector<FileEdit> file_edits(history::History& history, const history::Changes& changes,
                                 const git::ObjectId& commit, const git::ObjectId& parent);

/// The deltas of `edits`, in their order.
std::vector<history::DeltaPtr> deltas_of(history::History& history, const std::vector<FileEdit>& edits);

}  // namespace tracevic::baselines
