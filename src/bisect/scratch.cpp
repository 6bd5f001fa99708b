#include "bisect/scratch.h"

#include <fmt/core.h>
#include <sys/file.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "git/layout.h"

namespace tracevic::bisect {

namespace fs = std::filesystem;

void forget_repository(Program& program) {
  for (const char* name : {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
                           "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_PREFIX"})
    program.set_variable(name, std::nullopt);
}

Scratch::Scratch(history::History& history, const fs::path& folder, const git::ObjectId& any_commit,
                 const std::string& key)
    : history_(history),
      folder_(fs::absolute(folder)),
      results_path_(folder_ / ("results-" + key)),
      lock_(nullptr, fclose) {
  const fs::path lock = folder_ / "tracevic.lock";
  if (exists(folder_) && !exists(lock) && !(is_directory(folder_) && fs::is_empty(folder_)))
    throw Error(folder.string() + " is neither empty nor a scratch folder of tracevic's", "name a new folder");
  create_directories(folder_);
  lock_.reset(std::fopen(lock.c_str(), "ae"));
  if (!lock_) throw Error("cannot write in " + folder.string());
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0)
    throw Error("another bisection is at work in " + folder.string(), "wait for it, or name another with --scratch");

  create_directories(tree());
  const fs::path own = tree() / ".git", &theirs = history.repository().common_dir();
  for (const char* left_by_a_kill : {"index.lock", "HEAD.lock", "config.lock", "spare-index.lock"})
    fs::remove(own / left_by_a_kill);
  git({"init", "--quiet",
       "--template=", any_commit.raw().size() > 20 ? "--object-format=sha256" : "--object-format=sha1"});
  is_partial_ = !git::Layout::discover(theirs).promisors.empty();
  write_file(own / "objects/info/alternates", (theirs / "objects").string() + '\n');
  if (exists(theirs / "shallow")) write_file(own / "shallow", read_file(theirs / "shallow"));

  const std::string stored = exists(results_path_) ? read_file(results_path_) : "";
  for (std::string_view line : split(stored, '\n')) {
    const std::string name(take_until(line, ' '));
    if (const auto found = std::ranges::find(kResultNames, line); found != kResultNames.end())
      results_[name] = static_cast<Result>(found - kResultNames.begin());
  }
}

std::string Scratch::git(std::vector<std::string> arguments, std::string input, bool on_spare_index) const {
  const std::string action = arguments.front();
  arguments.insert(arguments.begin(), {"git", "--git-dir=.git", "--work-tree=.", "-c", "core.hooksPath=/dev/null", "-c",
                                       "core.fsmonitor=", "-c", "submodule.recurse=false"});
  Program program{.words = std::move(arguments), .folder = tree(), .input = std::move(input)};
  forget_repository(program);
  if (on_spare_index) program.set_variable("GIT_INDEX_FILE", tree() / ".git/spare-index");
  const Ending ending = run_to_end(program);
  if (!ending.succeeded()) throw Error(fmt::format("git {} {} in {}", action, ending.describe(), tree().string()));
  return std::string(trim(ending.output));
}

/// Only the user's repository knows where a partial clone gets its missing objects.
void Scratch::fetch_files_of(const git::ObjectId& commit) {
  if (!is_partial_) return;
  git::Repository& repository = history_.repository();
  std::vector<git::ObjectId> blobs;
  for (const std::string listing = repository.run({"ls-tree", "-r", commit.hex()}); auto line : split(listing, '\n')) {
    take_until(line, ' ');
    if (take_until(line, ' ') == "blob") blobs.push_back(git::ObjectId::from_git(take_until(line, '\t')));
  }
  repository.prefetch(blobs);
}

void Scratch::check_out(const git::ObjectId& commit) {
  fetch_files_of(commit);
  git({"read-tree", "--reset", "-u", commit.hex()});
  git({"update-ref", "--no-deref", "HEAD", commit.hex()});
}

void Scratch::check_out(const git::ObjectId& commit, const change::Fix& fix) {
  check_out(commit);
  std::string entries;
  for (const change::Part& part : fix.parts) {
    if (part.is_committed()) continue;
    for (const git::Change& file : part.changes->files) {
      const git::BlobPtr text = file.after ? history_.repository().blob(file.after) : nullptr;
      const std::string mode = !text ? "0" : file.executable ? "100755" : "100644";
      const std::string id =
          text ? git({"hash-object", "-w", "--stdin"}, *text) : std::string(commit.hex().size(), '0');
      entries += fmt::format("{} {}\t{}{}", mode, id, file.path, '\0');
    }
  }
  if (entries.empty()) return;
  git({"read-tree", commit.hex()}, {}, true);
  git({"update-index", "-z", "--index-info"}, entries, true);
  git({"read-tree", "--reset", "-u", git({"write-tree"}, {}, true)});
}

void Scratch::record(const std::string& name, Result result) {
  results_[name] = result;
  std::string text;
  for (const auto& [tested, outcome] : results_)
    text += fmt::format("{} {}\n", tested, kResultNames[static_cast<size_t>(outcome)]);
  write_file(results_path_, text);
}

void Scratch::finish(bool keeps_folder) {
  std::error_code ignored;  // A build may leave files that cannot be removed. That is no reason to lose the answer.
  fs::remove(results_path_, ignored);
  if (keeps_folder) return;
  fs::remove_all(tree(), ignored);
  if (!ignored) fs::remove_all(folder_, ignored);
}

}  // namespace tracevic::bisect
