#include <fmt/format.h>

#include <algorithm>

#include "report/impact.h"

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
std::string runs_of(const Impact& impact, const std::vector<std::string>& names) {
  std::vector<std::string> runs;
  auto next = names.begin();
  for (const Impact::Line& line : impact.lines) {
    for (size_t tag = line.begin; tag < line.end; ++tag) {
      const auto first = next;
      for (; tag < line.end && next != names.end() && impact.tag_verdicts[tag].name == *next; ++tag) ++next;
      if (next != first) runs.push_back(span_of(*first, next[-1]));
    }
  }
  return short_list(runs);
}

std::string ranges(const Impact& impact, const Style& style) {
  std::vector<std::pair<std::string, std::string>> rows;
  size_t width = 0;
  for (const Impact::Line& line : impact.lines) {
    for (const Impact::Range& range : line.ranges) {
      rows.emplace_back(span_of(impact.tag_verdicts[range.begin].name, impact.tag_verdicts[range.end - 1].name),
                        range.end == line.end ? style.red("no fixed release in this line")
                        : impact.tag_verdicts[range.end].status == "fixed"
                            ? style.green("fixed in " + printable(impact.tag_verdicts[range.end].name))
                            : style.green("not in " + printable(impact.tag_verdicts[range.end].name)));
      width = std::max(width, rows.back().first.size());
    }
  }
  if (rows.empty()) return "\n" + style.bold("No release was affected.") + "\n";
  std::string text = fmt::format("\n{} ({} of {} tags)\n", style.bold("Affected releases"), impact.tags.size(),
                                 impact.tag_verdicts.size());
  for (const auto& [tags, fixed] : rows) text += fmt::format("  {:<{}}  {}\n", tags, width, fixed);
  return text;
}

std::string reasons_for(std::string_view title, const std::vector<Impact::Verdict>& verdicts, const Style& style) {
  std::string text = verdicts.empty() ? "" : "\n" + style.bold(title) + "\n";
  size_t width = 0;
  for (const Impact::Verdict& verdict : verdicts) width = std::max(width, verdict.name.size());
  for (const Impact::Verdict& verdict : verdicts) {
    text += fmt::format("  {:<{}}  {:<10}  {}\n", printable(verdict.name), width, verdict.status,
                        style.dim(printable(verdict.reason)));
  }
  return text;
}

}  // namespace

std::string source_phrase(const Impact& impact) {
  if (impact.source == "ranker") return answer_phrase(impact.findings);
  return impact.source == "given" ? "as given" : "from the fix's Fixes: trailer";
}

std::string doubt_phrase(const Impact& impact, const Impact::Doubt& doubt) {
  std::vector<std::string> clauses;
  if (!doubt.also_affected.empty()) clauses.push_back(runs_of(impact, doubt.also_affected) + " would be affected too");
  if (!doubt.not_affected.empty()) clauses.push_back(runs_of(impact, doubt.not_affected) + " would not be affected");
  return fmt::format("{}", fmt::join(clauses, "; "));
}

std::string to_text(const Impact& impact, bool explains, const Style& style) {
  std::string text = fmt::format("{} ({})\n", style.bold("Introduced by"), source_phrase(impact));
  for (const Commit& commit : impact.causes) text += fmt::format("  {}\n", commit_line(commit, style));
  text += ranges(impact, style);
  if (!impact.branches.empty())
    text += fmt::format("\n{}\n  {}\n", style.bold("Unfixed branches"), short_list(impact.branches));

  std::string events;
  for (const Impact::Event& event : impact.events) {
    if (event.basis != "original")
      events += fmt::format("  {}\n      {}\n", commit_line(event.commit, style), style.dim(event.text));
  }
  if (!events.empty()) text += "\n" + style.bold("Backports and reverts") + "\n" + events;
  if (!impact.doubts.empty()) text += "\n" + style.bold("In doubt") + "\n";
  for (const Impact::Doubt& doubt : impact.doubts) {
    text += fmt::format("  {:>4}  {}\n        if this is the cause, {}\n", percent(doubt.probability),
                        commit_line(doubt.commit, style), doubt_phrase(impact, doubt));
  }
  if (explains)
    text += reasons_for("Tags", impact.tag_verdicts, style) + reasons_for("Branches", impact.branch_verdicts, style);
  return text + notes_to_text(impact.notes, style);
}

}  // namespace tracevic::report
