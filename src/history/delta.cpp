#include "history/delta.h"

#include <algorithm>
#include <unordered_map>

#include "base/bytes.h"
#include "base/hash.h"

namespace tracevic::history {
namespace {

/// Whether one side's runs are in order, lie within a file that can be read, and have as many lines as `text`, if any.
bool is_sound(const std::vector<git::Hunk>& hunks, int32_t git::Hunk::*start, int32_t git::Hunk::*count,
              std::string_view text) {
  int64_t end = 0;
  int64_t lines = 0;
  for (const git::Hunk& hunk : hunks) {
    if (hunk.*start < end || hunk.*count < 0) return false;
    end = int64_t{hunk.*start} + hunk.*count;
    lines += hunk.*count;
  }
  return end <= git::kLargestFile && (text.empty() || lines == git::count_lines(text));
}

}  // namespace

// A record is the hunks, the removed text and the added text. Every line of the texts ends in a newline.
std::string delta_record(std::string_view before, std::string_view after, const lang::Language& /*language*/,
                         bool with_text) {
  std::vector<git::Hunk> hunks;
  std::string removed;
  std::string added;
  const auto append = [](std::string& text, std::string_view lines) {
    text.append(lines).append(lines.empty() || lines.ends_with('\n') ? "" : "\n");
  };
  for (const git::TextHunk& hunk : git::diff_lines(before, after)) {
    hunks.push_back(static_cast<const git::Hunk&>(hunk));
    if (!with_text) continue;
    append(removed, hunk.removed);
    append(added, hunk.added);
  }
  ByteWriter writer;
  writer.array(hunks);
  writer.text(removed);
  writer.text(added);
  return writer.bytes();
}

uint64_t DeltaKey::hash() const {
  const uint64_t form = 2 * static_cast<uint64_t>(language->family) + (with_text ? 1 : 2);
  return hash_mix(hash_mix(form, hash_text(before.raw())), hash_text(after.raw()));
}

std::vector<git::ObjectId> blobs_of(std::span<const DeltaKey> keys) {
  std::vector<git::ObjectId> blobs;
  for (const DeltaKey& key : keys) blobs.insert(blobs.end(), {key.before, key.after});
  return blobs;
}

int Side::hunk_of(int index) const {
  return static_cast<int>(std::ranges::upper_bound(starts, index) - starts.begin()) - 1;
}

Delta::Delta(std::string record, const lang::Language& language) : record_(std::move(record)), language_(language) {
  if (!readable()) return;
  ByteReader reader(record_);
  hunks_ = reader.array<git::Hunk>();
  removed_.text = reader.text();
  added_.text = reader.text();
  if (!is_sound(hunks_, &git::Hunk::old_start, &git::Hunk::old_count, removed_.text) ||
      !is_sound(hunks_, &git::Hunk::new_start, &git::Hunk::new_count, added_.text)) {
    throw DamagedData("a stored delta contradicts itself", "delete the index");
  }
}

const Side& Delta::side(LazySide& lazy, int32_t git::Hunk::*count) const {
  std::call_once(lazy.once, [&] {
    std::vector<int32_t>& starts = lazy.side.starts;
    starts.reserve(hunks_.size() + 1);
    starts.push_back(0);
    for (const git::Hunk& hunk : hunks_) starts.push_back(starts.back() + (lazy.text.empty() ? 0 : hunk.*count));
    lazy.side.lines = lang::Lines({lazy.text, lazy.contexts, starts}, language_);
  });
  return lazy.side;
}

const Side& Delta::removed() const {
  return side(removed_, &git::Hunk::old_count);
}

const Side& Delta::added() const {
  return side(added_, &git::Hunk::new_count);
}

Delta::Place Delta::place_of(int new_line) const {
  const auto next = std::ranges::upper_bound(hunks_, new_line, {}, &git::Hunk::new_end);
  const int hunk = static_cast<int>(next - hunks_.begin());
  if (next != hunks_.end() && next->new_start <= new_line) return {hunk, true, -1};
  return {hunk, false, hunk == 0 ? new_line : new_line - next[-1].new_end() + next[-1].old_end()};
}

int Delta::old_line_of(int removed_index) const {
  const int hunk = removed().hunk_of(removed_index);
  return hunks_[hunk].old_start + removed_index - removed().starts[hunk];
}

void compute_deltas(git::Repository& repository, std::span<const DeltaKey> keys,
                    const std::function<void(size_t, std::string)>& receive) {
  struct Slot {
    size_t order;
    int uses = 0;
    git::BlobPtr text;
  };
  std::unordered_map<git::ObjectId, Slot> slots;
  slots.emplace(git::ObjectId(), Slot{0, 1, std::make_shared<std::string>()});
  std::vector<git::ObjectId> ids;
  std::vector<size_t> ready_after;  // For each key, how many blobs must have been read.
  for (const DeltaKey& key : keys) {
    size_t needed = 0;
    for (const git::ObjectId& id : {key.after, key.before}) {
      const auto [slot, is_new] = slots.try_emplace(id, Slot{ids.size() + 1});
      if (is_new) ids.push_back(id);
      ++slot->second.uses;
      needed = std::max(needed, slot->second.order);
    }
    ready_after.push_back(needed);
  }

  size_t next = 0;
  const auto diff_ready = [&](size_t read) {
    for (; next < keys.size() && ready_after[next] <= read; ++next) {
      Slot& before = slots.at(keys[next].before);
      Slot& after = slots.at(keys[next].after);
      receive(next, before.text && after.text
                        ? delta_record(*before.text, *after.text, *keys[next].language, keys[next].with_text)
                        : "");
      if (--before.uses == 0) before.text.reset();
      if (--after.uses == 0) after.text.reset();
    }
  };
  diff_ready(0);
  repository.read_blobs(ids, [&](size_t i, git::BlobPtr text) {
    slots.at(ids[i]).text = std::move(text);
    diff_ready(i + 1);
  });
}

}  // namespace tracevic::history
