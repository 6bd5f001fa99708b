#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "report/graph.h"

namespace tracevic::cli {
namespace {

struct GraphCommand {
  FixArguments fix;
  RunArguments running;
  std::string model;
  std::string format = "json";

  int run(history::Session& session) const {
    const std::shared_ptr<history::History> history = session.open(fix.repository);
    const rank::Ranking ranking = rank::find_inducing(
        session, *history, rank::load_model(model),
        change::fix_of(*history, resolve_all(history->repository(), fix.fix)), {.top = 0, .keeps_graph = true});
    if (format == "dot") {
      for (const std::string& note : ranking.notes) warn(note);
    }
    print(format == "dot" ? report::graph_to_dot(ranking) : report::to_document(report::graph_to_json(ranking)));
    return 0;
  }
};

}  // namespace

void add_graph_command(CommandLine& line) {
  const auto graph = std::make_shared<GraphCommand>();
  Command command = line.add("graph", "Print the temporal graph that the ranker sees for a fix", run_in_session(graph));
  graph->fix.declare(command);
  command.choice("--format", graph->format, {"json", "dot"}, "The form of the output (default: json)")
      .text("--model", "FILE", graph->model, "A trained model to score the lines with");
  graph->running.declare(command);
  command.examples({"tracevic graph HEAD --format dot | dot -Tsvg > graph.svg"});
}

}  // namespace tracevic::cli
