#include "report/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/printable.h"

namespace tracevic::report {
namespace {

constexpr size_t kSubjectWidth = 72;
constexpr size_t kCodeWidth = 100;
constexpr size_t kReasonWidth = 160;
constexpr size_t kMostTimelineSteps = 7;
constexpr double kSure = 0.9;

bool is_selected(const rank::Ranking& ranking, const git::ObjectId& id) {
  return std::ranges::count(ranking.selected, id) > 0;
}

std::string verdict(const rank::Ranking& ranking, const Style& style) {
  if (ranking.selected.empty() || ranking.commits.empty()) return style.bold(verdict_phrase(ranking)) + "\n";
  const rank::RankedCommit& best = ranking.commits.front();
  const bool is_guess = best.probability && *best.probability < rank::Ranking::kGuess;
  std::string text = fmt::format("{}{}\n  {}\n", style.bold(verdict_phrase(ranking)),
                                 best.probability ? fmt::format(" ({})", percent(*best.probability)) : "",
                                 commit_line(*best.commit, style));
  for (const rank::Reason& reason : best.evidence)
    text += fmt::format("    - {}\n", printable(reason.text, kReasonWidth));
  if (is_guess) text += style.yellow("  This is a guess: it is more likely wrong than right. Check it by hand.") + "\n";
  return text;
}

/// The best line whose chain holds the answer, or else the best line.
const rank::RootCauseLine& decisive_line(const rank::Ranking& ranking) {
  const auto holds_answer = [&](const rank::RootCauseLine& line) {
    return std::ranges::any_of(
        line.timeline, [&](const rank::TimelineStep& step) { return step.commit->id == ranking.selected.front(); });
  };
  const auto found = ranking.selected.empty() ? ranking.lines.end() : std::ranges::find_if(ranking.lines, holds_answer);
  return found == ranking.lines.end() ? ranking.lines.front() : *found;
}

std::string timeline(const rank::Ranking& ranking, const Style& style) {
  const rank::RootCauseLine& line = decisive_line(ranking);
  std::string text = fmt::format("\n{} {}:{}, newest first\n  {}\n\n", style.bold("History of"), printable(line.path),
                                 line.line, printable(line.text, kCodeWidth));
  size_t hidden = 0;
  for (size_t i = 0; i < line.timeline.size(); ++i) {
    const rank::TimelineStep& step = line.timeline[i];
    const bool chosen = is_selected(ranking, step.commit->id);
    if (!chosen && i + 1 >= kMostTimelineSteps && i + 1 < line.timeline.size()) {
      ++hidden;
      continue;
    }
    if (hidden > 0) text += style.dim(fmt::format("    ({} more)", std::exchange(hidden, 0))) + "\n";
    text += fmt::format("  {} {}\n", chosen ? style.bold(">") : " ", commit_line(*step.commit, style));
    const bool changes_path = i + 1 < line.timeline.size() && line.timeline[i + 1].path != step.path;
    text += style.dim(fmt::format("      {}{}{}", name_of(step.kind),
                                  changes_path ? ", from " + printable(line.timeline[i + 1].path) : "",
                                  step.confidence < 1 ? " (perhaps another line)" : "")) +
            "\n";
    if (history::only_carries(step.kind)) continue;
    if (!step.before.empty()) text += "      " + style.red("- " + printable(step.before, kCodeWidth)) + "\n";
    text += "      " + style.green("+ " + printable(step.after, kCodeWidth)) + "\n";
  }
  if (line.end != history::Chain::End::kOrigin) text += style.dim("    (its earlier history was not read)") + "\n";
  return text;
}

std::string runners_up(const rank::Ranking& ranking, const Style& style) {
  std::string text;
  for (size_t i = ranking.selected.empty() ? 0 : 1; i < ranking.commits.size(); ++i) {
    const rank::RankedCommit& ranked = ranking.commits[i];
    text += fmt::format("  {:>4}  {}\n", ranked.probability ? percent(*ranked.probability) : "",
                        commit_line(*ranked.commit, style));
  }
  if (ranking.none)
    text += fmt::format("  {:>4}  {}\n", percent(*ranking.none), style.dim("none of the commits that were compared"));
  return text.empty() ? "" : "\n" + style.bold(ranking.none ? "Other candidates" : "Also selected") + "\n" + text;
}

}  // namespace

std::string Style::paint(std::string_view code, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string commit_line(const git::Commit& commit, const Style& style) {
  return fmt::format("{}  {}  {}", style.yellow(commit.id.short_hex()), commit.date().substr(0, 10),
                     printable(commit.subject(), kSubjectWidth));
}

std::string_view verdict_phrase(const rank::Ranking& ranking) {
  if (ranking.selected.empty() || ranking.commits.empty()) return "No inducing commit can be named.";
  const double probability = ranking.commits.front().probability.value_or(1);
  return probability < rank::Ranking::kGuess ? "Best guess"
         : probability < kSure               ? "Probably introduced by"
                                             : "Introduced by";
}

std::string percent(double probability) {
  return probability < 0.005    ? "<1%"
         : probability >= 0.995 ? ">99%"
                                : fmt::format("{:.0f}%", std::round(100 * probability));
}

std::string fixes_trailer(const git::Commit& commit) {
  return fmt::format("Fixes: {} (\"{}\")", commit.id.short_hex(), printable(commit.subject()));
}

std::string notes_to_text(const std::vector<std::string>& notes, const Style& style) {
  std::string text = notes.empty() ? "" : "\n";
  for (const std::string& note : notes) text += fmt::format("{} {}\n", style.yellow("Note:"), printable(note));
  return text;
}

std::string to_text(const rank::Ranking& ranking, const Style& style) {
  std::string text = verdict(ranking, style);
  if (!ranking.lines.empty()) text += timeline(ranking, style);
  text += runners_up(ranking, style);
  for (const git::ObjectId& id : ranking.declared) {
    text += fmt::format("\nThe fix's message names {}{}. The ranking was made without it.\n",
                        style.yellow(id.short_hex()), is_selected(ranking, id) ? ", which agrees" : ", another commit");
  }
  text += notes_to_text(ranking.notes, style);
  std::string trailers;
  for (const rank::RankedCommit& ranked : ranking.commits) {
    if (is_selected(ranking, ranked.commit->id)) trailers += fixes_trailer(*ranked.commit) + "\n";
  }
  return trailers.empty() ? text : text + "\n" + trailers;
}

}  // namespace tracevic::report
