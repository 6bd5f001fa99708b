#include "git/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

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

std::vector<Setting> parse_settings(std::string_view listing) {
  std::vector<Setting> settings;
  while (!listing.empty()) {
    const std::string_view scope = take_until(listing, '\0');
    std::string_view value = take_until(listing, '\0');
    const bool has_value = value.find('\n') != std::string_view::npos;
    const std::string_view key = take_until(value, '\n');
    settings.push_back(
        {std::string(key), std::string(has_value ? value : "true"), scope == "local" || scope == "worktree"});
  }
  return settings;
}

void find_promisors(Layout& layout) {
  for (const auto& [key, value, is_own] : layout.settings) {
    std::string remote = key == "extensions.partialclone" ? value : "";
    if (constexpr std::string_view kSection = "remote."; key.starts_with(kSection)) {
      const bool is_filter = key.ends_with(".partialclonefilter");
      if (is_filter || (key.ends_with(".promisor") && is_git_true(value)))
        remote = key.substr(kSection.size(), key.rfind('.') - kSection.size());
      if (is_filter && value.find("tree:") != std::string::npos) layout.tree_filter = value;
    }
    if (!remote.empty() && std::ranges::count(layout.promisors, remote) == 0) layout.promisors.push_back(remote);
  }
}

/// A setting as a configuration file spells it, if it is one of those that name no program and no file to write.
std::string spelled_if_plain(const Setting& setting) {
  constexpr std::array<std::string_view, 22> kPlain{"core.autocrlf",
                                                    "core.eol",
                                                    "core.filemode",
                                                    "core.ignorecase",
                                                    "core.sharedrepository",
                                                    "core.symlinks",
                                                    "core.trustctime",
                                                    "credential.usehttppath",
                                                    "credential.username",
                                                    "extensions.objectformat",
                                                    "extensions.refstorage",
                                                    "http.extraheader",
                                                    "http.proxy",
                                                    "http.sslcainfo",
                                                    "http.sslcapath",
                                                    "http.sslcert",
                                                    "http.sslkey",
                                                    "http.sslverify",
                                                    "http.version",
                                                    "remote.proxy",
                                                    "remote.url",
                                                    "url.insteadof"};
  const size_t first_dot = setting.key.find('.');
  const size_t last_dot = setting.key.rfind('.');
  std::string section = setting.key.substr(0, first_dot);
  if (std::ranges::count(kPlain, section + setting.key.substr(last_dot)) == 0) return "";
  const auto quoted = [](std::string_view text) {
    std::string spelled = "\"";
    for (const char letter : text) {
      if (letter == '"' || letter == '\\' || letter == '\n') spelled += '\\';
      spelled += letter == '\n' ? 'n' : letter;
    }
    return spelled + '"';
  };
  if (first_dot < last_dot) section += ' ' + quoted(setting.key.substr(first_dot + 1, last_dot - first_dot - 1));
  return fmt::format("[{}]\n{} = {}\n", section, setting.key.substr(last_dot + 1), quoted(setting.value));
}

/// The options of every command in a repository. `folder` is where git stands.
Command command_in(const Layout& layout, const std::filesystem::path& folder, std::vector<std::string> arguments) {
  std::vector<std::string> words{"-C", folder, "--git-dir=" + layout.git_dir.string(), "--literal-pathspecs",
                                 "--no-pager"};
  for (const char* setting :
       {"core.fsmonitor=", "core.hooksPath=/dev/null", "core.alternateRefsCommand=true", "gc.auto=0",
        "maintenance.auto=false", "fetch.writeCommitGraph=false", "fetch.bundleURI=", "protocol.ext.allow=never",
        "core.warnAmbiguousRefs=false", "core.deltaBaseCacheLimit=48m"}) {
    words.insert(words.end(), {"-c", setting});
  }
  std::ranges::move(arguments, std::back_inserter(words));
  Command command = command_at(layout.opened_at, {});
  command.arguments = std::move(words);
  command.environment.insert(command.environment.end(), {"GIT_WORK_TREE", "GIT_NO_LAZY_FETCH=1"});
  return command;
}

}  // namespace

bool is_git_true(std::string_view value) {
  const std::string word = to_lower(value);
  return !word.empty() && word != "false" && word != "no" && word != "off" && word != "0";
}

Command command_at(const std::filesystem::path& path, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"-C", path});
  Command command(std::move(arguments));
  // Hints are chosen by git's English messages, and the rest would change what its answers mean.
  command.environment = {
      "LC_ALL=C",   "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",  "GIT_FLUSH",
      "GIT_CONFIG", "GIT_GRAFT_FILE",     "GIT_SHALLOW_FILE",     "GIT_REPLACE_REF_BASE", "GIT_DIFF_OPTS"};
  if (!path.empty()) {
    command.environment.insert(command.environment.end(),
                               {"GIT_DIR", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_WORK_TREE", "GIT_INDEX_FILE"});
  }
  return command;
}

Layout Layout::discover(const std::filesystem::path& path) {
  GitProcess folders(
      command_at(path, {"rev-parse", "--symbolic", "--glob=refs/replace", kAbsolute, "--git-dir", "--git-common-dir"}),
      "");
  GitProcess config(command_at(path, {"--no-pager", "config", "--list", "--show-scope", "-z"}), "");
  const auto output_of = [&](GitProcess& process) {
    try {
      return process.read_all();
    } catch (const Error& error) {
      throw Error(fmt::format("cannot open a repository at {} ({})", path.empty() ? "." : path.string(), error.what()),
                  hint_for(error.what()));
    }
  };

  Layout layout{.opened_at = path};
  const std::string listing = output_of(folders);
  std::string_view rest = listing;
  std::string replaced;
  while (rest.starts_with("refs/")) {
    const std::string_view ref = take_until(rest, '\n');
    const std::string_view name = ref.substr(ref.rfind('/') + 1);
    replaced.append(name).append("\n");
    if (const std::optional<ObjectId> id = ObjectId::parse(name)) layout.replaced.insert(*id);
  }
  // Each path ends with a newline. If there are more, only asking for one alone tells where they part.
  std::string own(rest.substr(0, rest.find('\n') + 1));
  if (std::ranges::count(rest, '\n') != 2) {
    GitProcess alone(command_at(path, {"rev-parse", kAbsolute, "--git-dir"}), "");
    own = output_of(alone);
  }
  layout.git_dir = last_path(own);
  layout.common_dir = last_path(rest.substr(own.size()));
  layout.settings = parse_settings(output_of(config));
  find_promisors(layout);

  const std::string shallow = read_if_present(layout.common_dir / "shallow");
  for (const std::string_view line : split(shallow, '\n')) layout.cut_off.insert(ObjectId::from_git(line));
  const std::string grafts = read_if_present(layout.common_dir / "info/grafts");
  read_grafts(grafts, layout);
  // What git shows for the replaced objects, because settings can turn replacement off.
  if (!replaced.empty()) replaced = GitProcess(layout.command({"cat-file", "--batch"}), replaced).read_all();
  layout.fingerprint = hash_text(fmt::format("{}|{}|{}", replaced, shallow, grafts));
  return layout;
}

Command Layout::command(std::vector<std::string> arguments) const {
  // Running from / makes every path relative to the top of the tree, wherever the caller stands.
  Command command = command_in(*this, "/", std::move(arguments));
  // In a partial clone any command may start a fetch, with the repository's own settings. This stops it in a git that
  // is too old for GIT_NO_LAZY_FETCH.
  command.environment.emplace_back("GIT_ALLOW_PROTOCOL=");
  return command;
}

std::filesystem::path Layout::work_tree() const {
  const std::string answer = GitProcess(command_at(opened_at, {"rev-parse", "--show-cdup"}), "").read_all();
  return answer.empty() ? "" : weakly_canonical(std::filesystem::current_path() / opened_at / last_path(answer));
}

GuardedGit::GuardedGit(const Layout& layout)
    : layout_(layout),
      objects_(last_path(GitProcess(layout.command({"rev-parse", kAbsolute, "--git-path", "objects"}), "").read_all())),
      top_(layout.work_tree()) {
  std::string config = "[core]\nrepositoryformatversion = 1\n";
  std::string file_policy = "always";
  for (const Setting& setting : layout.settings) {
    if (setting.is_own) {
      config += spelled_if_plain(setting);
    } else if (setting.key == "protocol.allow" || setting.key == "protocol.file.allow") {
      file_policy = to_lower(setting.value) == "never" ? "never" : "always";
    }
  }
  write_file(common_dir_.path() / "config", fmt::format("{}[protocol \"file\"]\nallow = {}\n", config, file_policy));
  create_directory(common_dir_.path() / "refs");
}

std::string GuardedGit::run(std::vector<std::string> arguments, std::string_view input) const {
  // Git stands where it would for the user, because a remote's address may be a relative path.
  Command command = command_in(layout_, top_.empty() ? layout_.git_dir : top_, std::move(arguments));
  // The last one keeps an address such as "name::x" from starting the program git-remote-name.
  command.environment.insert(command.environment.end(),
                             {"GIT_COMMON_DIR=" + common_dir_.path().string(),
                              "GIT_OBJECT_DIRECTORY=" + objects_.string(), "GIT_PROTOCOL_FROM_USER=0"});
  return GitProcess(command, input).read_all();
}

}  // namespace tracevic::git
