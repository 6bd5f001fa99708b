#include "change/forms.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/layout.h"

namespace tracevic::change {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostCommits = 250;
constexpr size_t kMostNamedFiles = 5;

/// From ":<old mode> <new mode> <old id> <new id> <letter>". Empty unless a regular file is staged.
git::ObjectId staged_blob(std::string_view status) {
  const std::vector<std::string_view> words = split(status, ' ');
  return words.at(1).starts_with("100") ? git::ObjectId::from_git(words.at(3)) : git::ObjectId();
}

/// The output of `git diff-index`. Git may run a filter to compare a file, so the repository's own are left out.
std::string differences(const git::Repository& repository, const git::ObjectId& base,
                        std::vector<std::string> options) {
  if (repository.layout().work_tree().empty())
    throw Error("--staged and --worktree need a work tree, and there is none here",
                "give the fix as a commit or a patch");
  options.insert(options.begin(), {"diff-index", "-z", "--no-renames", "--ignore-submodules=all"});
  options.insert(options.end(), {base.hex(), "--"});
  return git::GuardedGit(repository.layout()).run(std::move(options));
}

/// A checked-out file as git would store it; null if it is no regular file.
git::BlobPtr checked_out(const fs::path& path, const git::BlobPtr& stored) {
  if (!is_regular_file(symlink_status(path))) return nullptr;
  std::string text = read_file(path);
  // Git may have turned the line endings to CRLF when it checked the file out.
  if (stored && stored->find('\r') == std::string::npos) std::erase(text, '\r');
  return std::make_shared<const std::string>(std::move(text));
}

}  // namespace

bool PathFilter::keeps(const std::string& path) const {
  return globs.empty() || std::ranges::any_of(globs, [&](std::string_view glob) {
           if (glob.starts_with("./")) glob.remove_prefix(2);
           if (glob.ends_with('/')) glob.remove_suffix(1);
           return fnmatch(std::string(glob).c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
         });
}

void keep_only(Fix& fix, const PathFilter& filter) {
  if (filter.globs.empty()) return;
  std::vector<std::string> dropped;
  for (Part& part : fix.parts) {
    history::Changes kept;
    for (const git::Change& file : part.changes->files) {
      if (filter.keeps(file.path)) {
        kept.files.push_back(file);
      } else if (dropped.size() < kMostNamedFiles) {
        dropped.push_back(file.path);
      }
    }
    part.changes = std::make_shared<const history::Changes>(std::move(kept));
  }
  std::erase_if(fix.parts, [](const Part& part) { return part.changes->files.empty(); });
  if (!fix.parts.empty()) return;
  throw Error("--path matches no file that the fix changes",
              dropped.empty() ? "" : fmt::format("paths start at the top, as in {}", fmt::join(dropped, ", ")));
}

std::vector<git::ObjectId> commits_in_range(git::Repository& repository, std::string_view range) {
  const size_t dots = range.find("..");
  if (range.substr(dots).starts_with("..."))
    throw Misuse(fmt::format("'{}' has three dots", range), "write a range as A..B");
  const auto end = [&](std::string_view name) { return repository.resolve(name.empty() ? "HEAD" : name).hex(); };
  const std::string listing =
      repository.run({"rev-list", "--topo-order", "--reverse", "--no-merges", fmt::format("-{}", kMostCommits + 1),
                      end(range.substr(dots + 2)), "^" + end(range.substr(0, dots)), "--"});
  const std::vector<std::string_view> lines = split(listing, '\n');
  if (lines.empty()) throw Error(fmt::format("the range {} holds no commit", range), "put the older revision first");
  if (lines.size() > kMostCommits) {
    throw Error(fmt::format("the range {} holds more than {} commits", range, kMostCommits),
                "name only the commits of the fix");
  }
  std::vector<git::ObjectId> commits(lines.size());
  std::ranges::transform(lines, commits.begin(), git::ObjectId::from_git);
  return commits;
}

Part staged_part(history::History& history, const git::ObjectId& base) {
  const std::string listing = differences(history.repository(), base, {"--cached", "--raw", "--no-abbrev"});
  std::map<std::string, git::BlobPtr> files;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::string_view status = take_until(rest, '\0');
    const std::string path(take_until(rest, '\0'));
    const git::ObjectId blob = staged_blob(status);
    if (status.ends_with('U')) throw Error(path + " has a conflict", "resolve it and `git add` the file");
    // A file that is too large to read must not pass for a deleted one.
    if (git::BlobPtr text = history.repository().blob(blob); text || !blob) files[path] = text;
  }
  Part part = uncommitted_part(history, base, files);
  if (part.changes->files.empty()) throw Error("no change is staged", "`git add` the fix, or use --worktree");
  return part;
}

Part worktree_part(history::History& history, const git::ObjectId& base) {
  git::Repository& repository = history.repository();
  const std::string listing = differences(repository, base, {"--name-only"});
  const fs::path top = repository.layout().work_tree();
  std::map<std::string, git::BlobPtr> files;
  for (const std::string_view path : split(listing, '\0'))
    files.emplace(path, checked_out(top / path, repository.blob(repository.file(base, path))));
  Part part = uncommitted_part(history, base, files);
  if (part.changes->files.empty())
    throw Error("no tracked file is changed", "if the fix is committed, name its commit");
  return part;
}

}  // namespace tracevic::change
