#include "report/releases_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/printable.h"

namespace tracevic::report {
namespace {

constexpr size_t kMostNames = 12;

std::string span_of(const std::string& first, const std::string& last) {
  return printable(first == last ? first : first + " to " + last);
}

std::string short_list(std::vector<std::string> items) {
  if (const size_t count = items.size(); count > kMostNames) {
    items.resize(kMostNames);
    items.push_back(fmt::format("and {} more", count - kMostNames));
  }
  return printable(fmt::format("{}", fmt::join(items, ", ")));
}

/// `names` are tags in version order. Neighbours in one line are put as a range.
std::string runs_of(const releases::Releases& releases, const std::vector<std::string>& names) {
  std::vector<std::string> runs;
  auto next = names.begin();
  for (const releases::ReleaseLine& line : releases.lines) {
    for (size_t tag = line.begin; tag < line.end; ++tag) {
      const auto first = next;
      for (; tag < line.end && next != names.end() && releases.tags[tag].name == *next; ++tag) ++next;
      if (next != first) runs.push_back(span_of(*first, next[-1]));
    }
  }
  return short_list(runs);
}

std::string ranges(const releases::Releases& releases, const Style& style) {
  std::vector<std::pair<std::string, std::string>> rows;
  size_t width = 0;
  for (const releases::ReleaseLine& line : releases.lines) {
    for (const releases::ReleaseLine::Range& range : line.ranges) {
      rows.emplace_back(span_of(releases.tags[range.begin].name, releases.tags[range.end - 1].name),
                        range.end == line.end ? style.red("no fixed release in this line")
                        : releases.tags[range.end].status == releases::Status::kFixed
                            ? style.green("fixed in " + printable(releases.tags[range.end].name))
                            : style.green("not in " + printable(releases.tags[range.end].name)));
      width = std::max(width, rows.back().first.size());
    }
  }
  if (rows.empty()) return "\n" + style.bold("No release was affected.") + "\n";
  std::string text = fmt::format("\n{} ({} of {} tags)\n", style.bold("Affected releases"),
                                 releases::affected_names(releases.tags).size(), releases.tags.size());
  for (const auto& [tags, fixed] : rows) text += fmt::format("  {:<{}}  {}\n", tags, width, fixed);
  return text;
}

std::string reasons_for(std::string_view title, const std::vector<releases::Verdict>& verdicts, const Style& style) {
  std::string text = verdicts.empty() ? "" : "\n" + style.bold(title) + "\n";
  size_t width = 0;
  for (const releases::Verdict& verdict : verdicts) width = std::max(width, verdict.name.size());
  for (const releases::Verdict& verdict : verdicts) {
    text += fmt::format("  {:<{}}  {:<10}  {}\n", printable(verdict.name), width,
                        releases::kStatusNames[static_cast<size_t>(verdict.status)], style.dim(verdict.reason));
  }
  return text;
}

}  // namespace

std::string source_phrase(const rank::Ranking& ranking, const releases::Releases& releases) {
  if (releases.source == releases::Source::kGiven) return "as given";
  if (releases.source == releases::Source::kTrailer) return "from the fix's Fixes: trailer";
  const std::optional<double> probability =
      ranking.commits.empty() ? std::nullopt : ranking.commits.front().probability;
  if (!probability) return "from the ranker";
  return fmt::format("{} the ranker, {}", *probability < rank::Ranking::kGuess ? "a guess by" : "from",
                     percent(*probability));
}

std::string doubt_phrase(const releases::Releases& releases, const releases::Doubt& doubt) {
  std::vector<std::string> clauses;
  if (!doubt.also_affected.empty())
    clauses.push_back(runs_of(releases, doubt.also_affected) + " would be affected too");
  if (!doubt.not_affected.empty()) clauses.push_back(runs_of(releases, doubt.not_affected) + " would not be affected");
  return fmt::format("{}", fmt::join(clauses, "; "));
}

std::string to_text(const rank::Ranking& ranking, const releases::Releases& releases, Reasons reasons,
                    const Style& style) {
  std::string text = fmt::format("{} ({})\n", style.bold("Introduced by"), source_phrase(ranking, releases));
  for (const git::CommitPtr& commit : releases.introduced) text += fmt::format("  {}\n", commit_line(*commit, style));
  text += ranges(releases, style);
  if (const std::vector<std::string> unfixed = releases::affected_names(releases.branches); !unfixed.empty())
    text += fmt::format("\n{}\n  {}\n", style.bold("Unfixed branches"), short_list(unfixed));

  std::string turns;
  for (const releases::Turn& turn : releases.turns) {
    if (turn.basis != releases::Basis::kOriginal)
      turns += fmt::format("  {}\n      {}\n", commit_line(*turn.commit, style), style.dim(releases::describe(turn)));
  }
  if (!turns.empty()) text += "\n" + style.bold("Backports and reverts") + "\n" + turns;
  if (!releases.doubts.empty()) text += "\n" + style.bold("In doubt") + "\n";
  for (const releases::Doubt& doubt : releases.doubts) {
    text += fmt::format("  {:>4}  {}\n        if this is the cause, {}\n", percent(doubt.probability),
                        commit_line(*doubt.commit, style), doubt_phrase(releases, doubt));
  }
  if (reasons == Reasons::kListed)
    text += reasons_for("Tags", releases.tags, style) + reasons_for("Branches", releases.branches, style);
  std::vector<std::string> notes = ranking.notes;
  notes.insert(notes.end(), releases.notes.begin(), releases.notes.end());
  return text + notes_to_text(notes, style);
}

}  // namespace tracevic::report
