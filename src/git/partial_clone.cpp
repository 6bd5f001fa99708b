#include "git/partial_clone.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tracevic::git {
namespace {

// Past this many, what is known to be present is forgotten and asked again.
constexpr size_t kMostRemembered = 200'000;

std::string lines_of(std::span<const ObjectId> ids) {
  std::string lines;
  for (const ObjectId& id : ids) lines += id.hex() + '\n';
  return lines;
}

}  // namespace

PartialClone::PartialClone(const Layout& layout) : layout_(layout) {
  fetch_trees("--all");
}

void PartialClone::fetch_trees(const std::string& revision) {
  if (layout_.tree_filter.empty()) return;
  // A tree is fetched with all the trees under it, so a clone made with none need only have its top ones checked.
  const char* filter = layout_.tree_filter == "tree:0" ? "--filter=tree:1" : "--filter=blob:none";
  std::vector<std::string> arguments{"rev-list", "--objects", "--no-object-names", "--missing=print", filter, revision};
  if (revision != "--all") arguments.insert(arguments.end(), {"--not", "--all"});
  GitProcess rev_list(layout_.command(arguments), "");
  std::vector<ObjectId> trees;
  while (!rev_list.finished()) {
    if (const std::string_view line = rev_list.read_until('\n'); line.starts_with('?'))
      trees.push_back(ObjectId::from_git(line.substr(1)));
  }
  if (!trees.empty()) download(std::move(trees));
}

std::vector<ObjectId> PartialClone::lacking(std::span<const ObjectId> ids) {
  std::vector<ObjectId> unknown;
  std::unique_lock lock(mutex_);
  std::ranges::copy_if(ids, std::back_inserter(unknown), [&](const auto& id) { return id && !present_.contains(id); });
  lock.unlock();
  if (unknown.empty()) return {};
  std::sort(unknown.begin(), unknown.end());
  unknown.erase(std::unique(unknown.begin(), unknown.end()), unknown.end());

  // Of all commands, only rev-list with --missing never fetches, in every version of git.
  const std::string listing =
      GitProcess(layout_.command({"rev-list", "--objects", "--no-object-names", "--no-walk", "--filter=tree:0",
                                  "--missing=allow-any", "--ignore-missing", "--stdin"}),
                 lines_of(unknown))
          .read_all();
  lock.lock();
  if (present_.size() > kMostRemembered) present_.clear();
  for (const std::string_view line : split(listing, '\n')) present_.insert(ObjectId::from_git(line));
  std::erase_if(unknown, [&](const ObjectId& id) { return present_.contains(id); });
  return unknown;
}

void PartialClone::fetch(std::span<const ObjectId> needed, std::span<const ObjectId> likely) {
  const std::lock_guard lock(fetching_);
  std::vector<ObjectId> wanted = lacking(needed);
  if (wanted.empty()) return;
  wanted.insert(wanted.end(), likely.begin(), likely.end());
  download(likely.empty() ? wanted : lacking(wanted));
}

void PartialClone::download(std::vector<ObjectId> ids) {
  const GuardedGit git(layout_);
  std::string failures;
  for (const std::string& remote : layout_.promisors) {
    try {
      git.run({"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-prune",
               "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote},
              lines_of(ids));
      const std::lock_guard lock(mutex_);
      present_.insert(ids.begin(), ids.end());
      return;
    } catch (const Error& error) {
      failures += fmt::format("{}'{}' ({})", failures.empty() ? "" : " or ", remote, error.what());
    }
    ids = lacking(ids);
    if (ids.empty()) return;
  }
  throw Error("this partial clone lacks objects that cannot be fetched from " + failures,
              fmt::format("try again when the remote can be reached. No program that the clone's own settings name is "
                          "run: if the fetch needs one that you trust, run `git --git-dir={} fetch --refetch "
                          "--no-filter {}` yourself",
                          shell_word(layout_.git_dir.string()), shell_word(layout_.promisors.front())));
}

}  // namespace tracevic::git
