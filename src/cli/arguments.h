#pragma once

// Arguments that several commands take, and what they mean.

#include <string>
#include <vector>

#include "cli/command_line.h"
#include "rank/method.h"

namespace tracevic {

/// FIX... and -C
struct FixArguments {
  std::vector<std::string> fix;
  std::string repository = ".";

  void declare(Command& command);
};
void declare_repository(Command& command, std::string& repository);

/// --top, --kind, --model and --method
struct RankArguments {
  int top = static_cast<int>(FindOptions().top);
  std::string kind = "vulnerability";
  std::string model;
  std::string method{kMethodNames.front()};

  void declare(Command& command);
  void declare_method(Command& command);
  FindOptions options() const;
  Ranker ranker() const;
};

/// --jobs and --stats
struct RunArguments {
  int jobs = 0;
  bool stats = false;

  void declare(Command& command);
  /// Runs `work` with a session and this many threads, then reports on it. Returns what `work` does.
  int run(const std::function<int(Session&)>& work) const;
};

/// The action of a command that has `RunArguments running` and `int run(Session&)`.
template <class Arguments>
std::function<int()> run_in_session(std::shared_ptr<Arguments> command) {
  return [command] { return command->running.run([&](Session& session) { return command->run(session); }); };
}

/// Each may be a revision or a link to a commit.
std::vector<ObjectId> resolve_all(Repository& repository, const std::vector<std::string>& revisions);

}  // namespace tracevic
