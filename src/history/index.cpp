#include "history/index.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/text.h"
#include "git/object_store.h"

namespace tracevic::history {
namespace {

// Raise it with any change to a record's bytes, to how lines are diffed, or to which languages are known and how
// their contexts are read.
constexpr uint64_t kIndexFormat = 3;

constexpr size_t kDiffsInJob = 128;
constexpr size_t kDeltaChunkBytes = 48U << 10U;
constexpr size_t kChangesChunkBytes = 8U << 10U;
constexpr int64_t kSecondsInGroup = 1 << 18;  // The changes of commits made within about three days are kept together.

/// Another format, or another history for the same ids, gets another file. The one that is no longer used ages out.
std::filesystem::path location(const std::filesystem::path& cache_dir, const git::Repository& repository) {
  if (cache_dir.empty()) return {};
  const uint64_t name =
      hash_mix(hash_mix(kIndexFormat, hash_text(repository.common_dir().string())), repository.history_fingerprint());
  return absolute(cache_dir) / "index" / fmt::format("{:016x}.sqlite", name);
}

}  // namespace

Index::Index(git::Repository& repository, SharedHistory& shared)
    : repository_(repository),
      shared_(shared),
      file_(location(shared.cache_dir, repository), shared.cache_limit),
      paths_(repository, file_, shared.work),
      chunks_(file_) {}

RecordKey Index::key_of(const git::ObjectId& commit, int64_t time, const git::ObjectId& parent) {
  return {static_cast<uint32_t>(time / kSecondsInGroup), hash_mix(commit.hash(), hash_text(parent.raw()))};
}

std::vector<RecordKey> Index::keys_of(std::span<const DeltaKey> keys) {
  std::vector<RecordKey> converted;
  converted.reserve(keys.size());
  for (const DeltaKey& key : keys) converted.push_back({key.group, key.hash()});
  return converted;
}

ChunkWriter Index::changes_writer() {
  return {file_, kChangesChunkBytes};
}

std::vector<git::Change> Index::add_changes(ChunkWriter& writer, const git::ObjectId& commit, int64_t time,
                                            const git::ObjectId& parent) {
  shared_.work.count(Counter::kCommitDiffs);
  std::vector<git::Change> files = repository_.changes(commit, parent);
  writer.add(key_of(commit, time, parent), changes_record(files));
  return files;
}

std::vector<git::Change> Index::changes(const git::Commit& commit, const git::ObjectId& parent) {
  const RecordKey key = key_of(commit.id, commit.commit_time, parent);
  if (const auto stored = chunks_.find({&key, 1}); stored.front()) return parse_changes(*stored.front());
  ChunkWriter writer = changes_writer();
  std::vector<git::Change> files = add_changes(writer, commit.id, commit.commit_time, parent);
  writer.flush();
  return files;
}

void Index::add_deltas(std::span<const DeltaKey> keys, const std::function<void(size_t, std::string)>& receive) {
  shared_.work.count(Counter::kDiffs, keys.size());
  parallel_for((keys.size() + kDiffsInJob - 1) / kDiffsInJob, [&](size_t job) {
    const size_t first = job * kDiffsInJob;
    ChunkWriter writer(file_, kDeltaChunkBytes);
    compute_deltas(repository_, keys.subspan(first, std::min(kDiffsInJob, keys.size() - first)),
                   [&](size_t i, std::string record) {
                     // The repository may get a missing blob later. A text that is not committed may be a secret.
                     const DeltaKey& key = keys[first + i];
                     if (!record.empty() && !repository_.is_held(key.before) && !repository_.is_held(key.after))
                       writer.add({key.group, key.hash()}, record);
                     receive(first + i, std::move(record));
                   });
    writer.flush();
  });
}

void Index::read_deltas(std::span<const DeltaKey> keys, const std::function<void(size_t, std::string)>& receive) {
  std::vector<std::optional<std::string>> stored = chunks_.find(keys_of(keys));
  std::vector<size_t> places;
  std::vector<DeltaKey> missing;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (stored[i]) {
      receive(i, std::move(*stored[i]));
    } else {
      places.push_back(i);
      missing.push_back(keys[i]);
    }
  }
  shared_.work.count(Counter::kStoredDeltas, keys.size() - missing.size());
  add_deltas(missing, [&](size_t i, std::string record) { receive(places[i], std::move(record)); });
}

std::vector<git::ObjectId> Index::all_tips() const {
  const std::string listing =
      repository_.run({"rev-list", "--no-walk", "--ignore-missing", "--branches", "--tags", "--remotes", "HEAD", "--"});
  std::vector<git::ObjectId> tips;
  for (const std::string_view line : split(listing, '\n')) tips.push_back(git::ObjectId::from_git(line));
  return tips;
}

void Index::forget_pruned_commits() {
  // Git keeps all that a commit leads to for as long as it keeps the commit.
  const auto is_there = [&](const git::ObjectId& tip) {
    return repository_.objects().is_packed(tip) || repository_.try_resolve(tip.hex());
  };
  if (!std::ranges::all_of(paths_.latest_graph()->tips(), is_there)) paths_.forget_graph();
}

void Index::save() {
  paths_.put_graph();
  file_.save();
}

std::string changes_record(const std::vector<git::Change>& changes) {
  ByteWriter list;
  for (const git::Change& change : changes) {
    list.text(change.path);
    list.text(change.before.raw());
    list.text(change.after.raw());
    list.value<uint8_t>(change.executable ? 1 : 0);
  }
  return list.bytes();
}

std::vector<git::Change> parse_changes(std::string_view record) {
  std::vector<git::Change> changes;
  for (ByteReader list(record); !list.done();) {
    changes.push_back({std::string(list.text()), git::ObjectId::from_raw(list.text()),
                       git::ObjectId::from_raw(list.text()), list.value<uint8_t>() != 0});
  }
  return changes;
}

}  // namespace tracevic::history
