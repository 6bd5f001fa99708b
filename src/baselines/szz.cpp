#include "baselines/szz.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "baselines/blame.h"
#include "baselines/blame_passes.h"
#include "git/path.h"
#include "lang/conventions.h"
#include "lang/outline.h"
#include "rank/find.h"

namespace tracevic::baselines {
namespace {

constexpr size_t kMostFilesInCommit = 20;
constexpr size_t kMostReasons = 3;
constexpr size_t kLongestText = 400;
// As in a unified diff.
constexpr int kContext = 3;

/// A line to blame. Its number counts from 0, in the file before the fix.
struct SuspectLine {
  int number;
  std::string text;
  bool is_deleted;
};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Whether a line is neither blank nor only a comment.
bool has_code(std::string_view path, const lang::Lines& lines, int line) {
  const std::string_view text = trim(lines.text(line));
  return !text.empty() && !lines.is_comment(line) && !lang::looks_like_comment(path, text);
}

/// Whether the hunk adds code to a function that it does not add whole. In an unknown language, any code counts.
bool extends_function(std::string_view path, const history::Delta& delta, int index,
                      std::span<const lang::Definition> definitions) {
  const git::Hunk& hunk = delta.hunks()[index];
  for (int line = hunk.new_start; line < hunk.new_end(); ++line) {
    const auto around = std::ranges::lower_bound(definitions, line, {}, &lang::Definition::last_line);
    const bool in_old_function = around != definitions.end() && around->first_line <= line &&
                                 around->kind == lang::Definition::Kind::kFunction &&
                                 (around->first_line < hunk.new_start || around->last_line >= hunk.new_end());
    if ((in_old_function || !lang::language_for(path).is_known()) &&
        has_code(path, delta.added().lines, delta.added_index(index, line)))
      return true;
  }
  return false;
}

void add_context(git::Repository& repository, const FileEdit& edit, const history::Delta& delta,
                 std::vector<SuspectLine>& suspects) {
  const std::vector<git::Hunk>& hunks = delta.hunks();
  if (std::ranges::count(hunks, 0, &git::Hunk::old_count) == 0) return;
  const git::BlobPtr before = repository.blob(edit.blobs.before);
  const git::BlobPtr after = repository.blob(edit.blobs.after);
  if (!before || !after) return;
  const std::vector<std::string_view> lines = split(*before, '\n');
  const std::vector<lang::Definition> definitions = lang::outline(*after, lang::language_for(edit.path));
  // Changes whose contexts touch are one block.
  for (int first = 0, last = 0; first < hunks.size(); first = ++last) {
    while (last + 1 < hunks.size() && hunks[last + 1].old_start - hunks[last].old_end() <= 2 * kContext) ++last;
    bool only_adds = true;
    bool extends = false;
    for (int hunk = first; hunk <= last; ++hunk) {
      only_adds &= hunks[hunk].old_count == 0;
      extends |= extends_function(edit.path, delta, hunk, definitions);
    }
    if (!only_adds || !extends) continue;
    const int end = std::min<int>(hunks[last].old_end() + kContext, lines.size());
    for (int line = std::max(0, hunks[first].old_start - kContext); line < end; ++line) {
      if (!trim(lines[line]).empty()) suspects.push_back({line, std::string(lines[line]), false});
    }
  }
  std::ranges::sort(suspects, {}, &SuspectLine::number);
}

/// The lines to blame, in ascending order. `delta` is that of `edit`.
std::vector<SuspectLine> suspect_lines(git::Repository& repository, const FileEdit& edit, const history::Delta& delta,
                                       LineChoice choice) {
  std::vector<SuspectLine> suspects;
  if (git::is_binary(delta.removed_text()) || git::is_binary(delta.added_text())) return suspects;
  const lang::Lines& removed = delta.removed().lines;
  for (int index = 0; index < removed.size(); ++index) {
    if (choice == LineChoice::kDeleted || has_code(edit.old_path, removed, index))
      suspects.push_back({delta.old_line_of(index), std::string(removed.text(index)), true});
  }
  if (choice == LineChoice::kWithContext) add_context(repository, edit, delta, suspects);
  return suspects;
}

/// Whether the file is a test, a document or a part of the build, as TSE-SZZ defines them.
bool is_outside_product(std::string_view path) {
  const std::string name = to_lower(git::name_of(path));
  const lang::FileKind kind = lang::kind_of(path);
  return kind == lang::FileKind::kTest || kind == lang::FileKind::kDocument || name.starts_with("test") ||
         name.starts_with('.') || is_among(git::extension_of(name), {".txt", ".svg", ".css", ".ini"}) ||
         (kind == lang::FileKind::kOther && git::stem_of(name) == "makefile");
}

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
  ranked.origins.clear();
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
