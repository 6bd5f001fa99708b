// From what the user calls a fix to the change itself.

#include <fmt/format.h>

#include <array>

#include "api/state.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "change/forms.h"
#include "dataset/advisory.h"
#include "dataset/notation.h"

namespace tracevic::api {
namespace {

bool descends(git::Repository& repository, const git::ObjectId& commit, const git::ObjectId& ancestor) {
  return repository.run({"rev-list", "-1", ancestor.hex(), "^" + commit.hex(), "--"}).empty();
}

/// Sorts the entries of a query into commits and patches.
class FixReader {
 public:
  FixReader(git::Repository& repository, const FixOptions& options, FixSource& source)
      : repository_(repository), options_(options), source_(source) {}

  /// A revision wins over a file of the same name, which "./NAME" still reaches.
  void add(const std::string& entry) {
    std::error_code ignored;
    const std::filesystem::path path(entry);
    if (options_.only_commits || entry.find("://") != std::string::npos) {
      commits.push_back(repository_.resolve(dataset::revision_in(entry)));
      return;
    }
    if (entry == "-") {
      if (!options_.input) throw Misuse("the fix '-' stands for standard input, which cannot be read here");
      add_file("standard input", options_.input->substr(options_.input->starts_with("\xEF\xBB\xBF") ? 3 : 0));
    } else if (const std::optional<git::ObjectId> id = repository_.try_resolve(dataset::revision_in(entry))) {
      commits.push_back(*id);
    } else if (exists(path, ignored) || is_named_like_a_file(path)) {
      add_file(entry, read_text(path));
    } else if (entry.find("..") != std::string::npos) {
      std::ranges::copy(change::commits_in_range(repository_, trim(entry)), std::back_inserter(commits));
    } else if (!options_.advisories.empty()) {
      const std::filesystem::path file = dataset::find_advisory(options_.advisories, dataset::revision_in(entry));
      add_file(file, read_text(file));
    } else if (entry.starts_with("CVE-") || entry.starts_with("GHSA-")) {
      throw Error(fmt::format("'{}' names no commit and no file", entry), "name a folder of records with --advisories");
    } else {
      commits.push_back(repository_.resolve(dataset::revision_in(entry)));
    }
  }

  std::vector<git::ObjectId> commits;
  std::vector<change::PatchFile> patches;

 private:
  static bool is_named_like_a_file(const std::filesystem::path& path) {
    return path.is_absolute() || *path.begin() == "." || *path.begin() == ".." ||
           std::ranges::count(std::array{".patch", ".diff", ".mbox", ".eml", ".json"}, path.extension()) > 0;
  }

  void add_file(const std::string& name, std::string_view text) {
    if (trim(text).empty()) throw Error(name + " is empty");
    if (!trim(text).starts_with('{')) return patches.push_back({name, std::string(text)});
    const dataset::Advisory advisory(text, name);
    source_.advisory_ids.insert(source_.advisory_ids.end(), advisory.ids.begin(), advisory.ids.end());
    for (const std::vector<std::string>& group : advisory.fixes) {
      std::vector<git::ObjectId> named;
      for (const std::string& revision : group) {
        const std::optional<git::ObjectId> id = repository_.try_resolve(revision);
        if (id && std::ranges::count(named, *id) == 0) named.push_back(*id);
        if (!id) source_.remarks.push_back(fmt::format("{} names {}, which this repository lacks", name, revision));
      }
      if (!named.empty()) return add_one_branch_of(named, name);
    }
    throw Error(name + " names no fix that this repository has", "`git fetch` it, or name the fix yourself");
  }

  /// A record lists a fix's backports beside its parts. The parts are those on one branch: HEAD's, or else the first's.
  void add_one_branch_of(const std::vector<git::ObjectId>& named, const std::string& name) {
    const std::optional<git::ObjectId> head = repository_.try_resolve("HEAD");
    const auto is_on_head = [&](const git::ObjectId& id) { return head && descends(repository_, *head, id); };
    const bool uses_head = std::ranges::any_of(named, is_on_head);
    for (const git::ObjectId& id : named) {
      if (uses_head ? is_on_head(id) : descends(repository_, id, named[0]) || descends(repository_, named[0], id)) {
        commits.push_back(id);
      } else {
        source_.remarks.push_back(fmt::format(
            "{} also names {}, which is on another branch and is taken for a backport", name, id.short_hex()));
      }
    }
  }

  git::Repository& repository_;
  const FixOptions& options_;
  FixSource& source_;
};

}  // namespace

std::vector<git::ObjectId> resolve_all(git::Repository& repository, const std::vector<std::string>& revisions) {
  return each(revisions, [&](const std::string& text) { return repository.resolve(dataset::revision_in(text)); });
}

change::Fix read_fix(history::History& history, const Query& query, FixSource& source) {
  const FixOptions& options = query.source;
  const int ways = int(!query.fix.empty()) + int(options.is_staged) + int(options.is_worktree);
  if (ways == 0) throw Misuse("the query names no fix", "give a FIX, --staged or --worktree");
  if (ways > 1) throw Misuse("only one of FIX, --staged and --worktree can be given");
  git::Repository& repository = history.repository();
  FixReader reader(repository, options, source);
  for (const std::string& entry : query.fix) {
    if (trim(entry).empty()) throw Error("an empty FIX names no single commit");
    reader.add(entry);
  }
  change::Fix fix = change::fix_of(history, reader.commits);
  const change::PathFilter filter{options.paths};
  if (query.fix.empty() || !reader.patches.empty()) {
    const git::ObjectId base = resolve_all(repository, {options.base.empty() ? "HEAD" : options.base}).front();
    fix.parts.push_back(options.is_staged     ? change::staged_part(history, base)
                        : options.is_worktree ? change::worktree_part(history, base)
                                              : change::patch_part(history, base, reader.patches, filter));
  } else if (!options.base.empty()) {
    throw Misuse("--base is for a patch, --staged or --worktree; a commit is compared with its parent");
  }
  change::keep_only(fix, filter);
  return fix;
}

}  // namespace tracevic::api
