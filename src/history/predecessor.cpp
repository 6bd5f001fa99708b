#include "history/predecessor.h"

#include <algorithm>

#include "base/hash.h"
#include "base/keep_best.h"
#include "git/path.h"
#include "lang/conventions.h"

namespace tracevic::history {
namespace {

constexpr size_t kMostDonors = 12;
constexpr size_t kMostHeirs = 4;
constexpr double kSameFile = 1000;  // Outweighs any affinity of paths.
constexpr size_t kMostOriginals = 4;
constexpr size_t kMostSiblingFolders = 3;
// The share of the new file that its predecessor must account for.
constexpr float kLeastMoved = 0.4F;
constexpr float kLeastCopied = 0.6F;

/// The share of `text`, by the weight of its code, whose lines `source` has too.
float share_found(const lang::Lines& text, const lang::Lines& source) {
  std::vector<uint32_t> hashes(source.size());
  for (int line = 0; line < source.size(); ++line) hashes[line] = source.hash(line);
  std::ranges::sort(hashes);
  float found = 0;
  float total = 0;
  for (int line = 0; line < text.size(); ++line) {
    const float weight = text.is_code(line) ? lang::total_weight(text.tokens(line)) : 0;
    total += weight;
    if (weight > 0 && std::ranges::binary_search(hashes, text.hash(line))) found += weight;
  }
  return total > 0 ? found / total : 0;
}

/// The files of `parent` that a new file is most likely a copy of: those beside it, or if its folder is new, those in
/// the folder above and in its siblings.
std::vector<Predecessor> likely_originals(git::Repository& repository, const git::ObjectId& parent,
                                          std::string_view path) {
  std::vector<std::string> folders{std::string(git::folder_of(path))};
  if (!repository.folder(parent, folders.front())) {
    const std::string_view above = git::folder_of(git::folder_of(path));
    const std::shared_ptr<const git::Tree> tree = repository.folder(parent, above);
    if (!tree) return {};
    folders.clear();
    for (const git::TreeEntry& entry : tree->entries) {
      if (entry.is_folder) folders.push_back(git::join_path(above, entry.name));
    }
    keep_best(folders, kMostSiblingFolders,
              [&](const std::string& folder) { return git::path_affinity(folder, git::folder_of(path)); });
    folders.emplace_back(above);
  }
  std::vector<Predecessor> files;
  for (const std::string& folder : folders) {
    for (const std::shared_ptr<const git::Tree> tree = repository.folder(parent, folder);
         const git::TreeEntry& entry : tree->entries) {
      if (entry.is_folder ||
          (git::extension_of(entry.name) != git::extension_of(path) && !lang::may_be_port(path, entry.name)))
        continue;
      files.push_back({git::join_path(folder, entry.name), entry.id, true});
    }
  }
  return files;
}

/// The one of `files` whose `lines` account for most of `text`, if that is at least `least`.
Predecessor best_source(const lang::Lines& text, std::span<const Predecessor> files, std::span<const DeltaPtr> deltas,
                        const Side& (Delta::*lines)() const, float least) {
  Predecessor best;
  for (size_t i = 0; i < files.size(); ++i) {
    const float share = share_found(text, (*deltas[i].*lines)().lines);
    if (share <= least) continue;
    least = share;
    best = files[i];
  }
  return best;
}

}  // namespace

Predecessor find_predecessor(History& history, const Changes& changes, const git::ObjectId& parent,
                             std::string_view path, const git::ObjectId& blob) {
  std::vector<Predecessor> files;
  for (const git::Change& change : changes.files) {
    if (change.before == blob && change.path != path) files.push_back({change.path, blob, false});
  }
  const auto affinity = [&](const Predecessor& file) {
    return git::path_affinity(file.path, path) + (file.blob == blob ? 9 : 0);
  };
  keep_best(files, 1, affinity);
  if (!files.empty()) return files.front();

  const DeltaPtr creation = history.delta({{}, blob, path});
  std::vector<DeltaKey> keys;
  for (const git::Change* change : likely_donors(changes, path, kMostDonors)) {
    files.push_back({change->path, change->before, false});
    keys.emplace_back(*change);
  }
  Predecessor moved = best_source(creation->added().lines, files, history.deltas(keys), &Delta::removed, kLeastMoved);
  if (!moved.path.empty()) return moved;
  // A port keeps its name and few of its lines, since it gives most of them types.
  for (const git::Change& change : changes.files) {
    if (change.before && !change.after && lang::may_be_port(path, change.path))
      return {change.path, change.before, false};
  }

  files = likely_originals(history.repository(), parent, path);
  keep_best(files, kMostOriginals, affinity);
  keys.clear();
  for (const Predecessor& file : files) keys.emplace_back(git::ObjectId(), file.blob, file.path);
  return best_source(creation->added().lines, files, history.deltas(keys), &Delta::added, kLeastCopied);
}

std::vector<const git::Change*> likely_donors(const Changes& changes, std::string_view path, size_t most) {
  // Code moves within a family of languages, as from a source to a header. Other text stays in its kind of file.
  const auto family = [](std::string_view file) {
    const lang::Language& language = lang::language_for(file);
    return std::pair(language.family, language.is_known() ? "" : git::extension_of(file));
  };
  std::vector<const git::Change*> donors;
  for (const git::Change& change : changes.files) {
    if (!change.before || change.path == path) continue;
    if (family(change.path) == family(path) || (!change.after && git::stem_of(change.path) == git::stem_of(path)))
      donors.push_back(&change);
  }
  keep_best(donors, most, [&](const git::Change* change) {
    return git::path_affinity(change->path, path) + (change->after ? 0 : 1);
  });
  // Code is copied into a bundle, never moved out of one.
  std::erase_if(donors, [&](const git::Change* change) {
    return lang::kind_of(change->path) == lang::FileKind::kGenerated &&
           lang::kind_of(path) != lang::FileKind::kGenerated;
  });
  return donors;
}

std::vector<const git::Change*> likely_heirs(const Changes& changes, const git::Change& source, size_t most) {
  std::vector<const git::Change*> heirs;
  for (const git::Change& change : changes.files) {
    if (change.after && change.path != source.path) heirs.push_back(&change);
  }
  keep_best(heirs, most, [&](const git::Change* change) {
    const bool is_same_file = change->after == source.before || git::name_of(change->path) == git::name_of(source.path);
    return git::path_affinity(change->path, source.path) + (change->before ? 0 : 1) + (is_same_file ? kSameFile : 0);
  });
  return heirs;
}

std::string find_successor(History& history, const git::Commit& commit, const git::Change& deletion) {
  const ChangesPtr changes = history.changes(commit);
  for (const git::Change* heir : likely_heirs(*changes, deletion, kMostHeirs)) {
    if (heir->before) continue;
    if (find_predecessor(history, commit, commit.first_parent(), heir->path, heir->after)->path == deletion.path)
      return heir->path;
  }
  return {};
}

std::shared_ptr<const Predecessor> find_predecessor(History& history, const git::Commit& commit,
                                                    const git::ObjectId& parent, std::string_view path,
                                                    const git::ObjectId& blob) {
  const uint64_t key = hash_mix(hash_mix(hash_text(path), commit.id.hash()), parent.hash());
  return history.predecessors().get(
      key, [&] { return find_predecessor(history, *history.changes(commit, parent), parent, path, blob); });
}

}  // namespace tracevic::history
