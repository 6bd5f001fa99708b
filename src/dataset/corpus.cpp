#include "dataset/corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "base/error.h"
#include "base/keep_best.h"
#include "base/text.h"
#include "git/process.h"

namespace tracevic::dataset {
namespace {

/// 0 for anything but a number.
size_t whole_number(std::string_view text) {
  size_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

}  // namespace

void check_is_repository(const std::filesystem::path& folder) {
  if (!is_directory(folder)) throw Error(fmt::format("there is no repository at {}: no such folder", folder.string()));
  const std::filesystem::path git_dir = exists(folder / ".git") ? folder / ".git" : folder;
  try {
    git::GitProcess({"rev-parse", "--resolve-git-dir", absolute(git_dir).string()}, "").read_all();
  } catch (const Error& error) {
    throw Error(fmt::format("there is no repository at {} ({})", folder.string(), error.what()));
  }
}

Shard Shard::parse(std::string_view text) {
  std::string_view rest = text;
  const Shard shard{whole_number(take_until(rest, '/')), whole_number(rest)};
  if (shard.number < 1 || shard.number > shard.count)
    throw Misuse(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", text));
  return shard;
}

std::vector<Case> Shard::select(std::vector<Case> cases) const {
  std::map<std::string, size_t> sizes;
  for (const Case& one : cases) ++sizes[one.repo];
  std::vector<std::pair<std::string, size_t>> repos(sizes.begin(), sizes.end());
  keep_best(repos, repos.size(), [](const auto& repo) { return static_cast<double>(repo.second); });

  std::vector<size_t> loads(std::min(count, repos.size()));
  std::set<std::string> own;
  for (const auto& [repo, size] : repos) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += size;
    if (lightest - loads.begin() + 1 == number) own.insert(repo);
  }
  std::erase_if(cases, [&](const Case& one) { return !own.contains(one.repo); });
  return cases;
}

}  // namespace tracevic::dataset
