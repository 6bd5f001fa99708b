#include "cli/case_runner.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "report/json.h"

namespace tracevic {
namespace {

struct BatchCommand {
  CaseArguments input;
  RankArguments rank;
  RunArguments running;

  int run(Session& session) const {
    const Model model = load_model(rank.model);
    const auto work = [&](const Case& one, History& history, const std::vector<ObjectId>& fix) -> Finish {
      FindOptions options = rank.options();
      options.kind = one.kind.value_or(options.kind);
      Json result{{"id", one.id}, {"repo", one.repo}};
      result.update(to_json(find_inducing(session, history, model, fix, options)));
      return [line = to_line(result) + '\n'] { print(line); };
    };
    const auto fail = [](const Case& one, const std::string& error) {
      print(to_line({{"id", one.id}, {"error", error}}) + '\n');
    };
    return run_cases(session, read_cases(input.cases), input.repos, work, fail) > 0 ? 1 : 0;
  }
};

}  // namespace

void add_batch_command(CommandLine& line) {
  const auto batch = std::make_shared<BatchCommand>();
  Command command =
      line.add("batch", "Analyse a file of cases, printing one JSON line for each", run_in_session(batch));
  batch->input.declare(command);
  batch->rank.declare(command);
  batch->running.declare(command);
  command.examples({"tracevic batch cases.jsonl --repos ~/corpus > results.jsonl"});
}

}  // namespace tracevic
