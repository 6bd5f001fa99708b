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

/// `names` are tags in the order of the verdicts. Releases that are neighbours in one line are put as a range.
std::string runs_of(const Impact& impact, const std::vector<std::string>& names) {
  std::vector<std::string> runs;
  auto next = names.begin();
  for (const Impact::Line& line : impact.lines) {
    for (size_t tag = line.begin; tag < line.end; ++tag) {
      const size_t first = tag;
      for (; tag < line.end && next != names.end() && impact.tag_verdicts[tag].name == *next; ++tag) ++next;
      if (tag != first)
        runs.push_back(span_of(impact.tag_verdicts[first].version, impact.tag_verdicts[tag - 1].version));
    }
  }
  runs.insert(runs.end(), next, names.end());
  return short_list(runs);
}

std::string section(std::string_view title, const std::string& line, const Style& style) {
  return line.empty() ? "" : fmt::format("\n{}\n  {}\n", style.bold(title), line);
}

std::string ranges(const Impact& impact, const Style& style) {
  std::string rows;
  for (const Impact::Line& line : impact.lines) {
    for (const Impact::Range& range : line.ranges) {
      rows += fmt::format("  {}{}\n", range_phrase(impact, line, range, style),
                          range.probability ? style.dim(fmt::format(" ({})", percent(*range.probability))) : "");
    }
  }
  std::vector<std::string> others;
  for (const Impact::Verdict& tag : impact.tag_verdicts) {
    if (tag.version.empty() && tag.status == "affected") others.push_back(tag.name);
  }
  const bool is_clear = impact.unknown.empty() && (others.empty() || !impact.lines.empty());
  const char* title = !rows.empty() ? "Affected releases"
                      : is_clear    ? "No release was affected."
                                    : "No release is known to be affected.";
  return fmt::format("\n{}\n{}", style.bold(title), rows) +
         section("Could not be decided, so may be affected", unknown_phrase(impact), style) +
         section("Affected tags that are not taken for releases of this code", short_list(others), style);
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

std::string range_phrase(const Impact& impact, const Impact::Line& line, const Impact::Range& range,
                         const Style& style) {
  // With several modules, a version means nothing without its module's name.
  const std::vector<Impact::Package>& packages = impact.modules[line.module].packages;
  const std::string module =
      impact.modules.size() == 1
          ? ""
          : printable(packages.empty() ? impact.tag_verdicts[range.begin].name : packages.front().name) + ": ";
  const std::string end =
      range.end == line.end ? style.red("no fixed release in this line")
      : range.next.empty()  ? style.yellow("and perhaps later ones")
                            : style.green((impact.tag_verdicts[range.end].status == "fixed" ? "fixed in " : "not in ") +
                                          printable(range.next));
  return fmt::format("{}{}, {}", module, span_of(range.first, range.last), end);
}

std::string unknown_phrase(const Impact& impact) {
  return runs_of(impact, impact.unknown);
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
  text += section("Unfixed branches", short_list(impact.branches), style);
  text += section("Branches that could not be decided", short_list(impact.unknown_branches), style);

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
