#include "report/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tracevic::report {
namespace {

constexpr size_t kCodeWidth = 100;
constexpr size_t kReasonWidth = 160;
constexpr size_t kMostTimelineSteps = 7;
constexpr double kSure = 0.9;

bool is_selected(const Findings& findings, const std::string& id) {
  return std::ranges::count(findings.selected, id) > 0;
}

bool is_guess(const Findings& findings) {
  return findings.none && findings.ranking.front().probability < Findings::kGuess;
}

std::string verdict(const Findings& findings, const Style& style) {
  if (findings.selected.empty() || findings.ranking.empty()) return style.bold(verdict_phrase(findings)) + "\n";
  const Findings::Candidate& best = findings.ranking.front();
  std::string text = fmt::format("{}{}\n  {}\n", style.bold(verdict_phrase(findings)),
                                 findings.none ? fmt::format(" ({})", percent(best.probability)) : "",
                                 commit_line({best.commit, best.subject, best.date}, style));
  for (const Findings::Reason& reason : best.reasons)
    text += fmt::format("    - {}\n", printable(reason.text, kReasonWidth));
  if (is_guess(findings))
    text += style.yellow("  This is a guess: it is more likely wrong than right. Check it by hand.") + "\n";
  return text;
}

/// The best line whose chain holds the answer, or else the best line.
const Findings::Line& decisive_line(const Findings& findings) {
  const auto holds_answer = [&](const Findings::Line& line) {
    return std::ranges::any_of(line.chain,
                               [&](const Findings::Step& step) { return step.commit.id == findings.selected.front(); });
  };
  const auto found = findings.selected.empty() ? findings.root_cause_lines.end()
                                               : std::ranges::find_if(findings.root_cause_lines, holds_answer);
  return found == findings.root_cause_lines.end() ? findings.root_cause_lines.front() : *found;
}

std::string timeline(const Findings& findings, const Style& style) {
  const Findings::Line& line = decisive_line(findings);
  std::string text = fmt::format("\n{} {}:{}, newest first\n  {}\n\n", style.bold("History of"), printable(line.path),
                                 line.number, printable(line.text, kCodeWidth));
  size_t hidden = 0;
  for (size_t i = 0; i < line.chain.size(); ++i) {
    const Findings::Step& step = line.chain[i];
    const bool chosen = is_selected(findings, step.commit.id);
    if (!chosen && i + 1 >= kMostTimelineSteps && i + 1 < line.chain.size()) {
      ++hidden;
      continue;
    }
    if (hidden > 0) text += style.dim(fmt::format("    ({} more)", std::exchange(hidden, 0))) + "\n";
    text += fmt::format("  {} {}\n", chosen ? style.bold(">") : " ", commit_line(step.commit, style));
    const bool changes_path = i + 1 < line.chain.size() && line.chain[i + 1].path != step.path;
    text += style.dim(fmt::format("      {}{}{}", step.kind,
                                  changes_path ? ", from " + printable(line.chain[i + 1].path) : "",
                                  !step.is_sure ? " (perhaps another line)" : "")) +
            "\n";
    if (step.only_carries) continue;
    if (!step.before.empty()) text += "      " + style.red("- " + printable(step.before, kCodeWidth)) + "\n";
    text += "      " + style.green("+ " + printable(step.after, kCodeWidth)) + "\n";
  }
  if (!line.is_complete) text += style.dim("    (its earlier history was not read)") + "\n";
  return text;
}

std::string runners_up(const Findings& findings, const Style& style) {
  std::string text;
  for (size_t i = findings.selected.empty() ? 0 : 1; i < findings.ranking.size(); ++i) {
    const Findings::Candidate& candidate = findings.ranking[i];
    text += fmt::format("  {:>4}  {}\n", findings.none ? percent(candidate.probability) : "",
                        commit_line({candidate.commit, candidate.subject, candidate.date}, style));
  }
  if (findings.none)
    text += fmt::format("  {:>4}  {}\n", percent(*findings.none), style.dim("none of the commits that were compared"));
  return text.empty() ? "" : "\n" + style.bold(findings.none ? "Other candidates" : "Also selected") + "\n" + text;
}

Json to_json(const Findings::Candidate& candidate, bool has_probability) {
  Json entry{{"commit", candidate.commit}};
  if (has_probability) entry["probability"] = candidate.probability;
  entry["subject"] = candidate.subject;
  entry["date"] = candidate.date;
  Json& evidence = entry["evidence"] = Json::array();
  for (const Findings::Reason& reason : candidate.reasons) {
    Json& item = evidence.emplace_back(Json{{"kind", reason.kind}, {"text", reason.text}});
    if (!reason.path.empty()) item.update({{"path", reason.path}, {"line", reason.line}});
  }
  return entry;
}

}  // namespace

Json to_json(const Findings::Line& line) {
  Json entry{
      {"path", line.path}, {"line", line.number}, {"text", line.text}, {"score", line.score}, {"role", line.role}};
  Json& chain = entry["chain"] = Json::array();
  for (const Findings::Step& step : line.chain) chain.push_back({{"commit", step.commit.id}, {"step", step.kind}});
  return entry;
}

std::string_view verdict_phrase(const Findings& findings) {
  if (findings.selected.empty() || findings.ranking.empty()) return "No inducing commit can be named.";
  if (is_guess(findings)) return "Best guess";
  return findings.none && findings.ranking.front().probability < kSure ? "Probably introduced by" : "Introduced by";
}

std::string to_text(const Findings& findings, const Style& style) {
  std::string text = verdict(findings, style);
  if (!findings.root_cause_lines.empty()) text += timeline(findings, style);
  text += runners_up(findings, style);
  for (const std::string& id : findings.declared) {
    text += fmt::format("\nThe fix's message names {}{}. The ranking was made without it.\n",
                        style.yellow(short_id(id)), is_selected(findings, id) ? ", which agrees" : ", another commit");
  }
  text += notes_to_text(findings.notes, style);
  std::string trailers;
  for (const Findings::Candidate& candidate : findings.ranking) {
    if (is_selected(findings, candidate.commit)) trailers += fixes_trailer(candidate.commit, candidate.subject) + "\n";
  }
  return trailers.empty() ? text : text + "\n" + trailers;
}

Json to_json(const Findings& findings) {
  Json result{{"fix", id_to_json(findings.fix.front().id)}};
  if (findings.fix.size() > 1) {
    for (const Commit& part : findings.fix) result["fix_parts"].push_back(id_to_json(part.id));
  }
  Json& commits = result["ranking"] = Json::array();
  for (const Findings::Candidate& candidate : findings.ranking)
    commits.push_back(to_json(candidate, findings.none.has_value()));
  if (findings.none) result["none_of_these"] = *findings.none;
  result["selected"] = findings.selected;
  result["declared"] = findings.declared;
  Json& lines = result["root_cause_lines"] = Json::array();
  for (const Findings::Line& line : findings.root_cause_lines) lines.push_back(to_json(line));
  result["notes"] = findings.notes;
  return result;
}

Json id_to_json(const std::string& id) {
  return id.empty() ? Json() : Json(id);
}

std::string fixes_trailer(const std::string& id, const std::string& subject) {
  return fmt::format("Fixes: {} (\"{}\")", short_id(id), printable(subject));
}

std::string answer_phrase(const Findings& findings) {
  if (!findings.none || findings.ranking.empty()) return "from the ranker";
  return fmt::format("{} the ranker, {}", is_guess(findings) ? "a guess by" : "from",
                     percent(findings.ranking.front().probability));
}

Json answer_to_json(const Findings& findings) {
  Json members = Json::object();
  for (const Findings::Candidate& one : findings.ranking) {
    if (findings.none) members["candidates"].push_back({{"commit", one.commit}, {"probability", one.probability}});
  }
  return members;
}

}  // namespace tracevic::report
