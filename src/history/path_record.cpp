#include "history/path_record.h"

#include <algorithm>

#include "base/bytes.h"

namespace tracevic::history {

PathRecord PathRecord::parse(std::string_view record) {
  ByteReader reader(record);
  PathRecord path{reader.array<CommitNumber>()};
  path.versions.reserve(path.commits.size());
  while (!reader.done()) {
    const auto form = reader.value<uint8_t>();
    path.versions.push_back({git::ObjectId::from_raw(reader.take(form / 2)), form % 2 == 1});
  }
  if (path.commits.size() != path.versions.size() ||
      std::ranges::adjacent_find(path.commits, std::greater_equal()) != path.commits.end()) {
    throw DamagedData("a stored path history contradicts itself");
  }
  return path;
}

// The commits, then for each a byte and an id. The byte is twice the id's length, plus one if the file is executable.
std::string PathRecord::record() const {
  ByteWriter writer;
  writer.array(commits);
  std::string bytes = writer.bytes();
  for (const Version& version : versions) {
    bytes += static_cast<char>(2 * version.id.raw().size() + (version.executable ? 1 : 0));
    bytes += version.id.raw();
  }
  return bytes;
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
    if (!blob_of(entry)) continue;
    sources_[entry] = entry;
    if (graph.parents(record.commits[entry]).size() < 2) continue;
    const std::vector<int> parents = parents_of(entry);
    const auto same =
        std::ranges::find(parents, record.versions[entry], [&](int parent) { return record.versions[parent]; });
    if (same != parents.end()) sources_[entry] = *same;
  }
}

int PathTimeline::nearest_to(CommitNumber commit) const {
  const auto after = std::ranges::upper_bound(piece_starts_, graph_.interval(commit).begin);
  return piece_entries_[after - piece_starts_.begin() - 1];
}

int PathTimeline::source_in(CommitNumber commit) const {
  const int nearest = nearest_to(commit);
  return nearest == kNone ? kNone : sources_[nearest];
}

std::vector<int> PathTimeline::parents_of(int entry) const {
  std::vector<int> parents;
  for (const CommitNumber parent : graph_.parents(record_.commits[entry])) {
    if (const int source = source_in(parent); source != kNone) parents.push_back(source);
  }
  return parents;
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
  return {in_topological_order(std::move(revisions), head, [](int& parent) -> int& { return parent; })};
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

git::ObjectId PathTimeline::last_holder(CommitNumber commit) const {
  for (int entry = nearest_to(commit); entry != kNone;) {
    // A merge that takes the file's absence from a parent is passed through.
    const std::span<const CommitNumber> parents = graph_.parents(record_.commits[entry]);
    const auto lacking = std::ranges::find_if(parents, [&](CommitNumber parent) { return !blob_in(parent); });
    if (lacking == parents.end()) return graph_.first_parent(record_.commits[entry]);
    entry = nearest_to(*lacking);
  }
  return {};
}

}  // namespace tracevic::history
