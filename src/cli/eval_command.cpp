#include <fmt/core.h>

#include <limits>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "dataset/notation.h"
#include "report/figures.h"

namespace tracevic::cli {
namespace {

constexpr int kMostResamples = 100'000;

void check_labels(const dataset::Case& one, const std::string& file) {
  if (!one.error.empty()) throw Error(fmt::format("{}: {}", file, one.error));
  if (one.inducing.empty()) throw Error(fmt::format("{}: the case '{}' has no `inducing` commit", file, one.id));
  for (const auto* labels : {&one.inducing, &one.rejected}) {
    if (const auto other = std::ranges::find_if_not(*labels, dataset::is_commit_id); other != labels->end())
      throw Error(fmt::format("{}: the case '{}' has the label '{}', which is no commit id", file, one.id, *other));
  }
}

dataset::KnownTags read_known_tags(const std::filesystem::path& path) {
  try {
    return report::Json::parse(dataset::read_text(path)).get<dataset::KnownTags>();
  } catch (const report::Json::exception&) {
    throw Error(path.string() + " is not a JSON object with a list of tags for each repository");
  }
}

struct EvalCommand {
  std::string case_file;
  std::vector<std::string> result_files;
  std::string format = "text";
  std::string tags;
  bool by_repo = false;
  dataset::EvalOptions options;
  int seed = static_cast<int>(options.seed);

  /// The files' names without folder and extension, if that tells them apart.
  std::vector<std::string> column_names() const {
    std::vector<std::string> names(result_files.size());
    std::ranges::transform(result_files, names.begin(), [](auto& file) { return std::filesystem::path(file).stem(); });
    return std::set(names.begin(), names.end()).size() == names.size() ? names : result_files;
  }

  dataset::Answers answers_for(const std::vector<dataset::Case>& cases, const std::string& file) const {
    dataset::Answers answers = dataset::read_answers(file);
    const size_t missing =
        std::ranges::count_if(cases, [&](const dataset::Case& one) { return !answers.contains(one.id); });
    if (missing > 0)
      warn(fmt::format("{} lacks {} of the {} cases, which count as misses", file, missing, cases.size()));
    return answers;
  }

  int run() {
    const std::vector<dataset::Case> cases = dataset::read_cases(case_file);
    std::map<std::string, std::vector<const dataset::Case*>> groups;
    for (const dataset::Case& one : cases) {
      check_labels(one, case_file);
      groups[by_repo ? one.repo : ""].push_back(&one);
    }
    if (cases.empty()) throw Error(case_file + " holds no cases");
    options.seed = seed;
    const std::filesystem::path beside = std::filesystem::path(case_file).replace_filename("tags.json");
    const bool has_releases =
        std::ranges::any_of(cases, [](const dataset::Case& one) { return one.affected.has_value(); });
    if (tags.empty() && has_releases && exists(beside)) tags = beside;
    if (!tags.empty()) options.known_tags = read_known_tags(tags);

    report::Comparisons comparisons;
    const std::vector<std::string> names = column_names();
    for (size_t i = 0; i < names.size(); ++i) {
      const dataset::Answers answers = answers_for(cases, result_files[i]);
      for (const auto& [repo, own] : groups)
        comparisons[repo].push_back({names[i], dataset::evaluate(own, answers, options)});
    }
    print(format == "json" ? report::to_document(report::figures_to_json(comparisons))
                           : report::figures_to_text(comparisons, output_style()));
    return 0;
  }
};

}  // namespace

void add_eval_command(CommandLine& line) {
  const auto eval = std::make_shared<EvalCommand>();
  line.add("eval", "Score results against labelled cases, several side by side", [eval] { return eval->run(); })
      .text("CASES", "", eval->case_file, "A file of cases, each with its `inducing` commits", Need::kRequired)
      .texts("RESULTS", "", eval->result_files, "Files that `batch` or pyszz wrote", Need::kRequired)
      .choice("--format", eval->format, {"text", "json"}, "The form of the output (default: text)")
      .flag("--by-repo", eval->by_repo, "Score each repository apart")
      .flag("--count-rejected", eval->options.counts_rejected, "Count the cases' `rejected` commits as true too")
      .text("--tags", "FILE", eval->tags, "The tags that the labels cover (default: tags.json beside CASES, or all)")
      .number("--bootstrap", eval->options.resamples, 0, kMostResamples,
              "Resamples behind each 95% interval; 0 gives none (default: 1000)")
      .number("--seed", eval->seed, 0, std::numeric_limits<int>::max(), "Seeds the resampling (default: 1)")
      .examples({"tracevic eval cases.jsonl tracevic.jsonl b-szz.jsonl",
                 "tracevic eval cases.jsonl results.jsonl --by-repo --format json"});
}

}  // namespace tracevic::cli
