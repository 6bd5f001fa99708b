#include "base/parallel.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "releases/affected.h"
#include "report/html.h"
#include "report/json.h"

namespace tracevic::cli {
namespace {

struct FindCommand {
  FixArguments fix;
  RankArguments rank;
  RunArguments running;
  std::string format = "text";

  int run(history::Session& session) const {
    std::optional<baselines::Ranker> ranker;
    std::shared_ptr<history::History> history;
    std::vector<git::ObjectId> parts;
    side_by_side(
        [&] {
          history = session.open(fix.repository);
          parts = resolve_all(history->repository(), fix.fix);
        },
        [&] { ranker = rank.ranker(); });
    rank::FindOptions options = rank.options();
    options.keeps_graph = format == "html";
    const rank::Ranking ranking = ranker->rank(session, *history, change::fix_of(*history, parts), options);
    print(format == "html"   ? report::to_html(*history, ranking, releases::find_releases(*history, ranking))
          : format == "json" ? report::to_document(report::to_json(ranking))
                             : report::to_text(ranking, output_style()));
    return 0;
  }
};

}  // namespace

void add_find_command(CommandLine& line) {
  const auto find = std::make_shared<FindCommand>();
  Command command =
      line.add("find", "Rank the commits that may have introduced what a fix repairs", run_in_session(find));
  find->fix.declare(command);
  find->rank.declare(command);
  find->rank.declare_method(command);
  command.choice("--format", find->format, {"text", "json", "html"}, "The form of the output (default: text)");
  find->running.declare(command);
  command.examples({"tracevic find HEAD", "tracevic find fb4415d8aee6 -C ~/src/curl --top 10 --format json"});
}

}  // namespace tracevic::cli
