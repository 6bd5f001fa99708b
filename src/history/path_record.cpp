#include "history/path_record.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/bytes.h"
#include "base/text.h"

namespace tracevic::history {

PathRecord PathRecord::parse(std::string_view record) {
  ByteReader reader(record);
  PathRecord path;
  for (auto count = reader.value<uint32_t>(); count > 0; --count) {
    const git::ObjectId blob = git::ObjectId::from_raw(reader.text());
    path.versions.push_back({blob, reader.value<uint8_t>()});
  }
  path.commits = reader.array<CommitNumber>();
  path.version_after = reader.array<int32_t>();
  const auto is_known = [&](int32_t version) { return version >= kAbsent && version < std::ssize(path.versions); };
  if (path.commits.size() != path.version_after.size() || !std::ranges::all_of(path.version_after, is_known) ||
      std::ranges::adjacent_find(path.commits, std::greater_equal()) != path.commits.end()) {
    throw DamagedData("a stored path history contradicts itself");
  }
  return path;
}

std::string PathRecord::record() const {
  ByteWriter writer;
  writer.value(static_cast<uint32_t>(versions.size()));
  for (const Version& version : versions) {
    writer.text(version.blob.raw());
    writer.value(version.executable);
  }
  writer.array(commits);
  writer.array(version_after);
  return writer.bytes();
}

std::vector<PathRecord> path_records_from_git(git::Repository& repository, const CommitGraph& graph,
                                              const std::vector<std::string>& tips,
                                              std::span<const std::string> paths) {
  const auto limited = [&](std::vector<std::string> arguments) {
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), paths.begin(), paths.end());
    return arguments;
  };
  // This lists each commit that differs from any of its parents.
  std::vector<std::string> walk{"rev-list", "--full-history"};
  walk.insert(walk.end(), tips.begin(), tips.end());
  const std::string listing = repository.run(limited(std::move(walk)));
  std::vector<CommitNumber> commits;
  for (const std::string_view line : split(listing, '\n')) {
    if (const std::optional<CommitNumber> commit = graph.find(git::ObjectId::from_git(line)))
      commits.push_back(*commit);
  }
  std::ranges::sort(commits);

  std::string requests;
  for (const CommitNumber commit : commits) requests += git::changes_request(graph.against_first_parent(commit));
  git::GitProcess diff_tree(repository.command(limited(git::diff_tree_arguments())), requests);
  std::vector<PathRecord> records(paths.size());
  for (const CommitNumber commit : commits) {
    for (const git::Change& change : git::read_changes_reply(diff_tree)) {
      const auto path = std::ranges::find(paths, change.path);
      if (path == paths.end()) continue;
      PathRecord& record = records[path - paths.begin()];
      const auto version = std::ranges::find(record.versions, change.after, &PathRecord::Version::blob);
      record.commits.push_back(commit);
      record.version_after.push_back(change.after ? static_cast<int32_t>(version - record.versions.begin())
                                                  : PathRecord::kAbsent);
      if (change.after && version == record.versions.end()) record.versions.push_back({change.after});
    }
  }
  return records;
}

PathTimeline::PathTimeline(const CommitGraph& graph, const PathRecord& record) : graph_(graph), record_(record) {
  const size_t count = std::ranges::lower_bound(record.commits, graph.size()) - record.commits.begin();
  std::vector<std::pair<uint32_t, int>> by_begin;
  by_begin.reserve(count);
  for (size_t entry = 0; entry < count; ++entry)
    by_begin.emplace_back(graph.interval(record.commits[entry]).begin, entry);
  std::ranges::sort(by_begin);

  std::vector<int> open;
  const auto start_piece = [&](uint32_t start) {
    piece_starts_.push_back(start);
    piece_entries_.push_back(open.empty() ? kNone : open.back());
  };
  const auto close_up_to = [&](uint32_t place) {
    while (!open.empty()) {
      const uint32_t end = graph.interval(record.commits[open.back()]).end;
      if (end > place) break;
      open.pop_back();
      start_piece(end);
    }
  };
  start_piece(0);
  for (const auto& [begin, entry] : by_begin) {
    close_up_to(begin);
    open.push_back(entry);
    start_piece(begin);
  }
  close_up_to(graph.size());

  sources_.resize(count, kNone);
  for (int entry = 0; entry < count; ++entry) {
    if (record.version_after[entry] == PathRecord::kAbsent) continue;
    sources_[entry] = entry;
    if (graph.parents(record.commits[entry]).size() < 2) continue;
    const std::vector<int> parents = parents_of(entry);
    const auto same = std::ranges::find(parents, record.version_after[entry],
                                        [&](int parent) { return record.version_after[parent]; });
    if (same != parents.end()) sources_[entry] = *same;
  }
}

int PathTimeline::source_in(CommitNumber commit) const {
  const auto after = std::ranges::upper_bound(piece_starts_, graph_.interval(commit).begin);
  const int nearest = piece_entries_[after - piece_starts_.begin() - 1];
  return nearest == kNone ? kNone : sources_[nearest];
}

std::vector<int> PathTimeline::parents_of(int entry) const {
  std::vector<int> parents;
  for (const CommitNumber parent : graph_.parents(record_.commits[entry])) {
    if (const int source = source_in(parent); source != kNone) parents.push_back(source);
  }
  return parents;
}

git::ObjectId PathTimeline::blob_of(int entry) const {
  const int32_t version = record_.version_after[entry];
  return version == PathRecord::kAbsent ? git::ObjectId() : record_.versions[version].blob;
}

git::ObjectId PathTimeline::blob_in(CommitNumber commit) const {
  const int source = source_in(commit);
  return source == kNone ? git::ObjectId() : blob_of(source);
}

PathLog PathTimeline::log(CommitNumber commit) const {
  const int head = source_in(commit);
  if (head == kNone) return {};
  std::vector<PathRevision> revisions(head + 1);
  std::vector<bool> reached(head + 1);
  reached[head] = true;
  for (int entry = head; entry >= 0; --entry) {
    if (!reached[entry]) continue;
    const CommitNumber number = record_.commits[entry];
    revisions[entry] = {graph_.id(number), blob_of(entry), graph_.time(number), graph_.parents(number).size() > 1,
                        parents_of(entry)};
    for (const int parent : revisions[entry].parents) reached[parent] = true;
  }
  return make_path_log(std::move(revisions), head);
}

std::vector<DeltaKey> PathTimeline::delta_keys(std::string_view path, CommitNumber first) const {
  std::vector<DeltaKey> keys;
  for (int entry = static_cast<int>(sources_.size()) - 1; entry >= 0 && record_.commits[entry] >= first; --entry) {
    const bool is_merge = graph_.parents(record_.commits[entry]).size() > 1;
    if (is_merge && sources_[entry] != entry) continue;
    const std::vector<int> parents = parents_of(entry);
    if (parents.empty()) keys.push_back(delta_key({}, blob_of(entry), path, is_merge));
    for (const int parent : parents) keys.push_back(delta_key(blob_of(parent), blob_of(entry), path, is_merge));
  }
  return keys;
}

PathLog path_log_from_git(git::Repository& repository, const git::ObjectId& commit, std::string_view path) {
  // --parents rewrites each parent to the nearest commit that is listed. The first listed is the newest.
  const std::string listing =
      repository.run({"rev-list", "--parents", "--remove-empty", commit.hex(), "--", std::string(path)});
  const std::vector<std::string_view> lines = split(listing, '\n');
  std::vector<git::ObjectId> ids;
  ids.reserve(lines.size());
  for (std::string_view line : lines) ids.push_back(git::ObjectId::from_git(take_until(line, ' ')));

  const std::vector<git::CommitPtr> commits = repository.commits(ids);
  std::string requests;
  for (const git::CommitPtr& listed : commits) requests += git::changes_request({listed->id, listed->first_parent()});
  std::vector<std::string> arguments = git::diff_tree_arguments();
  arguments.insert(arguments.end(), {"--", std::string(path)});
  git::GitProcess diff_tree(repository.command(arguments), requests);

  std::vector<PathRevision> revisions;
  std::unordered_map<git::ObjectId, int> with_file;
  for (const git::CommitPtr& listed : commits) {
    PathRevision revision{.commit = listed->id, .time = listed->commit_time, .is_merge = listed->parents.size() > 1};
    for (const git::Change& change : git::read_changes_reply(diff_tree)) {
      if (change.path == path) revision.blob = change.after;
    }
    if (revision.blob) with_file.emplace(listed->id, revisions.size());
    revisions.push_back(revision);
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    for (const std::string_view parent : split(lines[i], ' ')) {
      const auto found = with_file.find(git::ObjectId::from_git(parent));
      if (found != with_file.end() && found->second != i) revisions[i].parents.push_back(found->second);
    }
  }
  return revisions.empty() ? PathLog{} : make_path_log(std::move(revisions), 0);
}

}  // namespace tracevic::history
