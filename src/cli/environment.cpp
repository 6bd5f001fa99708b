#include "cli/environment.h"

#include <array>
#include <cstdlib>
#include <filesystem>

#include "git/layout.h"

namespace tracevic::cli {
namespace {

constexpr std::array<const char*, 3> kRepositoryFolders{"GIT_DIR", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};

}  // namespace

void prepare_git_environment() {
  for (const char* name :
       {"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_FLUSH", "GIT_WORK_TREE",
        "GIT_INDEX_FILE", "GIT_CONFIG", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE"}) {
    unsetenv(name);
  }
  setenv("LC_ALL", "C", 1);  // Hints are chosen by git's English messages.
  for (const char* name : kRepositoryFolders) {
    const char* folder = std::getenv(name);
    if (folder != nullptr && *folder != '\0') setenv(name, std::filesystem::absolute(folder).c_str(), 1);
  }
  // Git applies this ban only to its own fetches of missing objects. An empty list of protocols stops ours too.
  if (const char* ban = std::getenv("GIT_NO_LAZY_FETCH"); ban != nullptr && git::is_git_true(ban))
    setenv("GIT_ALLOW_PROTOCOL", "", 1);
}

void forget_inherited_repository() {
  for (const char* name : kRepositoryFolders) unsetenv(name);
  for (const char* name : {"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE"}) unsetenv(name);
}

}  // namespace tracevic::cli
