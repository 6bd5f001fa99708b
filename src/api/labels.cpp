// Labelled cases: `mine` makes them from a repository, and `evaluate` scores results against them.

#include <fmt/core.h>

#include "api/state.h"
#include "base/error.h"
#include "base/file.h"
#include "dataset/metrics.h"
#include "dataset/mine.h"
#include "dataset/notation.h"
#include "report/figures.h"

namespace tracevic {
namespace {

namespace fs = std::filesystem;
using dataset::Case;

int64_t date_option(const std::string& option, const std::string& text, int64_t otherwise) {
  try {
    return text.empty() ? otherwise : dataset::parse_date(text);
  } catch (const Error& error) {
    throw Misuse(option + ": " + error.what());
  }
}

/// The name of the repository's folder, as it is under --repos. A symbolic link keeps its own name.
std::string folder_name(const fs::path& given, const fs::path& git_dir) {
  fs::path folder = (fs::current_path() / given).lexically_normal();
  if (!folder.has_filename()) folder = folder.parent_path();
  if (!exists(folder / ".git") && !equivalent(folder, git_dir)) folder = git_dir;
  return (folder.filename() == ".git" ? folder.parent_path() : folder).filename();
}

std::string mine_cases(Analyzer::State& analyzer, const MineOptions& given) {
  dataset::MineOptions options{.any_language = given.any_language};
  options.since = date_option("--since", given.since, options.since);
  options.until = date_option("--until", given.until, options.until);
  if (options.since >= options.until) throw Misuse("--since must be before --until");
  const std::shared_ptr<history::History> history = analyzer.session.open(given.repository);
  git::Repository& repository = history->repository();
  options.tips = api::resolve_all(repository, given.tips.empty() ? std::vector<std::string>{"HEAD"} : given.tips);
  const std::string repo = given.name.empty() ? folder_name(given.repository, repository.common_dir()) : given.name;
  std::string text;
  for (const auto& [fix, inducing] : dataset::mine_fixes(*history, options)) {
    report::Json one{{"id", dataset::default_id(repo, fix.hex())}, {"repo", repo}, {"fix", fix.hex()}, {"kind", "bug"}};
    one["inducing"] = api::each(inducing, &git::ObjectId::hex);
    text += report::to_line(one) + '\n';
  }
  return text;
}

/// Why a case cannot be scored; empty if it can.
std::string objection_to(const Case& one) {
  if (!one.error.empty()) return one.error;
  if (one.inducing.empty()) return fmt::format("the case '{}' has no `inducing` commit", one.id);
  for (const auto* labels : {&one.inducing, &one.rejected}) {
    if (const auto other = std::ranges::find_if_not(*labels, dataset::is_commit_id); other != labels->end())
      return fmt::format("the case '{}' has the label '{}', which is no commit id", one.id, *other);
  }
  return "";
}

std::optional<dataset::KnownTags> known_tags(const EvalOptions& options, const std::vector<Case>& cases) {
  const bool has_releases = std::ranges::any_of(cases, [](const Case& one) { return one.affected.has_value(); });
  const fs::path path =
      options.tags.empty() ? fs::path(options.cases).replace_filename("tags.json") : fs::path(options.tags);
  if (options.tags.empty() && !(has_releases && exists(path))) return std::nullopt;
  try {
    return report::Json::parse(read_text(path)).get<dataset::KnownTags>();
  } catch (const report::Json::exception&) {
    throw Error(path.string() + " is not a JSON object with a list of tags for each repository");
  }
}

Comparisons compare(const Analyzer::State& analyzer, const EvalOptions& given) {
  std::vector<Case> cases;
  for (Case& one : dataset::read_cases(given.cases)) {
    if (const std::string objection = objection_to(one); !objection.empty()) {
      analyzer.warn(fmt::format("{}: {}; it is left out", given.cases, objection));
    } else {
      cases.push_back(std::move(one));
    }
  }
  if (cases.empty()) throw Error(given.cases + " holds no cases that can be scored");
  std::map<std::string, std::vector<const Case*>> groups;
  for (const Case& one : cases) groups[given.by_repo ? one.repo : ""].push_back(&one);
  const dataset::EvalOptions options{given.counts_rejected, known_tags(given, cases), given.resamples,
                                     static_cast<uint64_t>(given.seed)};
  // Columns are named without folder and extension, if that tells the files apart.
  auto names = api::each(given.results, [](const std::string& file) { return fs::path(file).stem().string(); });
  if (std::set(names.begin(), names.end()).size() != names.size()) names = given.results;

  Comparisons comparisons;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& file = given.results[i];
    std::vector<std::string> problems;
    const dataset::Answers answers = dataset::read_answers(file, problems);
    for (const std::string& problem : problems) analyzer.warn(fmt::format("{}: {}; it is left out", file, problem));
    if (const auto lost = std::ranges::count_if(cases, [&](const Case& one) { return !answers.contains(one.id); }))
      analyzer.warn(fmt::format("{} lacks {} of the {} cases, which count as misses", file, lost, cases.size()));
    const auto to_figure = [](const dataset::Figure& it) {
      return Figure{it.name, it.value, it.is_count, it.interval};
    };
    for (const auto& [repo, own] : groups)
      comparisons[repo].push_back({names[i], api::each(dataset::evaluate(own, answers, options), to_figure)});
  }
  return comparisons;
}

}  // namespace

std::string v1::mine(const Analyzer& analyzer, const MineOptions& options) {
  return analyzer.state().guarded([&] { return mine_cases(analyzer.state(), options); });
}

Comparisons v1::evaluate(const Analyzer& analyzer, const EvalOptions& options) {
  return analyzer.state().guarded([&] { return compare(analyzer.state(), options); });
}

std::string v1::comparisons_as(const Comparisons& comparisons, std::string_view format, bool colour) {
  api::check_choice("format", format, {"text", "json"});
  return format == "json" ? report::to_document(report::to_json(comparisons)) : report::to_text(comparisons, {colour});
}

}  // namespace tracevic
