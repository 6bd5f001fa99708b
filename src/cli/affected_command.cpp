#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "releases/affected.h"
#include "releases/remote.h"
#include "report/advisory.h"
#include "report/releases_text.h"

namespace tracevic::cli {
namespace {

struct AffectedCommand {
  FixArguments fix;
  RankArguments rank;
  RunArguments running;
  std::vector<std::string> introduced;
  std::string format = "text";
  std::string id, url;
  bool explains = false;

  report::Advisory advisory(const git::Repository& repository) const {
    report::Advisory made{id, url.empty() ? releases::public_url(repository) : releases::public_url(url)};
    if (!made.url.empty()) return made;
    if (!url.empty())
      throw Misuse("--url is not the address of a remote repository",
                   "give one such as https://example.org/project.git");
    warn("no remote gives this repository's address, so the record has a placeholder; name it with --url");
    made.url = "https://example.invalid/unknown/unknown";
    return made;
  }

  std::string report(const git::Repository& repository, const rank::Ranking& ranking,
                     const releases::Releases& releases) const {
    if (format == "osv") return report::to_document(report::to_osv(ranking, releases, advisory(repository)));
    if (format == "cve") return report::to_document(report::to_cve(releases, advisory(repository)));
    const report::Reasons reasons = explains ? report::Reasons::kListed : report::Reasons::kOmitted;
    if (format == "text") return report::to_text(ranking, releases, reasons, output_style());
    report::Json result = report::to_json(ranking);
    result.update(report::to_json(releases, reasons));
    return report::to_document(result);
  }

  int run(history::Session& session) const {
    const std::shared_ptr<history::History> history = session.open(fix.repository);
    git::Repository& repository = history->repository();
    const change::Fix parts = change::fix_of(*history, resolve_all(repository, fix.fix));
    const auto [ranking, releases] = releases::assess(*history, parts, resolve_all(repository, introduced), [&] {
      return rank::find_inducing(session, *history, rank::load_model(rank.model), parts, rank.options());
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

}  // namespace tracevic::cli
