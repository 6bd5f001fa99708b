#include "evidence/fix_features.h"

#include <fmt/core.h>

namespace tracevic::evidence {
namespace {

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
    return e.key_share([](const TracedLine& line) {
      const lang::Definition* around = line.file->source.definition_at(line.line);
      return around == nullptr || around->kind != lang::Definition::Kind::kFunction;
    });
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
              [cues = change::TokenSet(change::words_of(words))](Fixed e) { return e.fix.wording.words.meets(cues); });
  }
  return table;
}

}  // namespace

const FeatureList<Evidence>& fix_features() {
  static const FeatureList<Evidence> table = make_fix_features();
  return table;
}

}  // namespace tracevic::evidence
