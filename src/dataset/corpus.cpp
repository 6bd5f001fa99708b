#include "dataset/corpus.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include "base/error.h"
#include "base/keep_best.h"
#include "base/text.h"
#include "git/layout.h"

namespace tracevic::dataset {
namespace {

/// 0 for anything but a number.
size_t whole_number(std::string_view text) {
  size_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

/// The clone gets its name only when it is whole, so an interrupted run leaves nothing that passes for one.
void clone(const std::string& url, const std::filesystem::path& folder) {
  // Git would take other addresses for the names of programs.
  const auto is_start = [&](const char* start) { return url.starts_with(start); };
  if (std::ranges::none_of(std::array{"https://", "http://", "git://", "ssh://", "file://", "git@"}, is_start))
    throw Error(fmt::format("cannot clone from '{}', which is no https, git, ssh or file address", url));
  const std::string staging = fmt::format("{}.{}.part", absolute(folder).string(), getpid());
  std::error_code ignored;
  const Cleanup cleanup([&] { std::filesystem::remove_all(staging, ignored); });
  git::Command command = git::command_at("/", {"clone", "--quiet", "--bare", "--", url, staging});
  command.environment.emplace_back("GIT_TERMINAL_PROMPT=0");
  try {
    git::GitProcess(command, "").read_all();
  } catch (const Error& error) {
    throw Error(fmt::format("cannot clone into {} ({})", folder.string(), error.what()));
  }
  // Another job may have come first.
  std::filesystem::rename(staging, folder, ignored);
  std::filesystem::remove_all(staging, ignored);
}

}  // namespace

std::filesystem::path locate(const std::filesystem::path& repos, const Case& one, bool clones) {
  std::filesystem::path folder = repos / one.repo;
  if (!one.url.empty()) {
    const std::string name = folder.filename();
    for (const std::string& other : {one.repo + ".git", name, name + ".git"}) {
      if (!exists(folder) && (exists(repos / other / "HEAD") || exists(repos / other / ".git"))) folder = repos / other;
    }
    if (!exists(folder) && clones) clone(one.url, folder);
  }
  if (!is_directory(folder)) {
    throw Error(fmt::format("there is no repository at {}: no such folder{}", folder.string(),
                            one.url.empty() ? "" : "; --clone would fetch it"));
  }
  const std::filesystem::path git_dir = exists(folder / ".git") ? folder / ".git" : folder;
  try {
    git::GitProcess(git::command_at("/", {"rev-parse", "--resolve-git-dir", absolute(git_dir)}), "").read_all();
  } catch (const Error& error) {
    throw Error(fmt::format("there is no repository at {} ({})", folder.string(), error.what()));
  }
  return folder;
}

Shard Shard::parse(std::string_view text) {
  std::string_view rest = text;
  const Shard shard{whole_number(take_until(rest, '/')), whole_number(rest)};
  if (shard.number < 1 || shard.number > shard.count)
    throw Misuse(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", text));
  return shard;
}

std::vector<Case> Shard::select(std::vector<Case> cases, bool keeps_whole) const {
  using Piece = std::pair<std::string, size_t>;  // A repository, and which of its pieces.
  const size_t share = keeps_whole ? SIZE_MAX : (cases.size() - 1) / count + 1;
  std::map<std::string, size_t> seen;
  std::map<Piece, size_t> sizes;
  for (const Case& one : cases) ++sizes[{one.repo, seen[one.repo]++ / share}];
  std::vector<std::pair<Piece, size_t>> pieces(sizes.begin(), sizes.end());
  keep_best(pieces, pieces.size(), [](const auto& piece) { return static_cast<double>(piece.second); });

  std::vector<size_t> loads(std::min(count, pieces.size()));
  std::set<Piece> own;
  for (const auto& [piece, size] : pieces) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += size;
    if (lightest - loads.begin() + 1 == number) own.insert(piece);
  }
  seen.clear();
  std::vector<Case> selected;
  for (Case& one : cases) {
    if (own.contains({one.repo, seen[one.repo]++ / share})) selected.push_back(std::move(one));
  }
  return selected;
}

}  // namespace tracevic::dataset
