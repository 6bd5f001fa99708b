// The features that say what a candidate did to the flaw. flaw_history.h explains the parts, sorts and effects.

#include <fmt/core.h>

#include "evidence/features.h"

namespace tracevic::evidence {
namespace {

using View = const CandidateView&;
using Entry = FlawHistory::Entry;
using flaw::State;

/// The sum of `measure(history, index)` over the regions that the candidate changed, each by its share of the fix.
/// `index` is that of the version that the candidate made.
template <class Measure>
double where_changed(View view, const Measure& measure) {
  double sum = 0;
  for (const Candidate::Change& change : view.candidate.changes)
    sum += change.past->region->share * measure(*change.past, change.version);
  return sum;
}

/// The most that `measure` gives for any of `entries`.
template <class Measure>
float most_of(std::span<const Entry> entries, const Measure& measure) {
  float most = 0;
  for (const Entry& entry : entries) most = std::max(most, measure(entry));
  return most;
}

/// As `where_changed`, over all regions, with the version that stood just after the candidate.
template <class Measure>
double at_its_time(View view, const Measure& measure) {
  double sum = 0;
  for (const FlawHistory& past : view.evidence.flaw)
    sum += past.region->share * measure(past, past.after(view.candidate.id, view.candidate.time));
  return sum;
}

void add_parts(FeatureList<CandidateView>& table) {
  using Past = const FlawHistory&;
  for (size_t part = 0; part < kPartNames.size(); ++part) {
    const auto add = [&](std::string_view name, std::function<double(View)> compute) {
      table.add(fmt::format("flaw.{}_{}", kPartNames[part], name), std::move(compute));
    };
    for (const auto& [name, shares] :
         {std::pair("raised", &Effect::raised), {"lowered", &Effect::lowered}, {"spelled", &Effect::spelled}}) {
      add(name, [part, shares = shares](View v) {
        return stretched(where_changed(v, [&](Past past, int i) { return (past.entries[i].effect.*shares)[part]; }));
      });
    }
    add("most_raised", [part](View v) {
      return stretched(most_of_effects(v, [&](const Effect& effect) { return effect.raised[part]; }));
    });
    add("before", [part](View v) {  // How much of it was there already.
      return 2 * at_its_time(v, [&](Past past, int i) {
               return past.entries[past.made_by(v.candidate.id) < 0 ? i : i + 1].shares[part];
             });
    });
    add("after",
        [part](View v) { return 2 * at_its_time(v, [&](Past past, int i) { return past.entries[i].shares[part]; }); });
    // What other commits did to it: one that brought in more is the likelier cause.
    add("raised_later", [part](View v) {
      return stretched(at_its_time(v, [&](Past past, int i) {
        return most_of(std::span(past.entries).first(i), [&](const Entry& entry) { return entry.effect.raised[part]; });
      }));
    });
  }
  table.add("flaw.repair_most_lowered", [](View v) {
    return stretched(most_of_effects(v, [](const Effect& effect) { return effect.lowered.of(Part::kRepair); }));
  });
  table.add("flaw.repair_lowered_later", [](View v) {
    return stretched(at_its_time(v, [](Past past, int i) {
      return most_of(std::span(past.entries).first(i),
                     [](const Entry& entry) { return entry.effect.lowered.of(Part::kRepair); });
    }));
  });
  table.add("flaw.flawed_earlier", [](View v) {  // The most of it that any older version had.
    return 2 * where_changed(v, [](Past past, int i) {
             return most_of(std::span(past.entries).subspan(i + 1),
                            [](const Entry& entry) { return entry.shares.of(Part::kFlawed); });
           });
  });
}

void add_effects(FeatureList<CandidateView>& table) {
  using Past = const FlawHistory&;
  for (size_t sort = 0; sort < kSortNames.size(); ++sort) {
    for (const auto& [name, counts] : {std::pair("gained", &Effect::gained), {"lost", &Effect::lost}}) {
      table.add(fmt::format("effect.{}_{}", kSortNames[sort], name), [sort, counts = counts](View v) {
        return scaled(4 * most_of_effects(v, [&](const Effect& effect) { return (effect.*counts)[sort]; }));
      });
    }
  }
  table.add("effect.renames",
            [](View v) { return scaled(4 * most_of_effects(v, [](const Effect& effect) { return effect.renamed; })); });
  table.add("effect.reorders",
            [](View v) { return most_of_effects(v, [](const Effect& effect) { return effect.reorders; }); });
  table.add("effect.regions", [](View v) { return 2 * where_changed(v, [](Past, int) { return 1; }); });
  table.add("effect.is_harmless", [](View v) {  // It changed only names, layout or comments.
    return !v.candidate.changes.empty() && most_of_effects(v, std::mem_fn(&Effect::changes_meaning)) == 0;
  });
  table.add("effect.creates", [](View v) {
    return 2 * where_changed(v, [](Past past, int i) { return past.versions.all[i + 1].code.empty(); });
  });
  table.add("effect.changes_since", [](View v) {  // Later commits that changed what the code does.
    return at_its_time(v, [](Past past, int i) {
      return scaled(3 * std::ranges::count_if(std::span(past.entries).first(i),
                                              [](const Entry& entry) { return entry.effect.changes_meaning(); }));
    });
  });
  table.add("effect.share_of_life", [](View v) {  // Its age against that of the region.
    return at_its_time(v, [&](Past past, int) {
      const auto age = [&](int64_t time) { return scaled(days_before_fix(v.evidence, time) + 1); };
      return std::min(2.0, age(v.candidate.time) / age(past.oldest_time(v.evidence.fix.time)));
    });
  });
  table.add("effect.cut_in_callee", [](View v) { return stretched(v.candidate.cut_in_callee); });
}

void add_states(FeatureList<CandidateView>& table) {
  for (size_t state = 0; state < flaw::kStateNames.size(); ++state) {
    for (const auto& [name, offset] : {std::pair("after", 0), {"before", 1}}) {
      table.add(fmt::format("state.{}_{}", flaw::kStateNames[state], name), [state, offset = offset](View v) {
        return 2 * where_changed(v, [&](const FlawHistory& past, int i) {
                 return past.entries[i + offset].state == static_cast<State>(state);
               });
      });
    }
  }
  table.add("state.turns", [](View v) {
    return 2 * where_changed(v, [](const FlawHistory& past, int i) { return past.turns_vulnerable(i); });
  });
  table.add("state.turns_later", [](View v) {
    return 2 * at_its_time(v, [](const FlawHistory& past, int i) {
             while (i-- > 0) {
               if (past.turns_vulnerable(i)) return true;
             }
             return false;
           });
  });
}

}  // namespace

void add_first_use_features(FeatureList<CandidateView>& table) {
  using FirstUses = Candidate::FirstUses;
  const std::vector<std::pair<const char*, float FirstUses::*>> shares{
      {"first.expression", &FirstUses::expression_first},
      {"first.expression_written", &FirstUses::expression_written},
      {"first.expression_carried", &FirstUses::expression_carried},
      {"first.expression_existed", &FirstUses::expression_existed},
      {"first.code_words", &FirstUses::code_words},
      {"words.subject_first", &FirstUses::subject_words},
      {"words.message_first", &FirstUses::message_words}};
  for (const auto& [name, share] : shares)
    table.add(name, [share = share](View v) { return stretched(v.candidate.first_uses.*share); });
  table.add("first.names", [](View v) { return scaled(v.candidate.first_uses.names); });
}

void add_flaw_features(FeatureList<CandidateView>& table) {
  add_parts(table);
  add_effects(table);
  add_states(table);
  add_first_use_features(table);
}

void add_flaw_features(FeatureList<Evidence>& table) {
  using Fixed = const Evidence&;
  const auto over_regions = [](Fixed evidence, const auto& measure) {
    double sum = 0;
    for (const FlawHistory& past : evidence.flaw) sum += past.region->share * measure(past);
    return sum;
  };
  for (size_t kind = 0; kind < flaw::kRepairKindNames.size(); ++kind) {
    table.add(fmt::format("flaw.repairs_{}", flaw::kRepairKindNames[kind]), [=](Fixed e) {
      return over_regions(e, [&](const FlawHistory& past) {
        return std::ranges::count(past.region->sites, static_cast<flaw::RepairKind>(kind), &flaw::Site::kind) > 0;
      });
    });
  }
  table.add("flaw.regions", [](Fixed e) { return scaled(3 * e.flaw.size()); });
  table.add("flaw.versions", [=](Fixed e) {
    return over_regions(e, [](const FlawHistory& past) { return scaled(past.entries.size()); });
  });
  table.add("flaw.age", [=](Fixed e) {
    return over_regions(
        e, [&](const FlawHistory& past) { return scaled(days_before_fix(e, past.oldest_time(e.fix.time))); });
  });
  table.add("flaw.is_complete", [=](Fixed e) { return over_regions(e, std::mem_fn(&FlawHistory::is_complete)); });
}

}  // namespace tracevic::evidence
