#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "releases/assess.h"
#include "releases/remote.h"
#include "report/advisory.h"
#include "report/releases_text.h"

namespace tracevic {
namespace {

struct AffectedCommand {
  FixArguments fix;
  RankArguments rank;
  RunArguments running;
  std::vector<std::string> introduced;
  std::string format = "text";
  std::string id, url;
  bool explains = false;

  Advisory advisory(const Repository& repository) const {
    Advisory made{id, url.empty() ? public_url(repository) : public_url(url)};
    if (!made.url.empty()) return made;
    if (!url.empty())
      throw Misuse("--url is not the address of a remote repository",
                   "give one such as https://example.org/project.git");
    warn("no remote gives this repository's address, so the record has a placeholder; name it with --url");
    made.url = "https://example.invalid/unknown/unknown";
    return made;
  }

  std::string report(const Repository& repository, const Ranking& ranking, const Releases& releases) const {
    if (format == "osv") return to_document(to_osv(ranking, releases, advisory(repository)));
    if (format == "cve") return to_document(to_cve(releases, advisory(repository)));
    const Reasons reasons = explains ? Reasons::kListed : Reasons::kOmitted;
    if (format == "text") return to_text(ranking, releases, reasons, output_style());
    Json result = to_json(ranking);
    result.update(to_json(releases, reasons));
    return to_document(result);
  }

  int run(Session& session) const {
    const std::shared_ptr<History> history = session.open(fix.repository);
    Repository& repository = history->repository();
    const std::vector<ObjectId> parts = resolve_all(repository, fix.fix);
    const auto [ranking, releases] = assess(*history, parts, resolve_all(repository, introduced), [&] {
      return find_inducing(session, *history, load_model(rank.model), parts, rank.options());
    });
    print(report(repository, ranking, releases));
    return 0;
  }
};

}  // namespace

void add_affected_command(CommandLine& line) {
  const auto affected = std::make_shared<AffectedCommand>();
  Command command = line.add("affected", "List the releases and branches that have the flaw and lack the fix",
                             run_in_session(affected));
  affected->fix.declare(command);
  command
      .texts("--introduced", "COMMIT", affected->introduced,
             "The inducing commit (default: a Fixes: trailer, else the ranker's choice)")
      .choice("--format", affected->format, {"text", "json", "osv", "cve"}, "The form of the output (default: text)")
      .flag("--explain", affected->explains, "Give the reason for the verdict on every tag and branch")
      .text("--id", "ID", affected->id, "The id of the OSV record")
      .text("--url", "URL", affected->url, "The repository's address in OSV and CVE records (default: its remote's)");
  affected->rank.declare(command);
  affected->running.declare(command);
  command.examples({"tracevic affected HEAD",
                    "tracevic affected fb4415d8aee6 --introduced 4a4b63daaa --format osv --id CVE-2023-38545"});
}

}  // namespace tracevic
