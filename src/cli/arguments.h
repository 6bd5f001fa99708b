#pragma once

// Arguments that several commands take, and what they mean.

#include <string>
#include <vector>

#include "baselines/method.h"
#include "cli/command_line.h"

namespace tracevic::cli {

/// FIX... and -C
struct FixArguments {
  std::vector<std::string> fix;
  std::string repository = ".";

  void declare(Command& command);
};
void declare_repository(Command& command, std::string& repository);

/// --top, --kind, --model and --method
struct RankArguments {
  int top = static_cast<int>(rank::FindOptions().top);
  std::string kind = "vulnerability";
  std::string model;
  std::string method{baselines::kMethodNames.front()};

  void declare(Command& command);
  void declare_method(Command& command);
  rank::FindOptions options() const;
  baselines::Ranker ranker() const;
};

/// --jobs and --stats
struct RunArguments {
  int jobs = 0;
  bool stats = false;

  void declare(Command& command);
  /// Runs `work` with a session and this many threads, then reports on it. Returns what `work` does.
  int run(const std::function<int(history::Session&)>& work) const;
};

/// The action of a command that has `RunArguments running` and `int run(Session&)`.
template <class Arguments>
std::function<int()> run_in_session(std::shared_ptr<Arguments> command) {
  return [command] { return command->running.run([&](history::Session& session) { return command->run(session); }); };
}

/// Each may be a revision or a link to a commit.
std::vector<git::ObjectId> resolve_all(git::Repository& repository, const std::vector<std::string>& revisions);

}  // namespace tracevic::cli
