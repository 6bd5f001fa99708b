#include "baselines/szz.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "baselines/blame.h"
#include "rank/find.h"

namespace tracevic::baselines {
namespace {

constexpr size_t kMostFilesInCommit = 20;
constexpr size_t kMostReasons = 3;
constexpr size_t kLongestText = 400;

size_t changed_lines(history::History& history, const git::Commit& commit) {
  size_t count = 0;
  for (const history::DeltaPtr& delta : deltas_of(history, file_edits(history, commit, commit.first_parent()))) {
    if (git::is_binary(delta->removed_text()) || git::is_binary(delta->added_text())) continue;
    for (const git::Hunk& hunk : delta->hunks()) count += hunk.old_count + hunk.new_count;
  }
  return count;
}

/// Adds a line to what speaks for `commit`, and the commit to the ranking if it is new there.
void credit(rank::Ranking& ranking, const git::CommitPtr& commit, std::string_view what, const std::string& path,
            int line, std::string_view text) {
  const auto is_it = [&](const rank::RankedCommit& ranked) { return ranked.commit->id == commit->id; };
  const auto known = std::ranges::find_if(ranking.commits, is_it);
  rank::RankedCommit& ranked =
      known != ranking.commits.end() ? *known : ranking.commits.emplace_back(rank::RankedCommit{commit});
  if (ranked.evidence.size() < kMostReasons)
    ranked.evidence.push_back({"blamed", fmt::format("{}: {}", what, trim(text).substr(0, kLongestText)), path, line});
}

class Szz {
 public:
  Szz(history::History& history, const change::Fix& fix, const SzzPolicy& policy)
      : history_(history), fix_(fix), policy_(policy), ranking_(rank::start_ranking(history.repository(), fix)) {}

  rank::Ranking run() {
    for (const change::Part& part : fix_.parts) {
      unknown_ += history_.repository().is_cut_off(part.commit->id) ? 1 : 0;
      std::vector<FileEdit> edits = file_edits(history_, *part.changes, part.commit->id, part.base());
      std::erase_if(edits, [&](const FileEdit& edit) {
        return !edit.blobs.before || (policy_.only_product && is_outside_product(edit.old_path));
      });
      const std::vector<history::DeltaPtr> deltas = deltas_of(history_, edits);
      for (size_t i = 0; i < edits.size(); ++i) blame_file(part.base(), edits[i], *deltas[i]);
    }
    std::ranges::sort(ranking_.commits, std::greater(), [&](const rank::RankedCommit& ranked) {
      return std::tuple(lines_[ranked.commit->id], ranked.commit->commit_time, ranked.commit->id);
    });
    if (unknown_ > 0) {
      ranking_.notes.emplace_back(
          "some lines were not blamed, because their history is cut off or unreadable; deepen a shallow clone with "
          "`git fetch --unshallow`");
    } else if (ranking_.commits.empty()) {
      ranking_.notes.emplace_back(suspects_ == 0 ? "the fix changes no line that this method blames"
                                                 : "this method passes over every commit that it blames here");
    }
    return std::move(ranking_);
  }

 private:
  void blame_file(const git::ObjectId& parent, const FileEdit& edit, const history::Delta& delta) {
    unknown_ += delta.readable() ? 0 : 1;
    if (!delta.readable()) return;
    const std::vector<SuspectLine> suspects = suspect_lines(history_.repository(), edit, delta, policy_.lines);
    suspects_ += suspects.size();
    std::vector<int> numbers(suspects.size());
    std::ranges::transform(suspects, numbers.begin(), &SuspectLine::number);
    const auto skips = [&](const git::Commit& commit, bool renames_file) {
      const bool is_meta_change = renames_file || commit.parents.size() > 1;
      return is_too_large(commit) || (policy_.skips == SzzPolicy::Skips::kMetaChanges && is_meta_change);
    };
    std::vector<Blamed> answers = blame(history_, parent, edit.old_path, numbers, {policy_.depth, skips});
    if (policy_.follows_edits) go_to_earliest_versions(history_, answers);
    for (size_t i = 0; i < answers.size(); ++i) {
      const git::CommitPtr& commit = answers[i].commit;
      unknown_ += commit ? 0 : 1;
      if (!commit || fix_.has_commit(commit->id) || is_too_large(*commit)) continue;
      ++lines_[commit->id];
      credit(ranking_, commit,
             !suspects[i].is_deleted ? "last changed a line next to what the fix inserts"
             : policy_.follows_edits ? "wrote the first version of a line that the fix changes"
                                     : "last changed a line that the fix changes",
             edit.old_path, suspects[i].number + 1, suspects[i].text);
    }
  }

  bool is_too_large(const git::Commit& commit) {
    if (policy_.skips == SzzPolicy::Skips::kNone || commit.parents.size() > 1) return false;
    const auto [known, is_new] = is_large_.try_emplace(commit.id);
    if (!is_new) return known->second;
    // A rename makes two changes one, so only between these bounds must renames be looked for.
    const size_t changes = history_.changes(commit)->files.size();
    return known->second = changes > 2 * kMostFilesInCommit ||
                           (changes > kMostFilesInCommit &&
                            file_edits(history_, commit, commit.first_parent()).size() > kMostFilesInCommit);
  }

  history::History& history_;
  const change::Fix& fix_;
  const SzzPolicy& policy_;
  rank::Ranking ranking_;
  std::map<git::ObjectId, size_t> lines_;
  std::map<git::ObjectId, bool> is_large_;
  size_t suspects_ = 0;
  size_t unknown_ = 0;
};

}  // namespace

rank::Ranking blame_fix(history::History& history, const change::Fix& fix, const SzzPolicy& policy) {
  return Szz(history, fix, policy).run();
}

rank::Ranking blame_top_lines(rank::Ranking ranked, size_t most) {
  ranked.commits.clear();
  ranked.selected.clear();
  ranked.none.reset();
  ranked.lines.resize(std::min(most, ranked.lines.size()));
  for (const rank::RootCauseLine& line : ranked.lines) {
    const auto last = std::ranges::find_if(line.timeline, [&](const rank::TimelineStep& step) {
      return step.kind != history::StepKind::kRenamed && !ranked.fix.has_commit(step.commit->id);
    });
    if (last != line.timeline.end())
      credit(ranked, last->commit, "last changed a likely root-cause line", line.path, line.line, line.text);
  }
  return ranked;
}

void pick_commits(history::History& history, rank::Ranking& ranking, SzzPolicy::Picks picks) {
  if (picks != SzzPolicy::Picks::kAll && ranking.commits.size() > 1) {
    std::vector<std::tuple<size_t, int64_t, int64_t>> merits;
    for (const rank::RankedCommit& ranked : ranking.commits) {
      const git::Commit& commit = *ranked.commit;
      const bool by_size = picks == SzzPolicy::Picks::kLargest && commit.parents.size() <= 1;
      merits.emplace_back(by_size ? changed_lines(history, commit) : 0, commit.commit_time, commit.author_time);
    }
    std::swap(ranking.commits.front(), ranking.commits[std::ranges::max_element(merits) - merits.begin()]);
    ranking.commits.resize(1);
  }
  for (const rank::RankedCommit& ranked : ranking.commits) ranking.selected.push_back(ranked.commit->id);
}

}  // namespace tracevic::baselines
