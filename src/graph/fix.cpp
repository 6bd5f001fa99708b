#include "graph/fix.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/keep_best.h"
#include "base/text.h"
#include "git/path.h"
#include "history/predecessor.h"

namespace tracevic {
namespace {

// A larger fix's files are chosen by their names alone.
constexpr size_t kMostComparedFiles = 64;

/// A file that a part of the fix changed, deleted or renamed.
struct Edit {
  ObjectId parent;
  std::string path;
  DeltaKey key;
  DeltaPtr delta;
};

/// The lower, the better a file shows the flaw. Only the best tier that a fix has is traced.
int tier_of(std::string_view path) {
  if (is_test_path(path)) return 2;
  return language_of(path) != nullptr ? 0 : 1;
}

void add_edits(History& history, const Commit& part, Fix& fix, std::vector<Edit>& edits) {
  const ChangesPtr changes = history.changes(part);
  const size_t first = edits.size();
  for (const Change& change : changes->files) {
    fix.changed_paths.push_back(change.path);
    if (change.before && change.before != change.after)
      edits.push_back({part.first_parent(), change.path, {change.before, change.after}});
  }
  const auto own = std::span(edits).subspan(first);
  if (own.size() > kMostComparedFiles ||
      std::ranges::all_of(own, [](const Edit& edit) { return bool(edit.key.after); }))
    return;
  for (const Change& change : changes->files) {
    if (change.before) continue;
    const auto earlier = find_predecessor(history, part, part.first_parent(), change.path, change.after);
    const auto renamed = std::ranges::find(own, earlier->path, &Edit::path);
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

/// Whether the delta changes more than comments and layout.
bool changes_code(const Delta& delta) {
  const auto code_of = [](const Lines& lines) {
    std::vector<Token> tokens;
    for (int line = 0; line < lines.size(); ++line) {
      if (lines.is_code(line)) tokens.insert(tokens.end(), lines.tokens(line).begin(), lines.tokens(line).end());
    }
    return tokens;
  };
  return code_of(delta.removed().lines) != code_of(delta.added().lines);
}

/// Opens the edits that matter most. Returns how many had to be left out.
size_t add_files(History& history, SharedParses& parses, std::vector<Edit> edits, Fix& fix) {
  const size_t total = edits.size();
  const auto is_named = [&](const Edit& edit) {
    return fix.wording.words.meets(TokenSet(words_of(stem_of(edit.path))));
  };
  keep_best(edits, kMostComparedFiles,
            [&](const Edit& edit) { return (edit.key.after ? 2 : 0) + (is_named(edit) ? 1 : 0); });
  std::vector<DeltaKey> keys;
  keys.reserve(edits.size());
  for (const Edit& edit : edits) keys.push_back(edit.key);
  const std::vector<DeltaPtr> deltas = history.deltas(keys);
  for (size_t i = 0; i < edits.size(); ++i) edits[i].delta = deltas[i];
  // Of too many files, those with most changed lines hold the heart of the fix; the rest adapt to it.
  keep_best(edits, Fix::kMostFiles, [&](const Edit& edit) {
    const double size = edit.delta->removed().lines.size() + edit.delta->added().lines.size();
    return (edit.key.after ? 2 : 0) + (changes_code(*edit.delta) ? 4 : 0) + size / (size + 10);
  });

  for (Edit& edit : edits) {
    const BlobPtr text = history.repository().blob(edit.key.before);
    if (!text || !edit.delta->readable()) {
      fix.notes.push_back(fmt::format("{} was skipped: the repository lacks its content, or it is over {} MiB",
                                      edit.path, kLargestFile >> 20U));
    } else if (!edit.delta->hunks().empty() && (language_of(edit.path) != nullptr || !is_binary(*text))) {
      fix.files.push_back(std::make_unique<FixFile>(
          SourceFile(history, parses, edit.parent, edit.path, edit.key.before, text), edit.delta));
    }
  }
  return total - edits.size();
}

std::string why_untraceable(Repository& repository, const Fix& fix, bool has_edits) {
  if (repository.is_cut_off(fix.parts.front()->id)) {
    return "this shallow clone lacks the fix's parent; deepen it with `git fetch --unshallow`";
  }
  if (fix.parts.front()->parents.empty()) return "the fix is a root commit, so no earlier commit can be the cause";
  if (fix.changed_paths.empty()) return "the fix changes no regular file, so there is no line to trace";
  if (!has_edits) return "the fix only adds new files or changes file modes, so there is no earlier line to trace";
  return "the fix changes no line of a readable text file, so there is no line to trace";
}

}  // namespace

bool is_test_path(std::string_view path) {
  const std::string lower = to_lower(path);
  for (const std::string_view folder : split(folder_of(lower), '/')) {
    if (folder == "test" || folder == "tests" || folder == "testsuite" || folder == "selftests") return true;
  }
  return stem_of(lower).ends_with("_test") || stem_of(lower).ends_with("_unittest");
}

bool Fix::is_part(const ObjectId& commit) const {
  return std::ranges::any_of(parts, [&](const CommitPtr& part) { return part->id == commit; });
}

Fix read_fix(History& history, SharedParses& parses, std::span<const ObjectId> parts) {
  Repository& repository = history.repository();
  Fix fix;
  std::vector<Edit> edits;
  for (const CommitPtr& part : repository.commits(parts)) {
    if (fix.is_part(part->id)) continue;
    fix.parts.push_back(part);
    fix.message += blind(part->message);
    history.index_with(part->id);
    if (part->parents.empty()) continue;
    fix.time = std::max(fix.time, repository.commit(part->first_parent())->commit_time);
    add_edits(history, *part, fix, edits);
  }
  if (fix.parts.size() > 1) join_edits(edits);
  fix.wording = Wording(fix.message);
  std::ranges::sort(fix.changed_paths);

  for (int tier = 0; tier < 3 && fix.files.empty(); ++tier) {
    std::vector<Edit> chosen;
    std::ranges::copy_if(edits, std::back_inserter(chosen), [&](const Edit& edit) {
      // Tests written in a language with a front end say more than a changelog does.
      return tier_of(edit.path) == tier || (tier == 1 && language_of(edit.path) != nullptr);
    });
    if (const size_t left_out = add_files(history, parses, std::move(chosen), fix); left_out > 0) {
      fix.notes.push_back(
          fmt::format("only {} of the changed files were traced; {} more were left out", Fix::kMostFiles, left_out));
    }
  }
  for (const auto& file : fix.files) {
    if (file->source.has_front_end()) continue;
    fix.notes.push_back(
        fmt::format("{} is neither C nor C++, so it was ranked from line history alone", file->source.path()));
  }
  if (fix.files.empty()) fix.notes.push_back(why_untraceable(repository, fix, !edits.empty()));
  return fix;
}

}  // namespace tracevic
