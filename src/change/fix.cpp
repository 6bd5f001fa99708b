#include "change/fix.h"

#include <algorithm>

#include "base/hash.h"
#include "history/predecessor.h"
#include "lang/language.h"

namespace tracevic::change {
namespace {

bool is_in_tier(std::string_view path, int tier) {
  const lang::FileKind kind = lang::kind_of(path);
  if (tier == 0) return kind == lang::FileKind::kSource;
  if (tier == 2) return kind == lang::FileKind::kTest || kind == lang::FileKind::kGenerated;
  // A test in a known language says as much as a makefile does.
  return kind == lang::FileKind::kOther ||
         ((kind == lang::FileKind::kTest || kind == lang::FileKind::kSource) && lang::language_for(path).is_known());
}

void add_edits(history::History& history, const Part& part, std::vector<Edit>& edits) {
  const size_t first = edits.size();
  for (const git::Change& change : part.changes->files) {
    if (change.before && change.before != change.after)
      edits.push_back({part.base(), change.path, history::DeltaKey(change)});
  }
  const auto own = std::span(edits).subspan(first);
  const auto is_kept = [](const Edit& edit) { return bool(edit.key.after); };
  if (own.size() > kMostComparedFiles || std::ranges::all_of(own, is_kept)) return;
  // A deleted file may live on under a new name.
  for (const git::Change& change : part.changes->files) {
    if (change.before) continue;
    const history::Predecessor earlier =
        history::find_predecessor(history, *part.changes, part.base(), change.path, change.after);
    const auto renamed = std::ranges::find(own, earlier.path, &Edit::path);
    if (renamed != own.end() && !renamed->key.after) renamed->key.after = change.after;
  }
}

/// Joins the edits of a file that follow one another, so that a fix in parts reads as it would in one commit.
void join_edits(std::vector<Edit>& edits) {
  std::ranges::stable_sort(edits, {}, &Edit::path);
  for (auto edit = edits.begin(); edit != edits.end();) {
    const auto same_file = std::ranges::equal_range(edits, edit->path, {}, &Edit::path);
    const auto earlier = std::ranges::find_if(
        same_file, [&](const Edit& other) { return other.key.after == edit->key.before && &other != &*edit; });
    if (earlier == same_file.end()) {
      ++edit;
    } else {
      earlier->key.after = edit->key.after;
      edit = edits.erase(edit);
    }
  }
}

}  // namespace

std::vector<git::CommitPtr> Fix::commits() const {
  std::vector<git::CommitPtr> all(parts.size());
  std::ranges::transform(parts, all.begin(), &Part::commit);
  return all;
}

bool Fix::has_commit(const git::ObjectId& id) const {
  return std::ranges::any_of(parts, [&](const Part& part) { return part.commit->id == id; });
}

uint64_t digest_of(const Fix& fix) {
  uint64_t digest = 0;
  for (const Part& part : fix.parts) {
    for (const uint64_t value : {part.commit->id.hash(), part.base().hash(), hash_text(part.commit->message)})
      digest = hash_mix(digest, value);
    for (const git::Change& file : part.changes->files)
      digest = hash_mix(hash_mix(digest, hash_text(file.path)), file.after.hash());
  }
  return digest;
}

Fix fix_of(history::History& history, std::span<const git::ObjectId> commits) {
  Fix fix;
  for (const git::CommitPtr& commit : history.repository().commits(commits)) {
    if (fix.has_commit(commit->id)) continue;
    fix.parts.push_back({commit, history.changes(*commit)});
  }
  return fix;
}

Part uncommitted_part(history::History& history, const git::ObjectId& base,
                      const std::map<std::string, git::BlobPtr>& files, std::string message) {
  git::Repository& repository = history.repository();
  history::Changes changes;
  for (const auto& [path, text] : files) {
    git::Change file{path, repository.file(base, path), text ? repository.hold(text) : git::ObjectId()};
    if (file.before != file.after) changes.files.push_back(std::move(file));
  }
  const int64_t time = repository.commit(base)->commit_time;
  git::Commit commit{.parents = {base}, .author_time = time, .commit_time = time, .message = std::move(message)};
  return {std::make_shared<const git::Commit>(std::move(commit)),
          std::make_shared<const history::Changes>(std::move(changes))};
}

std::vector<Edit> edits_of(history::History& history, const Fix& fix) {
  std::vector<Edit> edits;
  for (const Part& part : fix.parts) add_edits(history, part, edits);
  if (fix.parts.size() > 1) join_edits(edits);
  return edits;
}

std::vector<Edit> edits_in_tier(const std::vector<Edit>& edits, int tier) {
  std::vector<Edit> chosen;
  std::ranges::copy_if(edits, std::back_inserter(chosen),
                       [&](const Edit& edit) { return is_in_tier(edit.path, tier); });
  return chosen;
}

}  // namespace tracevic::change
