#include "evidence/features.h"

#include <fmt/core.h>

#include "change/patch.h"
#include "evidence/candidate.h"

namespace tracevic::evidence {
namespace {

/// The share of `wanted`'s weight that `tokens` has.
double share_in(const std::vector<Token>& wanted, std::span<const Token> tokens) {
  return wanted.empty() ? 0 : 1 - total_weight(change::tokens_missing(wanted, tokens)) / total_weight(wanted);
}

std::vector<Token> brought_by(const Step& step) {
  return only_carries(step.kind) ? std::vector<Token>()
                                 : change::tokens_missing(step.after.tokens(), step.before.tokens());
}

std::vector<Token> taken_by(const Step& step) {
  return only_carries(step.kind) ? std::vector<Token>()
                                 : change::tokens_missing(step.before.tokens(), step.after.tokens());
}

/// How many other lines the step's commit edited in the same way, as far as their names show. A sweeping edit is
/// seldom meant to change what code does.
double repeats_of(const Step& step) {
  if (step.delta == nullptr || step.before.lines == nullptr) return 0;
  for (const auto& [changed, sign] : {std::pair(taken_by(step), -1), {brought_by(step), 1}}) {
    const auto name = std::ranges::find_if(changed, flaw::is_name);
    if (name != changed.end())
      return std::max<double>(
          0, sign * (count_in(step.delta->added(), *name) - count_in(step.delta->removed(), *name)) - 1);
  }
  return 0;
}

FeatureList<LineView> make_line_features() {
  using View = const LineView&;
  FeatureList<LineView> table;
  for (size_t role = 0; role < kRoles; ++role) {
    table.add(fmt::format("{}.is_{}", group_of(static_cast<Role>(role), "line"), kRoleNames[role]),
              [role](View v) { return stretched(v.line.roles[role]); });
  }
  table.add("line.importance", [](View v) { return 2 * v.line.importance() / v.evidence.lines.front().importance(); });
  table.add("line.distance", [](View v) { return scaled(v.line.distance); });
  table.add("line.weight", [](View v) { return scaled(3 * total_weight(v.line.text().tokens())); });
  table.add("line.is_comment", [](View v) { return v.line.file->lines.is_comment(v.line.line); });
  table.add("line.is_directive", [](View v) { return v.line.file->lines.is_directive(v.line.line); });
  table.add("line.is_replaced", [](View v) { return v.line.replacement.lines != nullptr; });
  table.add("line.dropped", [](View v) { return scaled(3 * total_weight(dropped_tokens(v.line))); });
  table.add("line.gained", [](View v) { return scaled(3 * total_weight(gained_tokens(v.line))); });
  table.add("line.steps", [](View v) { return scaled(3 * v.line.chain.steps.size()); });
  table.add("line.is_above", [](View v) {  // Of an insertion.
    return v.line.file->delta && std::ranges::any_of(v.line.file->delta->hunks(), [&](const git::Hunk& hunk) {
             return hunk.old_start == v.line.line + v.line.distance && v.line.distance > 0;
           });
  });
  table.add("line.in_function", [](View v) { return v.line.file->source.function_around(v.line.line) != nullptr; });
  table.add("wider.in_other_file", [](View v) { return !v.line.file->delta; });
  table.add("terms.relevance", [](View v) { return stretched(v.line.relevance); });
  for (size_t use = 0; use < kTermUseNames.size(); ++use) {
    table.add(fmt::format("{}.holds_{}", group_of(static_cast<TermUse>(use)), kTermUseNames[use]), [use](View v) {
      float best = 0;
      for (const Token token : v.line.text().tokens()) {
        const int term = v.evidence.terms.find(token);
        if (term >= 0 && v.evidence.terms.all()[term].uses[use])
          best = std::max(best, v.evidence.terms.all()[term].weight());
      }
      return stretched(best);
    });
  }
  table.add("words.in_subject", [](View v) {  // The number of its words that the fix's subject has.
    const TokenSet words(change::words_of(v.line.text().text().substr(0, 200)));
    return scaled(
        4 * std::ranges::count_if(words, [&](Token word) { return v.evidence.fix.wording.subject.contains(word); }));
  });
  return table;
}

FeatureList<LinkView> make_link_features() {
  using View = const LinkView&;
  FeatureList<LinkView> table;
  table.add("chain.position", [](View v) { return scaled(3 * v.index); });
  table.add("chain.remaining", [](View v) { return scaled(3 * (v.line.chain.steps.size() - 1 - v.index)); });
  for (int kind = 0; kind <= static_cast<int>(StepKind::kCopied); ++kind) {
    table.add(fmt::format("steps.{}", name_of(static_cast<StepKind>(kind))),
              [kind](View v) { return static_cast<int>(v.step().kind) == kind; });
  }
  table.add("steps.is_origin", [](View v) { return v.index == origin_of(v.line.chain); });
  table.add("steps.is_last_change", [](View v) {
    return std::ranges::find_if_not(v.line.chain.steps, only_carries, &Step::kind) - v.line.chain.steps.begin() ==
           v.index;
  });
  table.add("steps.from_elsewhere", [](View v) { return v.step().moved; });
  table.add("steps.from_other_file", [](View v) { return v.step().from_other_file; });
  table.add("steps.similarity", [](View v) { return v.step().similarity; });
  table.add("steps.confidence", [](View v) { return v.step().confidence; });
  table.add("steps.novelty", [](View v) { return novelty_of(v.step()); });
  table.add("steps.renaming", [](View v) { return renaming_of(v.step()); });
  table.add("steps.hunk_added", [](View v) { return scaled(hunk_of(v.step()).new_count); });
  table.add("steps.hunk_removed", [](View v) { return scaled(hunk_of(v.step()).old_count); });
  table.add("steps.brought", [](View v) { return scaled(3 * total_weight(brought_by(v.step()))); });
  table.add("steps.took", [](View v) { return scaled(3 * total_weight(taken_by(v.step()))); });
  table.add("steps.brought_terms", [](View v) { return stretched(v.evidence.terms.relevance(brought_by(v.step()))); });
  table.add("steps.brought_dropped", [](View v) { return 2 * share_in(dropped_tokens(v.line), brought_by(v.step())); });
  table.add("steps.took_gained", [](View v) { return 2 * share_in(gained_tokens(v.line), taken_by(v.step())); });
  table.add("steps.dropped_was_there",
            [](View v) { return share_in(dropped_tokens(v.line), v.step().before.tokens()); });
  for (const auto& [name, which] :
       {std::pair("syntax", TokenClass::kSyntax), {"numbers", TokenClass::kNumber}, {"names", TokenClass::kName}}) {
    for (const auto& [verb, changed] : {std::pair("brought", &brought_by), {"took", &taken_by}}) {
      table.add(fmt::format("effect.{}_{}", verb, name), [which = which, changed = changed](View v) {
        return scaled(4 * std::ranges::count(changed(v.step()), which, lang::class_of));
      });
    }
  }
  table.add("effect.repeated", [](View v) { return scaled(3 * repeats_of(v.step())); });
  table.add("effect.same_words", [](View v) {  // As in a name that only gains a prefix.
    if (v.step().before.lines == nullptr) return 0.0F;
    const auto words = [](const history::LineText& line) { return change::words_of(line.text().substr(0, 200)); };
    return history::similarity(words(v.step().before), words(v.step().after));
  });
  // How near the line already was, before this step and after it, to the text that the fix found.
  table.add("steps.likeness_before",
            [](View v) { return history::similarity(v.step().before.tokens(), v.line.text().tokens()); });
  table.add("steps.likeness_after",
            [](View v) { return history::similarity(v.step().after.tokens(), v.line.text().tokens()); });
  return table;
}

/// Kinds of fix, and the words that suggest each.
const std::vector<std::pair<std::string_view, std::string_view>> kFixCues{
    {"regression",
     "regression regress broke broken since introduced recent previous longer accidentally restore revert"},
    {"memory", "overflow overrun underflow bounds overread dereference null uninitialized segfault crash corruption"},
    {"lifetime", "leak free release cleanup"},
    {"build", "build compile compilation compiler warning gcc clang undefined"},
    {"missing", "missing forgot missed lack"},
    {"race", "race lock deadlock"},
    {"slip", "typo wrong incorrect mistake"},
};

FeatureList<Evidence> make_fix_features() {
  using Fixed = const Evidence&;
  FeatureList<Evidence> table;
  const auto sum_over_files = [](Fixed evidence, const auto& measure) {
    double sum = 0;
    for (const auto& file : evidence.fix.files) sum += file->delta ? measure(*file) : 0;
    return scaled(sum);
  };
  table.add("summary.any_undone", [](Fixed e) { return 3 * std::pow(e.most_undone(), 2); });
  table.add("fix.is_vulnerability", [](Fixed e) { return e.is_vulnerability; });
  add_flaw_features(table);
  table.add("fix.files", [=](Fixed e) { return sum_over_files(e, [](const FixFile&) { return 1; }); });
  table.add("fix.hunks",
            [=](Fixed e) { return sum_over_files(e, [](const FixFile& file) { return file.delta->hunks().size(); }); });
  table.add("fix.added_lines", [=](Fixed e) {
    return sum_over_files(e, [](const FixFile& file) { return file.delta->added().lines.size(); });
  });
  table.add("fix.removed_lines", [=](Fixed e) {
    return sum_over_files(e, [](const FixFile& file) { return file.delta->removed().lines.size(); });
  });
  table.add("fix.revisions", [=](Fixed e) {
    return sum_over_files(e, [](const FixFile& file) { return file.history->revisions.size(); });
  });
  table.add("fix.chain_length",
            [](Fixed e) { return e.key_share([](const TracedLine& line) { return line.chain.steps.size() > 1; }); });
  table.add("fix.broken_chains", [](Fixed e) {
    return e.key_share([](const TracedLine& line) { return line.chain.end != history::Chain::End::kOrigin; });
  });
  table.add("fix.outside_functions", [](Fixed e) {
    return e.key_share([](const TracedLine& line) { return line.file->source.function_around(line.line) == nullptr; });
  });
  for (size_t role = 0; role < kRoles; ++role) {
    table.add(fmt::format("fix.{}_weight", kRoleNames[role]), [role](Fixed e) {
      double sum = 0;
      for (const TracedLine& line : e.lines) sum += line.roles[role];
      return scaled(4 * sum);
    });
  }
  for (size_t use = 0; use < kTermUseNames.size(); ++use) {
    table.add(fmt::format("terms.{}_weight", kTermUseNames[use]), [use](Fixed e) {
      double sum = 0;
      for (const Term& term : e.terms.all()) sum += term.uses[use] && term.lines > 0 ? term.weight() : 0;
      return scaled(4 * sum);
    });
  }
  for (const auto& [name, words] : kFixCues) {
    table.add(fmt::format("words.fix_says_{}", name),
              [cues = TokenSet(change::words_of(words))](Fixed e) { return e.fix.wording.words.meets(cues); });
  }
  return table;
}

}  // namespace

git::Hunk hunk_of(const Step& step) {
  return step.delta != nullptr ? step.delta->hunks()[step.hunk] : git::Hunk{};
}

double novelty_of(const Step& step) {
  if (step.delta == nullptr || only_carries(step.kind)) return 0;
  const std::span<const Token> removed = step.delta->removed().lines.tokens(0, step.delta->removed().lines.size());
  double names = 0;
  double fresh = 0;
  for (const Token token : step.after.tokens()) {
    if (lang::class_of(token) != TokenClass::kName) continue;
    ++names;
    fresh += std::ranges::count(step.before.tokens(), token) == 0 && std::ranges::find(removed, token) == removed.end()
                 ? 1
                 : 0;
  }
  return names > 0 ? fresh / names : 0.5;
}

const FeatureList<LineView>& line_features() {
  static const FeatureList<LineView> table = make_line_features();
  return table;
}

const FeatureList<LinkView>& link_features() {
  static const FeatureList<LinkView> table = make_link_features();
  return table;
}

const FeatureList<Evidence>& fix_features() {
  static const FeatureList<Evidence> table = make_fix_features();
  return table;
}

}  // namespace tracevic::evidence
