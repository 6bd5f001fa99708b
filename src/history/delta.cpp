#include "history/delta.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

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

/// A revision of a file. Its lines' contexts are found when first asked for, and serve all the deltas that it is in.
class Text {
 public:
  Text() = default;
  explicit Text(std::string_view whole) : bytes(whole) {}

  /// Appends the contexts of a run of lines, if the language has any.
  void append_contexts(int start, int count, const lang::Language& language, std::vector<lang::LineContext>& out) {
    if (count == 0) return;
    if (std::exchange(read_as_, &language) != &language) contexts_ = lang::excerpt_contexts(bytes, language);
    if (!contexts_.empty()) out.insert(out.end(), contexts_.begin() + start, contexts_.begin() + start + count);
  }

  std::string_view bytes;

 private:
  const lang::Language* read_as_ = nullptr;
  std::vector<lang::LineContext> contexts_;
};

// A record is the hunks, the removed text and the added text. Every line of the texts ends in a newline. If the
// language has contexts, those of the removed and of the added lines follow.
std::string record_of(Text& before, Text& after, const lang::Language& language, bool with_text) {
  std::vector<git::Hunk> hunks;
  std::string removed;
  std::string added;
  std::vector<lang::LineContext> removed_contexts;
  std::vector<lang::LineContext> added_contexts;
  const auto append = [](std::string& text, std::string_view lines) {
    text.append(lines).append(lines.empty() || lines.ends_with('\n') ? "" : "\n");
  };
  for (const git::TextHunk& hunk : git::diff_lines(before.bytes, after.bytes)) {
    hunks.push_back(static_cast<const git::Hunk&>(hunk));
    if (!with_text) continue;
    append(removed, hunk.removed);
    append(added, hunk.added);
    before.append_contexts(hunk.old_start, hunk.old_count, language, removed_contexts);
    after.append_contexts(hunk.new_start, hunk.new_count, language, added_contexts);
  }
  ByteWriter writer;
  writer.array(hunks);
  writer.text(removed);
  writer.text(added);
  if (!removed_contexts.empty() || !added_contexts.empty()) {
    writer.array(removed_contexts);
    writer.array(added_contexts);
  }
  return writer.bytes();
}

}  // namespace

std::string delta_record(std::string_view before, std::string_view after, const lang::Language& language,
                         bool with_text) {
  Text old_text(before);
  Text new_text(after);
  return record_of(old_text, new_text, language, with_text);
}

DeltaKey::DeltaKey(const git::ObjectId& from, const git::ObjectId& to, std::string_view path, bool has_text)
    : before(from),
      after(to),
      language(&lang::language_for(path)),
      with_text(has_text),
      group(static_cast<uint32_t>(hash_text(path))) {}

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
  if (!reader.done()) {
    removed_.contexts = reader.array<lang::LineContext>();
    added_.contexts = reader.array<lang::LineContext>();
  }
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
    git::BlobPtr blob;
    Text text;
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
      const DeltaKey& key = keys[next];
      receive(next, before.blob && after.blob ? record_of(before.text, after.text, *key.language, key.with_text) : "");
      if (--before.uses == 0) before = {};
      if (--after.uses == 0) after = {};
    }
  };
  diff_ready(0);
  repository.read_blobs(ids, [&](size_t i, git::BlobPtr text) {
    Slot& slot = slots.at(ids[i]);
    slot.blob = std::move(text);
    if (slot.blob) slot.text = Text(*slot.blob);
    diff_ready(i + 1);
  });
}

}  // namespace tracevic::history
