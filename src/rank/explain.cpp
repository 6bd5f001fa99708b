#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "rank/find.h"

namespace tracevic::rank {
namespace {

constexpr size_t kMostLineReasons = 3;
constexpr size_t kLongestText = 400;

constexpr std::array<std::string_view, evidence::kRoles> kRolePhrases{
    "a line that the fix changes",
    "a line next to what the fix inserts",
    "the head of a definition that the fix changes",
    "a line that the fix moves or reindents",
    "a line near the fix",
    "a statement tied to the fix by data or control flow",
    "a line of the fixed code that uses the same names",
    "a line of the fixed code",
    "another use of a name that the fix is about",
    "a definition that the fix relies on",
    "a call of the fixed function",
    "a line like one that the fix adds",
    "the last use, above the fix, of a name that it uses",
    "the first use, below the fix, of a name that it uses",
    "a line about what the fix's message describes",
    "a line at the fix that its message describes",
    "the operation that the fix protects",
    "a line that gives that operation an operand",
    "a condition around that operation",
    "a line of a function that the flawed code calls",
};

std::string excerpt(history::LineText line) {
  return std::string(trim(line.text()).substr(0, kLongestText));
}

void add_line_reasons(const evidence::Evidence& evidence, const evidence::Candidate& candidate, bool carried,
                      std::vector<Reason>& reasons) {
  for (const auto& [index, number] : candidate.steps) {
    const evidence::TracedLine& line = evidence.lines[index];
    const history::Step& step = line.chain.steps[number];
    if (history::only_carries(step.kind) != carried) continue;
    if (reasons.size() >= (carried ? 1 : kMostLineReasons)) return;
    const std::string_view verb = step.kind == history::StepKind::kRewritten ? "rewrote"
                                  : step.kind == history::StepKind::kRenamed ? "renamed the file of"
                                  : step.kind == history::StepKind::kCopied  ? "copied the file of"
                                                                             : name_of(step.kind);
    reasons.push_back({std::string(name_of(step.kind)),
                       fmt::format("{} {}{}: {}", verb, step.confidence < 1 ? "a likely forerunner of " : "",
                                   kRolePhrases[static_cast<size_t>(line.main_role())], excerpt(step.after)),
                       line.file->source.path(), line.line + 1});
  }
}

}  // namespace

std::vector<Reason> reasons_for(const evidence::Evidence& evidence, const evidence::Candidate& candidate) {
  std::vector<Reason> reasons;
  if (candidate.reverted_lines > 0) {
    reasons.push_back({"removed", "the fix returns a line to what it was before this commit"});
  } else if (candidate.put_back >= 0.8F) {
    reasons.push_back({"removed", "took out what the fix puts back"});
  } else if (candidate.removed_added >= 0.3F || candidate.cut_likeness >= 0.4F) {
    reasons.push_back({"removed", "removed code like what the fix adds"});
  } else if (candidate.cut_beside >= 1 && candidate.steps.empty()) {
    reasons.push_back({"removed", "removed code at the place of the fix"});
  }
  add_line_reasons(evidence, candidate, false, reasons);
  if (candidate.term(evidence::TermUse::kNamed).first >= 0.4F) {
    reasons.push_back({"introduced", "brought in the first use of a name that the fix's message mentions"});
  } else if (std::max({candidate.term(evidence::TermUse::kRemoved).first,
                       candidate.term(evidence::TermUse::kAdded).first,
                       candidate.term(evidence::TermUse::kKept).first}) >= 0.4F) {
    reasons.push_back({"introduced", "brought in the first use of a name in the lines that the fix changes"});
  }
  add_line_reasons(evidence, candidate, true, reasons);
  if (reasons.empty()) {
    const evidence::Candidate::Touch& touch = candidate.touches.front();
    reasons.push_back({"touched", "changed " + touch.path()});
  }
  return reasons;
}

RootCauseLine describe_line(git::Repository& repository, const evidence::TracedLine& line) {
  RootCauseLine described{.path = line.file->source.path(),
                          .line = line.line + 1,
                          .text = excerpt(line.text()),
                          .role = line.main_role(),
                          .end = line.chain.end};
  std::vector<git::ObjectId> ids;
  ids.reserve(line.chain.steps.size());
  for (const history::Step& step : line.chain.steps) ids.push_back(step.place.at().commit);
  for (git::CommitPtr& commit : repository.commits(ids)) {
    const history::Step& step = line.chain.steps[described.timeline.size()];
    described.timeline.push_back({std::move(commit), step.kind, step.place.path(), step.place.line + 1,
                                  excerpt(step.before), excerpt(step.after), step.moved, step.confidence});
  }
  if (line.chain.end == history::Chain::End::kCutOff) described.timeline.pop_back();
  return described;
}

}  // namespace tracevic::rank
