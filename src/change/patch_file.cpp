// Applies patch files with git's own tools, to copies of the files in a temporary folder.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "change/forms.h"
#include "git/layout.h"

namespace tracevic::change {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, git::BlobPtr>;

constexpr size_t kMostBasesTried = 100;

/// A folder in which git sees no repository and nobody's settings.
struct Scratch {
  Scratch() { create_directory(files); }

  /// Throws git's first complaint, which is the one that names the place.
  std::string run(std::vector<std::string> arguments, std::string_view input) const {
    git::Command command = git::command_at(files, std::move(arguments));
    command.environment.insert(
        command.environment.end(),
        {"GIT_CEILING_DIRECTORIES=" + folder.path().string(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL",
         "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "HOME", "XDG_CONFIG_HOME"});
    git::GitProcess process(command, input);
    try {
      return process.read_all();
    } catch (const Error&) {
      const std::string errors = process.errors();
      for (const std::string_view line : split(errors, '\n')) {
        if (line.starts_with("error: ")) throw Error(std::string(line.substr(7)));
      }
      throw;
    }
  }

  TemporaryFolder folder;
  fs::path files = folder.path() / "files";
};

struct Diff {
  std::string name, message, text;
  std::vector<std::string> options;  // For `git apply`.
  std::set<std::string> paths;       // Old and new.
};

/// Where the first line that starts with `start` is; npos if there is none.
size_t find_line(std::string_view text, std::string_view start) {
  if (text.starts_with(start)) return 0;
  const size_t at = text.find('\n' + std::string(start));
  return at == std::string_view::npos ? at : at + 1;
}

std::string_view rest_of_line(std::string_view text, std::string_view start) {
  const size_t at = find_line(text, start);
  std::string_view rest = at == std::string_view::npos ? "" : text.substr(at + start.size());
  return trim(take_until(rest, '\n'));
}

/// Undoes what an editor or a mail program does to a whole file. Git itself never ends a "+++" line with CR.
std::string as_git_wrote(std::string_view text) {
  std::string_view header = text.substr(std::min(find_line(text, "+++ "), text.size()));
  const bool has_crlf = take_until(header, '\n').ends_with('\r');
  std::string clean;
  for (std::string_view line : split(text, '\n')) {
    if (has_crlf && line.ends_with('\r')) line.remove_suffix(1);
    if (!clean.empty() || !trim(line).empty()) clean.append(line).append("\n");
  }
  return clean;
}

/// The text above a plain diff, without the header and the indentation that `git show` gives it.
std::string preamble_of(std::string_view text) {
  text = text.substr(0, std::min({find_line(text, "diff "), find_line(text, "---"), find_line(text, "Index: ")}));
  if (text.starts_with("commit ")) text.remove_prefix(std::min(text.find("\n\n"), text.size()));
  std::string message;
  for (const std::string_view line : split(trim(text), '\n')) message.append(trim(line)).append("\n");
  return message;
}

std::vector<Diff> diffs_in(const PatchFile& file) {
  const std::string text = as_git_wrote(file.text);
  if (find_line(text, "Subject: ") >= text.find("\n\n")) return {{file.name, preamble_of(text), text}};
  const Scratch scratch;
  const int64_t count = git::leading_number(scratch.run({"mailsplit", "-b", "--keep-cr", "-o."}, text));
  std::vector<Diff> diffs;
  for (int64_t number = 1; number <= count; ++number) {
    const std::string mail = as_git_wrote(read_file(scratch.files / fmt::format("{:04}", number)));
    const std::string headers = scratch.run({"mailinfo", "body", "diff"}, mail);
    Diff diff{count == 1 ? file.name : fmt::format("mail {} of {}", number, file.name),
              fmt::format("{}\n\n{}", rest_of_line(headers, "Subject: "), read_file(scratch.files / "body")),
              as_git_wrote(read_file(scratch.files / "diff"))};
    // A cover letter or a reply has no diff.
    if (std::min(find_line(diff.text, "+++ "), find_line(diff.text, "diff --git ")) != std::string::npos)
      diffs.push_back(std::move(diff));
  }
  if (diffs.empty()) throw Error(file.name + " holds mail, but no patch");
  return diffs;
}

/// Fills in the paths of a diff whose names have `depth` folders to strip, and leaves out the files that do not count.
void list_paths(Diff& diff, int depth, const PathFilter& filter) {
  diff.options = {"apply", fmt::format("-p{}", depth), "--whitespace=nowarn", "--ignore-whitespace", "--unidiff-zero"};
  diff.paths.clear();
  const Scratch scratch;
  // Git lists a renamed file under its new name, so the reverse diff gives the old one.
  for (const char* direction : {"--no-reverse", "--reverse"}) {
    const std::string listing = scratch.run({"apply", diff.options[1], "--numstat", "-z", direction}, diff.text);
    for (std::string_view entry : split(listing, '\0')) {
      const bool is_binary = take_until(entry, '\t') == "-";
      take_until(entry, '\t');
      const std::string path(entry);
      if (fs::path(path).is_absolute() || std::ranges::count(fs::path(path), "..") > 0)
        throw Error(fmt::format("the path {} is outside the repository", path));
      if (!is_binary && filter.keeps(path)) {
        diff.paths.insert(path);
        continue;
      }
      std::string& excluded = diff.options.emplace_back("--exclude=");
      for (const char letter : path) excluded += {'\\', letter};
    }
  }
}

/// Diffs that git did not write may name their files with no leading folder, or with several.
void find_paths(Diff& diff, git::Repository& repository, const git::ObjectId& base, const PathFilter& filter) {
  const auto fits = [&](int depth) {
    try {
      list_paths(diff, depth, filter);
    } catch (const Error&) {
      return false;
    }
    return std::ranges::any_of(diff.paths, [&](const std::string& path) { return bool(repository.file(base, path)); });
  };
  if (find_line(diff.text, "diff --git a/") == std::string::npos && std::ranges::any_of(std::array{1, 0, 2, 3}, fits))
    return;
  try {
    list_paths(diff, 1, filter);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read {} as a patch: {}", diff.name, error.what()));
  }
}

Texts apply_all(const std::vector<Diff>& diffs, git::Repository& repository, const git::ObjectId& base) {
  Texts texts;
  for (const Diff& diff : diffs) {
    if (diff.paths.empty()) continue;
    const Scratch scratch;
    for (const std::string& path : diff.paths) {
      const git::BlobPtr& text = texts.try_emplace(path, repository.blob(repository.file(base, path))).first->second;
      if (!text) continue;
      create_directories((scratch.files / path).parent_path());
      write_file(scratch.files / path, *text);
    }
    try {
      scratch.run(diff.options, diff.text);
    } catch (const Error& error) {
      throw Error(fmt::format("{} does not apply to {}: {}", diff.name, base.short_hex(), error.what()));
    }
    for (const std::string& path : diff.paths) {
      const bool is_file = is_regular_file(symlink_status(scratch.files / path));
      texts[path] = is_file ? std::make_shared<const std::string>(read_file(scratch.files / path)) : nullptr;
    }
  }
  return texts;
}

/// A revision on which the diffs apply; empty if none is found. It tries the one that the patch names, then the
/// branches, then the commits just before each change to the patched files, newest first.
std::string suggest_base(const std::vector<Diff>& diffs, git::Repository& repository, std::string_view first_file) {
  std::set<std::string> paths;
  for (const Diff& diff : diffs) paths.insert(diff.paths.begin(), diff.paths.end());
  std::string_view sender = rest_of_line(first_file, "From ");
  std::string names = fmt::format("{}\n{}^\n", rest_of_line(first_file, "base-commit: "), take_until(sender, ' '));
  names += repository.run({"for-each-ref", "--sort=-committerdate", fmt::format("--count={}", kMostBasesTried / 2),
                           "--format=%(refname:short)", "refs/heads", "refs/remotes"});
  std::vector<std::string> walk{"rev-list", "--all", "--no-merges", fmt::format("-{}", kMostBasesTried / 2), "--"};
  walk.insert(walk.end(), paths.begin(), paths.end());
  const std::string changes = repository.run(walk);
  for (const std::string_view commit : split(changes, '\n')) names.append(commit).append("^\n");

  std::set<std::vector<git::ObjectId>> tried;
  for (const std::string_view name : split(names, '\n')) {
    const std::optional<git::ObjectId> base = repository.try_resolve(name);
    if (!base) continue;
    std::vector<git::ObjectId> blobs(paths.size());
    std::ranges::transform(paths, blobs.begin(), [&](const std::string& path) { return repository.file(*base, path); });
    try {
      if (!tried.insert(blobs).second) continue;
      apply_all(diffs, repository, *base);
      return name.ends_with('^') || name == base->hex() ? base->short_hex() : shell_word(name);
    } catch (const Error&) {
      continue;
    }
  }
  return "";
}

}  // namespace

Part patch_part(history::History& history, const git::ObjectId& base, std::span<const PatchFile> files,
                const PathFilter& filter) {
  git::Repository& repository = history.repository();
  std::vector<Diff> diffs;
  for (const PatchFile& file : files) std::ranges::move(diffs_in(file), std::back_inserter(diffs));
  std::string message;
  for (Diff& diff : diffs) {
    find_paths(diff, repository, base, filter);
    if (!diff.paths.empty()) message.append(message.empty() ? "" : "\n").append(diff.message);
  }
  Texts texts;
  try {
    texts = apply_all(diffs, repository, base);
  } catch (const Error& error) {
    const std::string other = suggest_base(diffs, repository, files.front().text);
    throw Error(error.what(), other.empty() ? "name the revision that it was made for with --base"
                                            : "it applies with --base " + other);
  }
  return uncommitted_part(history, base, texts, std::move(message));
}

}  // namespace tracevic::change
