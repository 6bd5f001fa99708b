#include "baselines/blame.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/text.h"
#include "baselines/blame_passes.h"
#include "baselines/line_likeness.h"

namespace tracevic::baselines {
namespace {

constexpr size_t kRevisionsAtOnce = 16;

/// A path's log, with the deltas that were needed so far.
struct Log {
  std::string path;
  std::shared_ptr<const history::PathLog> log;
  std::vector<std::vector<history::DeltaPtr>> deltas;  // For each revision, one for each parent.
};

class Blamer {
 public:
  Blamer(history::History& history, const BlameRules& rules) : history_(history), rules_(rules) {}

  std::vector<Blamed> run(const git::ObjectId& commit, const std::string& path, std::span<const int> lines) {
    answers_.resize(lines.size());
    for (int i = 0; i < lines.size(); ++i) hand_to({.path = path, .commit = commit}, {i, lines[i], lines[i]});
    // A revision comes before its parents, so the lines that reach one by several ways are judged together.
    while (!waiting_.empty()) {
      auto next = waiting_.extract(waiting_.begin());
      std::ranges::sort(next.mapped(), {}, &BlameLine::answer);
      visit(next.key().first, next.key().second, std::move(next.mapped()));
    }
    return std::move(answers_);
  }

 private:
  void hand_to(const BlameSource& source, const BlameLine& line) {
    int log = source.log;
    if (source.commit) {
      log = opened_.try_emplace({source.commit, source.path}, logs_.size()).first->second;
      if (log == logs_.size()) logs_.push_back({source.path, history_.path_log(source.commit, source.path)});
    }
    waiting_[{log, source.revision}].push_back(line);
  }

  const std::vector<history::DeltaPtr>& deltas_at(Log& log, size_t revision) {
    const std::vector<history::PathRevision>& revisions = log.log->revisions;
    log.deltas.resize(revisions.size());
    if (log.deltas[revision].size() == revisions[revision].parents.size()) return log.deltas[revision];
    const size_t end = std::min(revisions.size(), revision + kRevisionsAtOnce);
    std::vector<history::DeltaKey> keys;
    for (size_t i = revision; i < end; ++i) {
      for (const int parent : revisions[i].parents)
        keys.push_back(history::delta_key(revisions[parent].blob, revisions[i].blob, log.path, revisions[i].is_merge));
    }
    const std::vector<history::DeltaPtr> deltas = history_.deltas(keys);
    auto next = deltas.begin();
    for (size_t i = revision; i < end; next += revisions[i++].parents.size())
      log.deltas[i].assign(next, next + revisions[i].parents.size());
    return log.deltas[revision];
  }

  /// The file under the names that it has in those parents that lack `path`.
  std::vector<BlameSource> renamed_sources(const git::Commit& commit, const std::string& path) {
    std::vector<BlameSource> sources;
    for (const git::ObjectId& parent : commit.parents) {
      if (commit.parents.size() > 1 && history_.repository().file(parent, path)) continue;
      for (const FileEdit& edit : file_edits(history_, commit, parent)) {
        if (edit.path == path && edit.old_path != path)
          sources.push_back({edit.old_path, edit.blobs.before, history_.delta(edit.blobs), parent});
      }
    }
    return sources;
  }

  void visit(int number, int revision, std::vector<BlameLine> lines) {
    Log& log = logs_[number];
    const history::PathRevision& at = log.log->revisions[revision];
    BlamePasses passes(history_, logs_.front().log->revisions.front().blob, log.path, at.blob, std::move(lines),
                       [&](const BlameSource& source, const BlameLine& line) { hand_to(source, line); });
    std::vector<BlameSource> sources;
    for (const history::DeltaPtr& delta : deltas_at(log, revision)) {
      const int parent = at.parents[sources.size()];
      sources.push_back({log.path, log.log->revisions[parent].blob, delta, {}, number, parent});
      passes.untouched(sources.back());
    }
    if (passes.left().empty() || history_.repository().is_cut_off(at.commit)) return;

    const git::CommitPtr commit = history_.repository().commit(at.commit);
    const size_t in_place = sources.size();
    if (in_place < commit->parents.size())
      std::ranges::move(renamed_sources(*commit, log.path), back_inserter(sources));
    if (std::ranges::any_of(sources, [](const BlameSource& source) { return !source.delta->readable(); })) return;
    for (const BlameSource& source : std::span(sources).subspan(in_place)) passes.untouched(source);
    apply_rules(passes, *commit, sources, in_place < sources.size());

    for (const BlameLine& line : passes.left()) {
      Blamed& answer = answers_[line.answer] = {commit, log.path, line.number};
      if (!at.is_merge && !sources.empty())
        std::tie(answer.old_path, answer.delta) = std::tie(sources[0].path, sources[0].delta);
    }
  }

  void apply_rules(BlamePasses& passes, const git::Commit& commit, std::span<const BlameSource> sources,
                   bool renames) const {
    for (const BlameSource& source : sources) {
      if (rules_.depth >= BlameDepth::kPastSpace) passes.respaced(source);
    }
    if (rules_.skips && !passes.left().empty() && rules_.skips(commit, renames)) {
      for (const BlameSource& source : sources) passes.guessed(source);
    }
    if (rules_.depth < BlameDepth::kPastMoves) return;
    for (const BlameSource& source : sources) passes.moved(source);
    for (const git::ObjectId& parent : commit.parents) passes.copied(commit, parent, sources);
  }

  history::History& history_;
  const BlameRules& rules_;
  std::deque<Log> logs_;
  std::map<std::pair<git::ObjectId, std::string>, int> opened_;
  std::map<std::pair<int, int>, std::vector<BlameLine>> waiting_;  // By log and revision.
  std::vector<Blamed> answers_;
};

constexpr double kLeastEditRatio = 0.75;

/// The old line that the new `line` is an edit of; the nearest of equals. `removed` are the delta's, without space.
std::optional<int> edited_from(const history::Delta& delta, std::span<const std::string_view> removed, int line) {
  const int index = delta.added_index(delta.place_of(line).hunk, line);
  const std::string text(trim(without_space(delta.added().lines.text(index))));
  std::optional<int> likest;
  std::pair<double, int> best{kLeastEditRatio, 1};
  for (int i = 0; i < removed.size(); ++i) {
    if (2.0 * std::min(text.size(), removed[i].size()) < best.first * (text.size() + removed[i].size())) continue;
    const int old = delta.old_line_of(i);
    const std::pair score{edit_ratio(text, removed[i]), -std::abs(old - line)};
    if (score > best) std::tie(likest, best) = std::pair(old, score);
  }
  return likest;
}

}  // namespace

std::vector<Blamed> blame(history::History& history, const git::ObjectId& commit, const std::string& path,
                          std::span<const int> lines, const BlameRules& rules) {
  return Blamer(history, rules).run(commit, path, lines);
}

void go_to_earliest_versions(history::History& history, std::vector<Blamed>& lines) {
  // The newest commit goes first, so that the lines that meet in an older one take the next step together.
  std::map<std::tuple<int64_t, git::ObjectId, std::string>, std::vector<size_t>, std::greater<>> waiting;
  const auto wait = [&](size_t i) {
    if (lines[i].delta) waiting[{lines[i].commit->commit_time, lines[i].commit->id, lines[i].path}].push_back(i);
  };
  for (size_t i = 0; i < lines.size(); ++i) wait(i);
  while (!waiting.empty()) {
    const std::vector<size_t> group = std::move(waiting.extract(waiting.begin()).mapped());
    const Blamed change = lines[group.front()];
    const std::string bare = without_space(change.delta->removed_text());
    const std::vector<std::string_view> removed = split(bare, '\n');
    std::vector<size_t> edited;
    std::vector<int> old_lines;
    for (const size_t i : group) {
      const std::optional<int> old = edited_from(*change.delta, removed, lines[i].line);
      if (!old) continue;
      edited.push_back(i);
      old_lines.push_back(*old);
    }
    std::vector<Blamed> earlier = blame(history, change.commit->first_parent(), change.old_path, old_lines, {});
    for (size_t i = 0; i < edited.size(); ++i) {
      lines[edited[i]] = std::move(earlier[i]);
      wait(edited[i]);
    }
  }
}

}  // namespace tracevic::baselines
