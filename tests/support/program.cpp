#include "support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "base/file.h"
#include "base/text.h"
#include "support/scripted_repository.h"

namespace tracevic {
namespace {

std::vector<std::string> settings_with(Environment environment) {
  for (char** setting = environ; *setting != nullptr; ++setting) {
    std::string_view value = *setting;
    const std::string_view name = take_until(value, '=');
    environment.emplace(name, value);
  }
  std::vector<std::string> settings;
  for (const auto& [name, value] : environment) settings.emplace_back(name).append("=").append(value);
  return settings;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

}  // namespace

ProgramRun run_program(const std::vector<std::string>& command, const Environment& extra,
                       const std::filesystem::path& folder) {
  const TemporaryFolder scratch;
  const std::filesystem::path out = scratch.path() / "out";
  const std::filesystem::path err = scratch.path() / "err";
  Environment environment = extra;
  environment.emplace("TRACEVIC_CACHE_DIR", scratch.path() / "cache");
  const std::vector<std::string> settings = settings_with(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t pid = 0;
  const int failure = posix_spawnp(&pid, command.front().c_str(), &actions, nullptr, pointers_to(command).data(),
                                   pointers_to(settings).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), command.front());
  int status = 0;
  waitpid(pid, &status, 0);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), read_file(out), read_file(err)};
}

}  // namespace tracevic
