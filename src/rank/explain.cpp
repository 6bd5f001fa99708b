#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "change/patch.h"
#include "lang/lexer.h"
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
    Reason reason{std::string(name_of(step.kind)),
                  fmt::format("{} {}{}: {}", verb, step.confidence < 1 ? "a likely forerunner of " : "",
                              kRolePhrases[static_cast<size_t>(line.main_role())], excerpt(step.after)),
                  line.file->source.path(), line.line + 1};
    if (std::ranges::count(reasons, reason.text, &Reason::text) == 0) reasons.push_back(std::move(reason));
  }
}

std::string quoted(const std::vector<std::string_view>& names) {
  return fmt::format("`{}`", fmt::join(names, "`, `"));
}

/// The names that a line's value depends on: those after its first `=`, or all if it has none.
std::vector<std::string_view> inputs_of(history::LineText line) {
  constexpr size_t kMostNames = 3;
  const std::string_view text = line.text().substr(0, kLongestText);
  const size_t sign = text.find('=');
  std::vector<std::string_view> names;
  for (const std::string_view name : lang::names_in(text.substr(sign == std::string::npos ? 0 : sign))) {
    if (names.size() < kMostNames && std::ranges::count(line.tokens(), lang::name_token(name)) > 0 &&
        !lang::is_capitals(name) && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  return names;
}

/// The name of the operand that a line gives its value.
std::string operand_defined_by(const evidence::FixedCode& fix, const evidence::TracedLine& line) {
  for (const evidence::Region& region : fix.regions) {
    for (const flaw::Site& site : region.file == line.file ? region.sites : std::span<const flaw::Site>()) {
      for (const flaw::Operand& operand : site.operands) {
        if (std::ranges::count(operand.definitions, line.line + 1, &flaw::SourceLine::number) > 0) return operand.name;
      }
    }
  }
  return "";
}

/// Says where an operand's value came from before an edit and after it.
std::optional<Reason> operand_reason(const evidence::Evidence& evidence, const evidence::Candidate& candidate) {
  for (const auto& [index, number] : candidate.steps) {
    const evidence::TracedLine& line = evidence.lines[index];
    const history::Step& step = line.chain.steps[number];
    if (line.role(evidence::Role::kOperand) == 0 || line.role(evidence::Role::kSignature) > 0 ||
        history::only_carries(step.kind) || step.before.lines == nullptr || step.confidence < 1)
      continue;
    const std::vector<std::string_view> before = inputs_of(step.before);
    const std::vector<std::string_view> after = inputs_of(step.after);
    const std::string operand = operand_defined_by(evidence.fix, line);
    // Further up the data flow, an edit is worth telling only if it ends a constant.
    const bool is_direct = std::ranges::count(line.text().tokens(), lang::name_token(operand)) > 0;
    if (after.empty() || before == after || (!is_direct && !before.empty())) continue;
    return Reason{"operand",
                  fmt::format("before this commit `{0}` {1}; after it, `{0}` comes from {2}", operand,
                              before.empty() ? "was a constant" : "came from " + quoted(before), quoted(after)),
                  line.file->source.path(),
                  line.line + 1,
                  excerpt(step.before),
                  excerpt(step.after)};
  }
  return std::nullopt;
}

/// The line of `code` that is most like any of `wanted`; empty if none is like them.
std::string closest_line(const evidence::Code& code, const std::vector<flaw::SourceLine>& wanted,
                         std::string_view path) {
  std::string best;
  float most = 0.4F;
  for (const flaw::SourceLine& other : wanted) {
    const lang::Lines lexed(other.text, lang::language_for(path));
    for (const history::LineText& line : code) {
      const float likeness = history::similarity(line.tokens(), lexed.tokens(0, lexed.size()));
      if (likeness <= most) continue;
      most = likeness;
      best = excerpt(line);
    }
  }
  return best;
}

/// Whether a commit surely left a region's meaning alone. Words in strings count, and a new name must have taken the
/// old one's place more than once: in a single place it may be another variable.
bool only_restyles(const evidence::Version& version, const evidence::Effect& effect) {
  const std::vector<lang::Token> added = evidence::tokens_of(version.added);
  const std::vector<lang::Token> removed = evidence::tokens_of(version.removed);
  const std::vector<lang::Token> gained = change::tokens_missing(added, removed);
  const auto is_renamed = [&](lang::Token token) {
    return flaw::is_name(token) && std::ranges::count(gained, token) > 1;
  };
  return !effect.changes_meaning() && added.size() == removed.size() && std::ranges::all_of(gained, is_renamed);
}

/// Says what the candidate did to the flaw's main site, of those that it touched.
void add_flaw_reasons(const evidence::Evidence& evidence, const evidence::Candidate& candidate,
                      std::vector<Reason>& reasons) {
  if (candidate.cut_in_callee >= 1)
    reasons.push_back({"callee", "removed a check from a function that the flawed code calls"});
  const auto made =
      std::ranges::find_if(candidate.changes, [](const auto& it) { return !it.past->region->sites.empty(); });
  if (made != candidate.changes.end()) {
    const evidence::FlawHistory& past = *made->past;
    const flaw::Site& site = past.region->sites.front();
    const evidence::Version& version = past.versions.all[made->version];
    const std::string place =
        site.function.empty() ? "the flawed code" : fmt::format("the flawed code in `{}`", site.function);
    const std::optional<flaw::State>& before = past.entries[made->version + 1].state;
    Reason reason{"state", "", site.path, site.operation.number};
    if (only_restyles(version, made->entry().effect)) {
      reason.text = fmt::format("left {} as it was, but for names, layout or its place", place);
      return reasons.push_back(std::move(reason));
    }
    if (past.turns_vulnerable(made->version)) {
      const bool was_safe = before == flaw::State::kFixed;
      reason.text = was_safe ? fmt::format("before this commit {} had the repair; after it, it does not", place)
                             : fmt::format("{} is not found before this commit, and is there after it", place);
      if (was_safe) reason.before = closest_line(version.removed, site.added, site.path);
      if (!was_safe || !site.removed.empty()) reason.after = closest_line(version.added, {site.operation}, site.path);
      reasons.push_back(std::move(reason));
    }
  }
  if (std::optional<Reason> reason = operand_reason(evidence, candidate)) reasons.push_back(std::move(*reason));
}

}  // namespace

std::vector<Reason> reasons_for(const evidence::Evidence& evidence, const evidence::Candidate& candidate) {
  std::vector<Reason> reasons;
  add_flaw_reasons(evidence, candidate, reasons);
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
