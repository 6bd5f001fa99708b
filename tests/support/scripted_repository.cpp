#include "support/scripted_repository.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/text.h"
#include "git/process.h"

namespace tracevic {

ScriptedRepository::ScriptedRepository(const std::vector<std::string>& init_options) {
  std::vector<std::string> arguments{"init", "--quiet", "--template=", "--initial-branch=main"};
  arguments.insert(arguments.end(), init_options.begin(), init_options.end());
  git(arguments);
}

git::ObjectId ScriptedRepository::commit(const std::string& message, const Files& files) {
  return merge(message, {}, files);
}

git::ObjectId ScriptedRepository::merge(const std::string& message, const std::vector<git::ObjectId>& others,
                                        const Files& files) {
  clock_ += int64_t{86400} * days_between_commits;
  std::string script = fmt::format("commit refs/heads/{0}\nmark :1\nauthor {1} {2} +0000\ncommitter {1} {2} +0000\n",
                                   branch_, author, clock_);
  script += fmt::format("data {}\n{}\n", message.size(), message);
  if (head()) script += fmt::format("from {}\n", head().hex());
  for (const git::ObjectId& other : others) script += fmt::format("merge {}\n", other.hex());
  for (const auto& [path, text] : files) {
    script += text ? fmt::format("M 100644 inline {}\ndata {}\n{}\n", path, text->size(), *text)
                   : fmt::format("D {}\n", path);
  }
  const std::string id =
      git({"-c", "core.fsync=none", "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--force"},
          script + "\nget-mark :1\n");
  return heads_[branch_] = git::ObjectId::from_git(trim(id));
}

void ScriptedRepository::branch(const std::string& name, const git::ObjectId& start) {
  branch_ = name;
  heads_[name] = start;
  if (start) git({"update-ref", "refs/heads/" + name, start.hex()});
}

git::ObjectId ScriptedRepository::head() const {
  const auto found = heads_.find(branch_);
  return found == heads_.end() ? git::ObjectId() : found->second;
}

std::string ScriptedRepository::git(std::vector<std::string> arguments, const std::string& input) const {
  arguments.insert(arguments.begin(),
                   {"-C", path().string(), "-c", "user.name=Author", "-c", "user.email=author@example.org"});
  return git::GitProcess(arguments, input).read_all();
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  const size_t place = text.find(from);
  if (place == std::string::npos) throw std::logic_error("the text lacks: " + from);
  return text.replace(place, from.size(), to);
}

}  // namespace tracevic
