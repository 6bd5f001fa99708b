#include "report/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tracevic::report {
namespace {

constexpr size_t kCodeWidth = 100;
constexpr size_t kReasonWidth = 160;
constexpr size_t kMostTimelineSteps = 7;
constexpr size_t kRunnerUpReasons = 2;
constexpr double kSure = 0.9;

bool is_selected(const Findings& findings, const std::string& id) {
  return std::ranges::count(findings.selected, id) > 0;
}

bool is_guess(const Findings& findings) {
  return findings.none && findings.ranking.front().probability < Findings::kGuess;
}

bool is_reviewed(const Findings& findings) {
  return findings.review && findings.review->status == "answered";
}

/// Whether a reviewer or a reproducer gave the answer.
bool is_overruled(const Findings& findings) {
  return findings.bisection || is_reviewed(findings);
}

std::string confidence_phrase(const Findings::Review& review) {
  return review.confidence ? "its own confidence is " + percent(*review.confidence) : "it gave no confidence";
}

std::string bisected_verdict(const Findings& findings, const Style& style) {
  const auto& [runs, is_confirmed, suspects, count] = *findings.bisection;
  std::string text = fmt::format("{} ({} in {} runs)\n", style.bold(verdict_phrase(findings)),
                                 is_confirmed ? "confirmed" : "not confirmed", runs);
  for (const Commit& commit : suspects) text += fmt::format("  {}\n", commit_line(commit, style));
  if (count > suspects.size()) text += fmt::format("  and {} more\n", count - suspects.size());
  return text;
}

std::string reason_lines(const Findings::Reason& reason, const std::string& indent, const Style& style) {
  std::string text = fmt::format("{}- {}\n", indent, printable(reason.text, kReasonWidth));
  if (!reason.before.empty()) text += indent + "    " + style.red("- " + printable(reason.before, kCodeWidth)) + "\n";
  if (!reason.after.empty()) text += indent + "    " + style.green("+ " + printable(reason.after, kCodeWidth)) + "\n";
  return text;
}

/// Empty unless the flaw has more than one.
std::string origins(const Findings& findings, const Style& style) {
  if (findings.origins.size() < 2 || is_overruled(findings)) return "";
  std::string text = "\n" + style.bold("The flaw may have more than one origin") + "\n";
  for (const Findings::Origin& origin : findings.origins) {
    const char* deed = origin.role == "latent"    ? "wrote the latent flaw"
                       : origin.role == "trigger" ? "made it real"
                                                  : "introduced it";
    text += fmt::format("  {}\n", commit_line(origin.commit, style));
    for (const Findings::Origin::Site& site : origin.sites) {
      text += fmt::format("    - {} at {}:{}{}\n", deed, printable(site.path), site.line,
                          site.function.empty() ? "" : ", in " + printable(site.function));
    }
  }
  return text;
}

std::string verdict(const Findings& findings, const Style& style) {
  if (findings.bisection) return bisected_verdict(findings, style);
  if (is_reviewed(findings)) {
    return fmt::format("{} ({})\n  {}\n    {}\n", style.bold(verdict_phrase(findings)),
                       confidence_phrase(*findings.review), commit_line(findings.review->commit, style),
                       printable(findings.review->reason));
  }
  if (findings.selected.empty() || findings.ranking.empty()) return style.bold(verdict_phrase(findings)) + "\n";
  const Findings::Candidate& best = findings.ranking.front();
  std::string text = fmt::format("{}{}\n  {}\n", style.bold(verdict_phrase(findings)),
                                 findings.none ? fmt::format(" ({})", percent(best.probability)) : "",
                                 commit_line({best.commit, best.subject, best.date}, style));
  for (const Findings::Reason& reason : best.reasons) text += reason_lines(reason, "    ", style);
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
  for (size_t i = findings.selected.empty() || is_overruled(findings) ? 0 : 1; i < findings.ranking.size(); ++i) {
    const Findings::Candidate& candidate = findings.ranking[i];
    text += fmt::format("  {:>4}  {}\n", findings.none ? percent(candidate.probability) : "",
                        commit_line({candidate.commit, candidate.subject, candidate.date}, style));
    for (size_t reason = 0; findings.none && reason < std::min(candidate.reasons.size(), kRunnerUpReasons); ++reason)
      text += reason_lines(candidate.reasons[reason], "          ", style);
  }
  if (findings.none)
    text += fmt::format("  {:>4}  {}\n", percent(*findings.none), style.dim("none of the commits that were compared"));
  const char* title = findings.none ? "Other candidates" : "Also selected";
  return text.empty() ? ""
                      : "\n" + style.bold(is_overruled(findings) ? "The ranker's own candidates" : title) + "\n" + text;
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
    if (!reason.before.empty()) item["before"] = reason.before;
    if (!reason.after.empty()) item["after"] = reason.after;
  }
  return entry;
}

Json to_json(const Findings::Origin& origin) {
  Json entry{{"commit", origin.commit.id}, {"role", origin.role}};
  for (const Findings::Origin::Site& site : origin.sites)
    entry["sites"].push_back({{"path", site.path}, {"line", site.line}, {"function", site.function}});
  return entry;
}

Json to_json(const Findings::Review& review) {
  Json entry{{"status", review.status}};
  if (!review.commit.id.empty()) entry["commit"] = review.commit.id;
  if (review.confidence) entry["confidence"] = *review.confidence;
  entry[review.status == "failed" ? "error" : "reason"] = review.reason;
  entry.update({{"runs", review.runs}, {"ranker_selected", review.ranker_selected}});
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
  if (findings.bisection) return findings.bisection->suspect_count == 1 ? "Introduced by" : "Introduced by one of";
  if (is_reviewed(findings)) return "The reviewer's choice";
  if (findings.selected.empty() || findings.ranking.empty()) return "No inducing commit can be named.";
  if (is_guess(findings)) return "Best guess";
  return findings.none && findings.ranking.front().probability < kSure ? "Probably introduced by" : "Introduced by";
}

std::string to_text(const Findings& findings, const Style& style) {
  std::string text = verdict(findings, style) + origins(findings, style);
  if (!findings.root_cause_lines.empty()) text += timeline(findings, style);
  text += runners_up(findings, style);
  for (const std::string& id : findings.declared) {
    text += fmt::format("\nThe fix's message names {}{}. The ranking was made without it.\n",
                        style.yellow(short_id(id)), is_selected(findings, id) ? ", which agrees" : ", another commit");
  }
  if (findings.review && findings.review->status == "skipped")
    text += fmt::format("\nThe reviewer was not asked: {}.\n", findings.review->reason);
  text += notes_to_text(findings.notes, style);
  std::string trailers;
  if (is_reviewed(findings) || (findings.bisection && findings.bisection->is_confirmed)) {
    const Commit& answer = findings.bisection ? findings.bisection->suspects.front() : findings.review->commit;
    trailers = fixes_trailer(answer.id, answer.subject) + "\n";
  }
  for (const Findings::Candidate& candidate : findings.ranking) {
    if (!is_overruled(findings) && is_selected(findings, candidate.commit))
      trailers += fixes_trailer(candidate.commit, candidate.subject) + "\n";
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
  result["origins"] = Json::array();
  for (const Findings::Origin& origin : findings.origins) result["origins"].push_back(to_json(origin));
  result["declared"] = findings.declared;
  Json& lines = result["root_cause_lines"] = Json::array();
  for (const Findings::Line& line : findings.root_cause_lines) lines.push_back(to_json(line));
  result["notes"] = findings.notes;
  if (findings.review) result["review"] = to_json(*findings.review);
  if (const auto& found = findings.bisection) {
    Json& bisect = result["bisect"] = {{"runs", found->runs}, {"confirmed", found->is_confirmed}};
    for (const Commit& commit : found->suspects) bisect["suspects"].push_back(commit.id);
    bisect["suspect_count"] = found->suspect_count;
  }
  return result;
}

Json id_to_json(const std::string& id) {
  return id.empty() ? Json() : Json(id);
}

std::string fixes_trailer(const std::string& id, const std::string& subject) {
  return fmt::format("Fixes: {} (\"{}\")", short_id(id), printable(subject));
}

std::string answer_phrase(const Findings& findings) {
  if (is_reviewed(findings)) return "from the reviewer; " + confidence_phrase(*findings.review);
  if (!findings.none || findings.ranking.empty()) return "from the ranker";
  return fmt::format("{} the ranker, {}", is_guess(findings) ? "a guess by" : "from",
                     percent(findings.ranking.front().probability));
}

Json answer_to_json(const Findings& findings) {
  Json members = Json::object();
  for (const Findings::Candidate& one : findings.ranking) {
    if (findings.none) members["candidates"].push_back({{"commit", one.commit}, {"probability", one.probability}});
  }
  if (findings.review) members["review"] = to_json(*findings.review);
  return members;
}

}  // namespace tracevic::report
