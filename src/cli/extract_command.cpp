#include <fmt/core.h>

#include "base/error.h"
#include "cli/case_runner.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "dataset/example.h"
#include "model/graph_file.h"

namespace tracevic::cli {
namespace {

struct ExtractCommand {
  CaseArguments input;
  RunArguments running;
  std::string output;

  int run(history::Session& session) const {
    const std::vector<dataset::Case> cases = input.read();
    model::GraphFileWriter writer(output, evidence::feature_names());
    size_t shortlisted = 0;
    const auto work = [&](const dataset::Case& one, history::History& history,
                          const std::vector<git::ObjectId>& fix) -> Finish {
      if (one.inducing.empty()) throw Error("it has no `inducing` commit to learn from");
      auto example = std::make_shared<model::Example>(dataset::make_example(
          session, history, change::fix_of(history, fix), resolve_all(history.repository(), one.inducing)));
      example->id = one.id;
      example->project = one.repo;
      return [&, example] {
        writer.add(*example);
        shortlisted += example->inducing.empty() ? 0 : 1;
      };
    };
    const auto fail = [](const dataset::Case& one, const std::string& error) {
      warn(fmt::format("case {} was left out: {}", one.id, error));
    };
    const size_t failed = run_cases(session, cases, input.repos, work, fail);
    if (failed == cases.size()) throw Error("no case could be extracted, so nothing was written");
    writer.commit();
    warn(fmt::format("wrote {} examples; {} have an inducing commit on their shortlist", cases.size() - failed,
                     shortlisted));
    return failed > 0 ? 1 : 0;
  }
};

}  // namespace

void add_extract_command(CommandLine& line) {
  const auto extract = std::make_shared<ExtractCommand>();
  Command command =
      line.add("extract", "Write the graphs of labelled cases for tracevic-train", run_in_session(extract));
  extract->input.declare(command);
  command.text("-o,--output", "FILE", extract->output, "The graph file to write", Need::kRequired);
  extract->running.declare(command);
  command.examples({"tracevic extract train.jsonl --repos ~/corpus -o train.graphs"});
}

}  // namespace tracevic::cli
