#include "baselines/blame_passes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/keep_best.h"
#include "base/text.h"
#include "baselines/line_likeness.h"
#include "git/path.h"

namespace tracevic::baselines {
namespace {

// Git's thresholds, in letters and digits, for a run that moved within a file and between files.
constexpr int kLeastMoved = 20;
constexpr int kLeastCopied = 40;
constexpr size_t kMostOtherFiles = 64;

/// The first hunk that ends after `line`, or else the end.
auto hunk_at(const std::vector<git::TextHunk>& hunks, int line) {
  return std::ranges::upper_bound(hunks, line, {}, &git::Hunk::new_end);
}

/// Whether `line` is among `text`'s. Both end in a newline.
bool has_line(std::string_view text, const std::string& line) {
  return text.starts_with(line) || text.find('\n' + line) != std::string_view::npos;
}

/// Each renamed file's new path, by its old one.
std::map<std::string, std::string> renames(git::Repository& repository, const git::ObjectId& commit,
                                           const git::ObjectId& parent) {
  const std::string listing = repository.run(
      {"diff-tree", "-r", "-z", "-M", "-l1000", "--diff-filter=R", "--name-status", parent.hex(), commit.hex()});
  const std::vector<std::string_view> fields = split(listing, '\0');
  std::map<std::string, std::string> paths;
  for (size_t i = 0; i + 2 < fields.size(); i += 3) paths.emplace(fields[i + 1], fields[i + 2]);
  return paths;
}

}  // namespace

void BlamePasses::pass(const BlameSource& source, const std::function<std::optional<int>(int)>& old_number_of) {
  std::erase_if(lines_, [&](const BlameLine& line) {
    const std::optional<int> old = old_number_of(line.number);
    if (old) hand_on_(source, {line.answer, line.asked, *old});
    return old.has_value();
  });
}

std::string BlamePasses::text_of(const git::ObjectId& blob) const {
  const git::BlobPtr text = history_.repository().blob(blob);
  return text ? *text : "";
}

void BlamePasses::untouched(const BlameSource& source) {
  if (!source.delta->readable()) return;
  pass(source, [&](int number) {
    const history::Delta::Place place = source.delta->place_of(number);
    return place.added ? std::nullopt : std::optional(place.old_line);
  });
}

void BlamePasses::respaced(const BlameSource& source) {
  if (lines_.empty()) return;
  // The delta can mostly tell that no line will pass, which saves reading the files.
  if (const history::Delta& delta = *source.delta; !delta.added_text().empty()) {
    const std::string removed = without_space(delta.removed_text());
    const auto may_pass = [&](const BlameLine& line) {
      const int index = delta.added_index(delta.place_of(line.number).hunk, line.number);
      return has_line(removed, without_space(std::string(delta.added().lines.text(index)) + '\n'));
    };
    if (removed.empty() || std::ranges::none_of(lines_, may_pass)) return;
  }
  const std::vector<git::TextHunk> hunks =
      git::diff_lines(without_space(text_of(source.blob)), without_space(text_of(blob_)));
  pass(source, [&](int number) -> std::optional<int> {
    const auto next = hunk_at(hunks, number);
    if (next != hunks.end() && next->new_start <= number) return std::nullopt;
    return next == hunks.begin() ? number : number - next[-1].new_end() + next[-1].old_end();
  });
}

void BlamePasses::guessed(const BlameSource& source) {
  if (lines_.empty()) return;
  const std::string before = text_of(source.blob);
  const std::string after = text_of(blob_);
  const std::vector<git::TextHunk> hunks = git::diff_lines(without_space(before), without_space(after));
  std::map<size_t, std::vector<int>> by_hunk;
  for (const BlameLine& line : lines_) {
    const auto hunk = hunk_at(hunks, line.number);
    if (hunk != hunks.end() && hunk->new_start <= line.number) by_hunk[hunk - hunks.begin()].push_back(line.number);
  }
  const std::vector<std::string_view> old_lines = split(before, '\n');
  const std::vector<std::string_view> new_lines = split(after, '\n');
  std::map<int, std::optional<int>> guesses;
  for (const auto& [hunk, numbers] : by_hunk) {
    const std::vector<std::optional<int>> olds = guess_old_lines(old_lines, new_lines, hunks[hunk], numbers);
    for (size_t i = 0; i < numbers.size(); ++i) guesses[numbers[i]] = olds[i];
  }
  pass(source, [&](int number) { return guesses[number]; });
}

void BlamePasses::moved(const BlameSource& source) {
  pass_runs({&source, 1}, kLeastMoved);
}

void BlamePasses::copied(const git::Commit& commit, const git::ObjectId& parent, std::span<const BlameSource> own) {
  if (lines_.empty()) return;
  std::vector<BlameSource> others;
  for (const history::ChangesPtr changes = history_.changes(commit, parent);
       const git::Change& change : changes->files) {
    if (change.before && std::ranges::count(own, change.path, &BlameSource::path) == 0)
      others.push_back({change.path, change.before, nullptr, parent});
  }
  if (others.size() > kMostOtherFiles)
    keep_best(others, kMostOtherFiles, [&](const BlameSource& other) { return git::path_affinity(other.path, path_); });
  pass_runs(others, kLeastCopied);
}

void BlamePasses::pass_runs(std::span<const BlameSource> sources, int least_weight) {
  if (lines_.empty() || sources.empty()) return;
  const std::string bare = without_space(text_of(asked_));
  const std::vector<std::string_view> texts = split(bare, '\n');
  std::vector<std::optional<std::string>> bare_sources(sources.size());

  std::vector<std::span<const BlameLine>> runs;
  const std::vector<BlameLine> lines = std::exchange(lines_, {});
  for (size_t first = 0, i = 1; i <= lines.size(); ++i) {
    if (i < lines.size() && lines[i].asked == lines[i - 1].asked + 1 && lines[i].number == lines[i - 1].number + 1)
      continue;
    runs.push_back(std::span(lines).subspan(first, i - first));
    first = i;
  }
  while (!runs.empty()) {
    const std::span<const BlameLine> run = runs.back();
    runs.pop_back();
    std::string text;
    for (const BlameLine& line : run) text.append(texts.at(line.asked)).append("\n");
    SharedRun best;
    const BlameSource* from = nullptr;
    for (size_t i = 0; i < sources.size() && weight_of(text) >= least_weight; ++i) {
      if (!bare_sources[i]) bare_sources[i] = without_space(text_of(sources[i].blob));
      const auto is_shared = [&](std::string_view line) {
        return has_line(*bare_sources[i], std::string(line) + '\n');
      };
      if (std::ranges::none_of(split(text, '\n'), is_shared)) continue;
      const SharedRun shared = weightiest_shared_run(*bare_sources[i], text);
      if (shared.weight >= std::max(least_weight, best.weight)) std::tie(best, from) = std::pair(shared, &sources[i]);
    }
    if (from == nullptr) {
      lines_.insert(lines_.end(), run.begin(), run.end());
      continue;
    }
    for (const BlameLine& line : run.subspan(best.new_start, best.count))
      hand_on_(*from, {line.answer, line.asked, best.old_start++});
    runs.push_back(run.first(best.new_start));
    runs.push_back(run.subspan(best.new_start + best.count));
  }
  std::ranges::sort(lines_, {}, &BlameLine::answer);
}

std::vector<FileEdit> file_edits(history::History& history, const git::Commit& commit, const git::ObjectId& parent) {
  return file_edits(history, *history.changes(commit, parent), commit.id, parent);
}

std::vector<FileEdit> file_edits(history::History& history, const history::Changes& changes,
                                 const git::ObjectId& commit, const git::ObjectId& parent) {
  std::map<std::string, FileEdit> by_path;
  for (const git::Change& change : changes.files)
    by_path[change.path] = {change.path, change.path, history::DeltaKey(change)};

  const auto has_empty = [&](git::ObjectId git::Change::*side) {
    return std::ranges::count(changes.files, git::ObjectId(), side) > 0;
  };
  if (commit && has_empty(&git::Change::before) && has_empty(&git::Change::after)) {
    for (const auto& [old_path, path] : renames(history.repository(), commit, parent)) {
      if (!by_path.contains(old_path) || !by_path.contains(path)) continue;  // A symbolic link.
      by_path[path].old_path = old_path;
      by_path[path].blobs.before = by_path.extract(old_path).mapped().blobs.before;
    }
  }
  std::vector<FileEdit> edits;
  edits.reserve(by_path.size());
  for (auto& [path, edit] : by_path) edits.push_back(std::move(edit));
  return edits;
}

std::vector<history::DeltaPtr> deltas_of(history::History& history, const std::vector<FileEdit>& edits) {
  std::vector<history::DeltaKey> keys(edits.size());
  std::ranges::transform(edits, keys.begin(), &FileEdit::blobs);
  return history.deltas(keys);
}

}  // namespace tracevic::baselines
