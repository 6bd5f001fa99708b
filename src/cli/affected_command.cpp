// The commands for an advisory and for a commit message: `affected` and `trailer`.

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/file.h"
#include "cli/console.h"
#include "cli/fix_arguments.h"
#include "cli/rank_arguments.h"
#include "tracevic/impact.h"

namespace tracevic::cli {
namespace {

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

struct AffectedArguments : RunArguments {
  FixArguments fix;
  RankArguments rank;
  ImpactOptions options{.colour = wants_colour()};
  std::string format = "text";
  std::string record;

  int run(const Analyzer& analyzer) {
    if (const char* epoch = std::getenv("SOURCE_DATE_EPOCH")) options.modified = number_in<int64_t>(epoch);
    if (record.empty()) {
      print(analyzer.open(fix.in(rank.query())).impact_as(format, options));
      return 0;
    }
    if (format == "json") throw InvalidRequest("--update rewrites a record in its own format", "leave out --format");
    const RecordUpdate update = analyzer.open(fix.in(rank.query())).update(record, options);
    if (update.is_changed) write_file(std::filesystem::canonical(record), update.text);
    // With a format, the record is the output.
    const auto say = [&](const std::string& line) { format == "text" ? print(line + '\n') : warn(line); };
    say(printable(record) + (update.changes.empty() ? ": the ranges are as they were" : ": the ranges have changed"));
    for (const std::string& change : update.changes) say(change);
    if (format != "text") print(update.text);
    return 0;
  }

  void declare_record(Command& command) {
    command.text("--update", "FILE", record, "Rewrite the ranges of this OSV or CVE record, and say what changed")
        .text("--id", "ID", options.id, "The record's id")
        .texts("--alias", "ID", options.aliases, "Another id of the same advisory")
        .text("--summary", "TEXT", options.summary, "The record's title (default: the fix's subject)")
        .text("--description", "TEXT", options.description, "What the flaw is, for the record")
        .texts("--reference", "URL", options.references, "A link for the record")
        .text("--package", "ECOSYSTEM:NAME", options.package,
              "The package, such as PyPI:jinja2 (default: its manifest's)")
        .text("--vendor", "NAME", options.vendor, "The vendor in a CVE record (default: from the address)")
        .text("--product", "NAME", options.product, "The product in a CVE record (default: from the address)")
        .text("--org", "UUID", options.organization, "The id of the CNA that assigns a CVE record")
        .text("--url", "URL", options.url, "The repository's address in a record (default: its remote's)")
        .texts("--branches", "GLOB", options.branches, "Let a record rest on these branches too, though unpublished");
  }
};

}  // namespace

void add_affected_command(CommandLine& line) {
  const auto affected = std::make_shared<AffectedArguments>();
  Command command =
      affected->add(line, "affected", "List the releases and branches that have the flaw and lack the fix",
                    [affected](const Analyzer& analyzer) { return affected->run(analyzer); });
  affected->fix.declare(command);
  command
      .texts("--introduced", "COMMIT", affected->options.introduced,
             "The inducing commit (default: a Fixes: trailer, else the ranker's choice)")
      .choice("--format", affected->format, {"text", "json", "osv", "cve", "cve-record"},
              "The form of the output (default: text)")
      .flag("--explain", affected->options.explains, "Give the reason for the verdict on every tag and branch")
      .texts("--tags", "GLOB", affected->options.tags, "The tags that are releases (default: told by their names)")
      .texts("--fixed-in", "VERSION", affected->options.fixed_in,
             "A release that will have the fix and is not tagged yet");
  affected->declare_record(command);
  affected->rank.declare(command);
  affected->declare(command);
  command.examples({"tracevic affected HEAD", "tracevic affected --staged --fixed-in 2.6.2 --format cve-record",
                    "tracevic affected fb4415d8aee6 --introduced 4a4b63daaa --format osv --id CVE-2023-38545"});
}

void add_trailer_command(CommandLine& line) {
  struct Arguments : RunArguments {
    FixArguments fix;
    RankArguments rank;
    std::string least = "0.9";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    const double least = number_in<double>(given->least).value_or(-1);
    if (std::isnan(least) || least < 0 || least > 1)
      throw InvalidRequest("--min-probability takes a number from 0 to 1, such as 0.9");
    print(analyzer.open(given->fix.in(given->rank.query())).trailers(least));
    return 0;
  };
  Command command =
      given->add(line, "trailer", "Print only a Fixes: trailer, and only if the answer is likely enough", run);
  given->fix.declare(command);
  command.text("--min-probability", "P", given->least, "Print nothing below this probability (default: 0.9)");
  given->rank.declare(command);
  given->declare(command);
  command.examples({"tracevic trailer --staged --kind bug", "tracevic trailer HEAD --min-probability 0.75"});
}

}  // namespace tracevic::cli
