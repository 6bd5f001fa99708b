#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "base/keep_best.h"
#include "evidence/traced_line.h"
#include "history/delta.h"
#include "lang/conventions.h"

namespace tracevic::evidence {
namespace {

constexpr size_t kMostLines = 400;
constexpr size_t kMostRelatedLines = 60;
constexpr size_t kMostHunksInFile = 64;
constexpr int kMostLinesInHunk = 200;
constexpr size_t kMostParsedFunctions = 3;
constexpr int kNearLines = 3;
constexpr int kFunctionReach = 120;
constexpr int kDefinitionLines = 40;
constexpr int kRareTermLines = 12;
constexpr int kMostTwins = 12;

/// Gives the lines of one file their roles.
class Chooser {
 public:
  Chooser(const FixFile& file, const Terms& terms, int first_hunk = 0)
      : file_(file), lines_(file.lines), terms_(terms), first_hunk_(first_hunk) {}

  void mark_changes() {
    const std::vector<git::Hunk>& hunks = file_.delta->hunks();
    for (int i = 0; i < std::min(hunks.size(), kMostHunksInFile); ++i) {
      const git::Hunk& hunk = hunks[i];
      const float weight = hunk_weight(i);
      const bool deletes_code = mark_deleted(i, weight);
      const bool only_inserts = !deletes_code || hunk.new_count > 2 * hunk.old_count;
      for (const int step : {-1, 1}) {
        int line = step < 0 ? hunk.old_start : hunk.old_end() - 1;
        for (int rank = 0; rank < kNearLines && (line = nearest_code(lines_, line + step, step)) >= 0; ++rank) {
          const float share = weight * (stays_inside(hunk, line) ? 1 : 0.3F);
          mark(line, Role::kNear, share / static_cast<float>(1 + rank));
          if (rank > 0 || !only_inserts) continue;
          TracedLine& anchor = mark(line, Role::kAnchor, share * (deletes_code ? 0.5F : 1));
          if (!anchor.is_key()) set_hunk(anchor, i);
        }
      }
      mark_nearest_uses(i, weight);
      for (const int line : {hunk.old_start, std::max(hunk.old_start, hunk.old_end() - 1)}) {
        const lang::Definition* around = file_.source.definition_at(line);
        if (around != nullptr && (hunk.old_count > 0 || around->first_line < line))
          mark_changed_definition(*around, line, weight);
      }
    }
    // A file of comments or of nothing but braces still has lines that somebody wrote.
    if (marked_.empty() && lines_.size() > 0) {
      set_hunk(mark(std::min(hunks.front().old_start, lines_.size() - 1), Role::kAnchor, 0.1F), 0);
    }
  }

  void mark_flow(size_t& parses_left, std::vector<std::string>& notes) {
    std::map<int, history::FunctionGraph> seen;  // A huge graph fits no cache.
    std::vector<int> keys;
    for (const auto& [line, traced] : marked_) {
      if (traced.is_key()) keys.push_back(line);
    }
    for (const int line : keys) {
      const lang::Definition* around = file_.source.function_around(line);
      if (around == nullptr) continue;
      const bool is_new = !seen.contains(around->first_line);
      if (is_new && parses_left == 0) continue;
      history::FunctionGraph& function = seen[around->first_line];
      if (is_new) {
        function = file_.source.function_at(line);
        --parses_left;
        if (!function.graph->parsed) {
          notes.push_back(fmt::format("{}() in {} was read line by line: {}", around->name, file_.source.path(),
                                      function.graph->limit));
        }
      }
      if (const int statement = function.statement_at(line); statement >= 0) mark_tied_statements(function, statement);
    }
  }

  void mark_slice(const Region& region) {
    for (const auto& [lines, role] : {std::pair(&region.operations, Role::kOperation),
                                      {&region.definitions, Role::kOperand},
                                      {&region.conditions, Role::kCondition}}) {
      for (const int line : *lines) mark(line, role, std::sqrt(region.share / static_cast<float>(lines->size())));
    }
  }

  /// Marks uses of rare terms, callers and definitions.
  void mark_terms() {
    const lang::Language& language = file_.source.language();
    const std::vector<bool> tests =
        lang::has_inline_tests(language) ? lang::inactive_lines(file_.source.text(), language) : std::vector<bool>();
    for (int line = 0; line < lines_.size(); ++line) {
      if (line < tests.size() && tests[line]) continue;
      for (const Token token : lines_.is_code(line) ? lines_.tokens(line) : std::span<const Token>()) {
        const int index = terms_.find(token);
        if (index < 0 || lang::class_of(token) != TokenClass::kName) continue;
        const Term& term = terms_.all()[index];
        if (const auto known = marked_.find(line); known != marked_.end() && known->second.role(Role::kFunction) > 0)
          break;
        if (term.is(TermUse::kFunction))
          mark(line, Role::kCaller, 1 / std::sqrt(static_cast<float>(std::max(1, term.lines - 1))));
        if (term.lines <= kRareTermLines && (term.is_changed() || term.is(TermUse::kNamed))) {
          mark(line, Role::kUse, std::min(1.0F, terms_.relevance(lines_.tokens(line))));
        }
      }
    }
    for (const lang::Definition& definition : file_.source.definitions()) {
      const int index = terms_.find(lang::name_token(definition.name));
      if (index < 0 || terms_.all()[index].is(TermUse::kFunction)) continue;
      const int last = std::min(definition.last_line, definition.first_line + kDefinitionLines);
      const float weight =
          terms_.all()[index].weight() / std::sqrt(static_cast<float>(last + 1 - definition.first_line));
      const bool is_called =
          definition.kind == lang::Definition::Kind::kFunction && terms_.all()[index].is(TermUse::kSliced);
      for (int line = definition.first_line; line <= last; ++line) {
        if (!lines_.is_code(line)) continue;
        mark(line, Role::kDefinition, weight * (1 + terms_.relevance(lines_.tokens(line))));
        if (is_called) mark(line, Role::kCallee, 1 / std::sqrt(static_cast<float>(last + 1 - definition.first_line)));
      }
    }
  }

  void mark_twins() {
    const Lines& added = file_.delta->added().lines;
    std::map<uint32_t, std::vector<int>> twins;
    for (int line = 0; line < added.size(); ++line) {
      if (added.is_code(line) && total_weight(added.tokens(line)) >= 2) twins[added.hash(line)];
    }
    for (int line = 0; line < lines_.size() && !twins.empty(); ++line) {
      if (const auto found = twins.find(lines_.hash(line)); found != twins.end()) found->second.push_back(line);
    }
    for (const auto& [hash, places] : twins) {
      for (const int line : places.size() <= kMostTwins ? places : std::vector<int>()) {
        if (!marked_.contains(line) || !marked_[line].is_key())
          mark(line, Role::kTwin, 1 / static_cast<float>(places.size()));
      }
    }
  }

  void collect(std::vector<TracedLine>& chosen) {
    for (auto& [line, traced] : marked_) {
      traced.relevance = terms_.relevance(lines_.tokens(line));
      traced.distance = lines_.size();
      if (file_.delta) {
        const std::vector<git::Hunk>& hunks = file_.delta->hunks();
        const auto next = std::ranges::upper_bound(hunks, line, {}, &git::Hunk::old_end);
        if (next != hunks.end()) traced.distance = std::max(0, next->old_start - line);
        if (next != hunks.begin()) traced.distance = std::min(traced.distance, line + 1 - next[-1].old_end());
      }
      chosen.push_back(std::move(traced));
    }
  }

 private:
  TracedLine& mark(int line, Role role, float weight) {
    TracedLine& traced = marked_.try_emplace(line, TracedLine{&file_, line}).first->second;
    float& strength = traced.roles[static_cast<size_t>(role)];
    strength = std::max(strength, weight * std::clamp(total_weight(lines_.tokens(line)) / 2.5F, 0.2F, 1.0F));
    return traced;
  }

  void set_hunk(TracedLine& traced, int hunk) const {
    traced.hunk = first_hunk_ + hunk;
    traced.hunk_in_file = hunk;
  }

  bool stays_inside(const git::Hunk& hunk, int line) const {
    return file_.source.definition_at(hunk.old_start) == file_.source.definition_at(line);
  }

  /// Changes to comments, layout and includes accompany a fix and are seldom its point.
  float hunk_weight(size_t hunk) const {
    for (const Side* side : {&file_.delta->removed(), &file_.delta->added()}) {
      for (int line = side->starts[hunk]; line < side->starts[hunk + 1]; ++line) {
        if (side->lines.is_code(line) && !side->lines.is_import(line)) return 1;
      }
    }
    return 0.15F;
  }

  /// Returns whether the hunk really deletes or changes a line of code.
  bool mark_deleted(int hunk, float weight) {
    const Delta& delta = *file_.delta;
    const int count = std::min(delta.hunks()[hunk].old_count, kMostLinesInHunk);
    bool deletes_code = false;
    for (int offset = 0; offset < count; ++offset) {
      const int line = delta.hunks()[hunk].old_start + offset;
      if (lines_.tokens(line).empty()) continue;
      const history::LineMatch match = history::match_line(delta.removed(), delta.removed().starts[hunk] + offset,
                                                           delta.added(), history::Reach::kSameDelta);
      const bool shifted = match.quality == history::LineMatch::Quality::kSame;
      const float share = weight * (lines_.is_code(line) ? 1 : 0.2F) * (shifted && match.in_place ? 0.4F : 1);
      TracedLine& traced =
          mark(line, shifted ? Role::kShifted : Role::kDeleted, share / std::sqrt(static_cast<float>(count)));
      set_hunk(traced, hunk);
      if (match.quality != history::LineMatch::Quality::kNone) traced.replacement = {&delta.added().lines, match.index};
      deletes_code |= !shifted && lines_.is_code(line);
    }
    return deletes_code;
  }

  /// Marks the nearest uses of a change's names: an added guard protects the one below, and an added free belongs to
  /// the one above.
  void mark_nearest_uses(size_t index, float weight) {
    const git::Hunk& hunk = file_.delta->hunks()[index];
    const lang::Definition* around = file_.source.definition_at(hunk.old_start);
    if (around == nullptr) return;
    std::vector<Token> used;
    for (const Side* side : {&file_.delta->removed(), &file_.delta->added()}) {
      std::ranges::copy_if(
          side->lines.tokens(side->starts[index], side->starts[index + 1]), std::back_inserter(used),
          [&](Token token) { return lang::class_of(token) == TokenClass::kName && terms_.find(token) >= 0; });
    }
    for (const auto& [step, role] : {std::pair(-1, Role::kProducer), {1, Role::kConsumer}}) {
      std::set<Token> unseen(used.begin(), used.end());
      int line = step < 0 ? hunk.old_start - 1 : hunk.old_end();
      for (int left = kFunctionReach; left > 0 && line >= around->first_line && line <= around->last_line;
           --left, line += step) {
        float found = 0;
        for (const Token token : lines_.tokens(line))
          found += unseen.erase(token) > 0 ? terms_.all()[terms_.find(token)].weight() : 0;
        if (found > 0) mark(line, role, weight * std::min(found, 1.0F));
      }
    }
  }

  void mark_changed_definition(const lang::Definition& definition, int changed, float weight) {
    for (int line = definition.first_line; line <= std::min(definition.body_line, definition.first_line + 8); ++line) {
      if (lines_.is_code(line)) mark(line, Role::kSignature, weight);
    }
    const int last = std::min(definition.last_line, changed + kFunctionReach);
    for (int line = std::max(definition.first_line, changed - kFunctionReach); line <= last; ++line) {
      if (!lines_.is_code(line)) continue;
      const float nearness = weight * 10 / static_cast<float>(10 + std::abs(line - changed));
      const float relevance = std::min(1.0F, terms_.relevance(lines_.tokens(line)));
      mark(line, Role::kFunction, nearness);
      if (relevance > 0) mark(line, Role::kKindred, relevance * std::sqrt(nearness));
    }
  }

  void mark_tied_statements(const history::FunctionGraph& function, int statement) {
    std::vector<int> tied;
    for (const lang::FlowEdge& edge : function.graph->data) {
      if (edge.from == statement || edge.to == statement) tied.push_back(edge.from + edge.to - statement);
    }
    const auto mark_statement = [&](int index, float weight) {
      const lang::Statement& other = function.graph->statements[index];
      for (int line = other.first_line; line <= std::min(other.last_line, other.first_line + 4); ++line) {
        if (lines_.is_code(function.first_line + line)) mark(function.first_line + line, Role::kFlow, weight);
      }
    };
    for (const int other : tied) mark_statement(other, 1 / std::sqrt(static_cast<float>(tied.size())));
    mark_statement(statement, 1);
    if (const int parent = function.graph->statements[statement].parent; parent >= 0) mark_statement(parent, 0.7F);
  }

  const FixFile& file_;
  const Lines& lines_;
  const Terms& terms_;
  int first_hunk_;
  std::map<int, TracedLine> marked_;
};

}  // namespace

std::vector<TracedLine> choose_lines(const FixedCode& fix, const Terms& terms, std::vector<std::string>& notes) {
  std::vector<TracedLine> chosen;
  int hunks = 0;
  size_t parses_left = kMostParsedFunctions;
  bool cut = false;
  for (const auto& file : fix.files) {
    Chooser chooser(*file, terms, hunks);
    hunks += static_cast<int>(file->delta->hunks().size());
    chooser.mark_changes();
    chooser.mark_flow(parses_left, notes);
    for (const Region& region : fix.regions) {
      if (region.file == file.get()) chooser.mark_slice(region);
    }
    chooser.mark_terms();
    chooser.mark_twins();
    chooser.collect(chosen);
    cut |= file->delta->hunks().size() > kMostHunksInFile ||
           std::ranges::any_of(file->delta->hunks(),
                               [](const git::Hunk& hunk) { return hunk.old_count > kMostLinesInHunk; });
  }
  if (cut || std::ranges::count_if(chosen, &TracedLine::is_key) > kMostLines) {
    notes.push_back(fmt::format("the fix is large, so only up to {} of its lines were traced", kMostLines));
  }
  keep_best(chosen, kMostLines, [](const TracedLine& line) { return line.importance(); });
  mark_topical(fix.wording, chosen);
  std::ranges::stable_sort(chosen, std::greater(), &TracedLine::importance);
  return chosen;
}

std::vector<TracedLine> choose_related_lines(const FixFile& file, const Terms& terms) {
  std::vector<TracedLine> chosen;
  Chooser chooser(file, terms);
  chooser.mark_terms();
  chooser.collect(chosen);
  keep_best(chosen, kMostRelatedLines, [](const TracedLine& line) { return line.importance(); });
  return chosen;
}

}  // namespace tracevic::evidence
