#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "history/path_atlas.h"
#include "releases/digests.h"

#include "releases/subject.h"

namespace tracevic::releases {

/// What the code of one commit says about a change. Each number but the last is from 0 to 1.
struct Reading {
  static constexpr float kCloseFit = 0.9F;

  float found = 0;     // The share of the change's sites that could be judged.
  float applied = 0;   // Over those sites: 0 as before the change, 1 as after it.
  float fit = 0;       // Over those sites: how closely the code is one or the other.
  float best_fit = 0;  // Over all sites.
  float intact = 0;    // The share of the judged sites where the changed lines themselves are there, old or new.
  float misfit = 0;    // The weight of the tokens at the judged sites that are neither old nor new.

  bool has_change() const { return found >= 0.3F && applied >= 0.7F; }
  /// The new code is there to be seen, which says more than that the old code is missing.
  bool shows_change() const { return has_change() && fit >= 0.65F; }

  bool is_as_before() const { return found >= 0.7F && applied <= 0.1F && (fit >= kCloseFit || is_intact()); }
  /// The changed lines are there, old or new, in much the same surroundings.
  bool is_intact() const { return intact >= 0.99F && fit >= 0.7F; }
  /// Going from `parent` to this code wrote nothing at the sites but their old or new text.
  bool has_no_text_beyond(const Reading& parent) const { return misfit <= parent.misfit + 0.1F; }
  bool lacks_change() const { return found >= 0.3F && applied <= 0.3F; }
  bool has_the_code() const { return best_fit >= 0.65F; }
  bool lacks_the_code() const { return best_fit < 0.35F; }
};

/// Tells whether the code at any commit has one subject's change. Each blob is read once.
class Probe {
 public:
  Probe(history::History& history, const history::Ancestry& ancestry, history::PathAtlas& atlas, Digests& digests,
        Subject subject);

  const Subject& subject() const { return subject_; }
  const change::Patch& patch() const { return patch_; }
  /// The commits that led to the code that the subject was made on. A merge that left the files alone brought none.
  const BitSet& earlier() const { return earlier_; }
  Reading read(history::CommitNumber commit);
  /// From now on `read` looks only at the sites where the inducing commits wrote code, or at all if there are none,
  /// and any of them that is as before outweighs the rest.
  void require_sites_of(const history::Ancestry& ancestry, std::span<const history::CommitNumber> inducing);
  bool has_a_file(history::CommitNumber commit) const;
  bool has_same_files(history::CommitNumber commit, history::CommitNumber other) const;
  /// Reads the files of these commits in parallel, ahead of `read`, and returns the commits. If that is more than
  /// `most_bytes`, it reads and returns an even sample of them.
  std::vector<history::CommitNumber> prepare(const std::vector<history::CommitNumber>& commits, size_t most_bytes);
  /// Whether `commit` has other code than `parent` where it is read. If not, a reading that turns has only moved to a
  /// look-alike, in the same file or in the one that it was copied from.
  bool differs_at_sites(history::CommitNumber commit, history::CommitNumber parent);
  /// Whether a commit that takes the change out may be moving or replacing it: the change mostly added code, and
  /// the commit adds a fair amount in turn, in any file.
  bool may_replace(const git::Commit& commit);
  /// Looks for the code in the other files that `commit` changes, and reads those too from now on. Returns whether it
  /// is in one of them.
  bool follow_move(const git::Commit& commit);

 private:
  struct FileSites {
    std::vector<flaw::Site> sites;
    size_t bytes = 0;        // Of the file as the subject left it.
    size_t named_paths = 0;  // The paths after these are from `follow_move`.
    std::unordered_map<git::ObjectId, std::vector<flaw::Site::Match>> matches;  // By blob.
  };

  std::vector<flaw::Site::Match> match_all(const FileSites& file, const git::ObjectId& blob) const;
  const std::vector<flaw::Site::Match>& matches_in(FileSites& file, const git::ObjectId& blob);

  /// For each site of a file; none if the commit has it under none of its paths.
  std::vector<flaw::Site::Match> best_matches(size_t file, history::CommitNumber commit);

  history::History& history_;
  history::PathAtlas& atlas_;
  Digests& digests_;
  Subject subject_;
  change::Patch patch_;
  BitSet earlier_;
  std::vector<FileSites> files_;  // For each of the subject's files.
  std::unordered_set<const flaw::Site*> required_;
  std::unordered_set<git::ObjectId> dead_ends_;  // The commits at which `follow_move` found nothing.
};

}  // namespace tracevic::releases
