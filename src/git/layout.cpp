#include "git/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "git/process.h"

namespace tracevic::git {
namespace {

constexpr const char* kAbsolute = "--path-format=absolute";

std::string read_if_present(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? read_file(path) : "";
}

std::string hint_for(std::string_view failure) {
  if (failure.find("dubious ownership") != std::string_view::npos)
    return "if you trust its owner, add it with `git config --global --add safe.directory`";
  if (failure.find("not a git repository") != std::string_view::npos || failure.starts_with("git: cannot change to"))
    return "run this inside a git repository, or name one with -C";
  return "see whether `git log` works there";
}

/// The path that ends the output of `git rev-parse`. It may hold newlines.
std::filesystem::path last_path(std::string_view output) {
  // rev-parse repeats an option that it does not know.
  if (output.starts_with(kAbsolute)) throw Error("this git is too old", "install git 2.31 or later");
  return output.substr(0, output.size() - 1);
}

void read_grafts(std::string_view text, Layout& layout) {
  for (std::string_view line : split(text, '\n')) {
    const std::optional<ObjectId> commit = ObjectId::parse(trim(take_until(line, ' ')));
    std::vector<ObjectId> parents;
    const auto add_parent = [&](std::string_view word) {
      return bool(parents.emplace_back(ObjectId::parse(word).value_or(ObjectId())));
    };
    if (commit && std::ranges::all_of(split(trim(line), ' '), add_parent)) layout.grafts.emplace(*commit, parents);
  }
}

void read_promisors(std::string_view settings, Layout& layout) {
  for (std::string_view value : split(settings, '\0')) {
    const bool has_value = value.find('\n') != std::string_view::npos;
    std::string_view key = take_until(value, '\n');
    std::string_view remote = key == "extensions.partialclone" ? value : "";
    if (take_until(key, '.') == "remote") {
      const bool is_filter = key.ends_with(".partialclonefilter");
      if (is_filter || (key.ends_with(".promisor") && (!has_value || is_git_true(value))))
        remote = key.substr(0, key.rfind('.'));
      if (is_filter && value.find("tree:") != std::string_view::npos) layout.tree_filter = value;
    }
    if (!remote.empty() && std::ranges::count(layout.promisors, remote) == 0) layout.promisors.emplace_back(remote);
  }
}

}  // namespace

bool is_git_true(std::string_view value) {
  const std::string word = to_lower(value);
  return !word.empty() && word != "false" && word != "no" && word != "off" && word != "0";
}

Layout Layout::discover(const std::filesystem::path& path) {
  GitProcess own({"-C", path, "rev-parse", kAbsolute, "--git-dir"}, "");
  GitProcess common({"-C", path, "rev-parse", "--symbolic", "--glob=refs/replace", kAbsolute, "--git-common-dir"}, "");
  GitProcess config({"-C", path, "--no-pager", "config", "--list", "-z"}, "");
  const auto output_of = [&](GitProcess& process) {
    try {
      return process.read_all();
    } catch (const Error& error) {
      throw Error(fmt::format("cannot open a repository at {} ({})", path.string(), error.what()),
                  hint_for(error.what()));
    }
  };

  Layout layout;
  layout.git_dir = last_path(output_of(own));
  const std::string listing = output_of(common);
  std::string_view rest = listing;
  std::string replaced;
  while (rest.starts_with("refs/")) {
    const std::string_view ref = take_until(rest, '\n');
    replaced.append(ref.substr(ref.rfind('/') + 1)).append("\n");
  }
  layout.common_dir = last_path(rest);
  read_promisors(output_of(config), layout);

  const std::string shallow = read_if_present(layout.common_dir / "shallow");
  for (const std::string_view line : split(shallow, '\n')) layout.cut_off.insert(ObjectId::from_git(line));
  const std::string grafts = read_if_present(layout.common_dir / "info/grafts");
  read_grafts(grafts, layout);
  // What git shows for the replaced objects, because settings can turn replacement off.
  if (!replaced.empty()) replaced = GitProcess(layout.command({"cat-file", "--batch"}), replaced).read_all();
  layout.fingerprint = hash_text(fmt::format("{}|{}|{}", replaced, shallow, grafts));
  return layout;
}

std::vector<std::string> Layout::command(std::vector<std::string> arguments) const {
  // Running from / makes every path relative to the top of the tree, wherever the caller stands.
  std::vector<std::string> words{"-C", "/", "--git-dir=" + git_dir.string(), "--literal-pathspecs", "--no-pager"};
  // Any command may start a fetch in a partial clone, and hands these on to it.
  for (const char* setting : {"core.fsmonitor=", "core.hooksPath=/dev/null", "core.alternateRefsCommand=true",
                              "gc.auto=0", "maintenance.auto=false", "fetch.writeCommitGraph=false",
                              "fetch.bundleURI=", "core.warnAmbiguousRefs=false", "core.deltaBaseCacheLimit=48m"}) {
    words.insert(words.end(), {"-c", setting});
  }
  std::ranges::move(arguments, std::back_inserter(words));
  return words;
}

}  // namespace tracevic::git
