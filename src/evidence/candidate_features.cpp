#include <fmt/core.h>

#include "evidence/candidate.h"
#include "evidence/features.h"

namespace tracevic::evidence {
namespace {

using View = const CandidateView&;
using Table = FeatureList<CandidateView>;

/// Kinds of commit, and the words that suggest each.
const std::vector<std::pair<std::string_view, std::string_view>> kCandidateCues{
    {"feature", "add support implement introduce new initial enable allow"},
    {"repair", "fix bug crash leak avoid prevent correct check"},
    {"rework", "refactor rework rewrite convert replace switch simplify optimize improve unify consolidate use"},
    {"move", "move split extract factor separate reorganize merge"},
    {"cosmetic",
     "rename indent reindent whitespace style format reformat cosmetic cleanup clean typo comment spelling warning"},
    {"removal", "remove drop delete unused kill"},
    {"import", "import update sync upgrade"},
    {"revert", "revert reapply"},
};
/// The same for its whole message.
const std::vector<std::pair<std::string_view, std::string_view>> kBodyCues{
    {"harmless", "functional mechanical coccinelle sed refactor readability rename cosmetic"},
    {"security", "cve security vulnerability fuzz fuzzer overflow exploit attacker malicious"},
    {"faster", "faster performance speed optimize optimization"},
};

/// The mean of `measure` over the candidate's steps that change traced lines, the important lines counting most.
template <class Measure>
double step_mean(View view, const Measure& measure) {
  constexpr size_t kMostSteps = 8;
  double sum = 0;
  double total = 1e-6;
  for (const auto& [index, step] :
       std::span(view.candidate.steps).first(std::min(kMostSteps, view.candidate.steps.size()))) {
    const TracedLine& line = view.evidence.lines[index];
    const double weight = line.importance() * line.importance();
    total += weight;
    sum += weight * measure(line.chain.steps[step]);
  }
  return sum / total;
}

int64_t time_of(const history::Chain& chain, int step) {
  return chain.steps[step].place.at().time;
}

/// The share of the key lines that the candidate wrote.
double key_origin_share(View view) {
  return view.evidence.key_share([&](const TracedLine& line) {
    return line.chain.steps[origin_of(line.chain)].place.at().commit == view.candidate.id;
  });
}

void add_shares(Table& table) {
  const std::vector<std::pair<std::string_view, float RoleShares::*>> role_shares{
      {"last", &RoleShares::last},     {"origin", &RoleShares::origin},   {"earlier", &RoleShares::earlier},
      {"edited", &RoleShares::edited}, {"carried", &RoleShares::carried}, {"born", &RoleShares::born}};
  for (size_t role = 0; role < kRoles; ++role) {
    const std::string_view group = group_of(static_cast<Role>(role), "steps");
    for (const auto& [name, share] : role_shares) {
      table.add(fmt::format("{}.{}_{}", group, kRoleNames[role], name),
                [role, share = share](View v) { return stretched(v.candidate.roles[role].*share); });
    }
  }
  const std::vector<std::pair<std::string_view, float TermShares::*>> term_shares{
      {"raised", &TermShares::raised},   {"first", &TermShares::first},         {"newest", &TermShares::newest},
      {"lowered", &TermShares::lowered}, {"touched", &TermShares::touched},     {"best", &TermShares::best},
      {"local", &TermShares::local},     {"completes", &TermShares::completes}, {"unborn", &TermShares::unborn},
      {"existed", &TermShares::existed}};
  for (size_t use = 0; use < kTermUseNames.size(); ++use) {
    const std::string_view group = group_of(static_cast<TermUse>(use));
    for (const auto& [name, share] : term_shares) {
      table.add(fmt::format("{}.{}_{}", group, kTermUseNames[use], name),
                [use, share = share](View v) { return stretched(v.candidate.terms[use].*share); });
    }
  }
  for (const auto& [name, share] : kCandidateShares)
    table.add(name, [share = share](View v) { return stretched(v.candidate.*share); });
}

void add_steps(Table& table) {
  table.add("steps.lines", [](View v) { return scaled(v.candidate.steps.size()); });
  table.add("steps.best_line",
            [](View v) {  // The importance of the best line that it changed, against the best of all.
              for (const auto& [line, step] : v.candidate.steps) {
                if (!only_carries(v.evidence.lines[line].chain.steps[step].kind))
                  return 2 * v.evidence.lines[line].importance() / v.evidence.lines.front().importance();
              }
              return 0.0F;
            });
  table.add("steps.carries",
            [](View v) { return step_mean(v, [](const Step& step) { return only_carries(step.kind); }); });
  table.add("steps.creates",
            [](View v) { return step_mean(v, [](const Step& step) { return step.kind == StepKind::kCreated; }); });
  table.add("steps.rewrites",
            [](View v) { return step_mean(v, [](const Step& step) { return step.kind == StepKind::kRewritten; }); });
  table.add("steps.restores",
            [](View v) { return step_mean(v, [](const Step& step) { return step.kind == StepKind::kRestored; }); });
  table.add("steps.moves", [](View v) { return step_mean(v, [](const Step& step) { return step.moved; }); });
  table.add("steps.crosses_files",
            [](View v) { return step_mean(v, [](const Step& step) { return step.from_other_file; }); });
  table.add("steps.similarity", [](View v) { return step_mean(v, [](const Step& step) { return step.similarity; }); });
  table.add("steps.confidence", [](View v) { return step_mean(v, [](const Step& step) { return step.confidence; }); });
  table.add("steps.novelty", [](View v) { return step_mean(v, novelty_of); });
  table.add("steps.renaming", [](View v) { return step_mean(v, renaming_of); });
  table.add("steps.hunk_added",
            [](View v) { return step_mean(v, [](const Step& step) { return scaled(hunk_of(step).new_count); }); });
  table.add("steps.hunk_removed",
            [](View v) { return step_mean(v, [](const Step& step) { return scaled(hunk_of(step).old_count); }); });
  table.add("steps.key_origin", [](View v) { return stretched(key_origin_share(v)); });
  table.add("steps.key_root", [](View v) {  // The share whose chain ends with it, through any rewrites.
    return stretched(v.evidence.key_share(
        [&](const TracedLine& line) { return line.chain.steps.back().place.at().commit == v.candidate.id; }));
  });
  // How much of the code at the fix existed before it, and how much was changed again afterwards.
  table.add("steps.key_older", [](View v) {
    return v.evidence.key_share(
        [&](const TracedLine& line) { return time_of(line.chain, origin_of(line.chain)) < v.candidate.time; });
  });
  table.add("steps.key_newer", [](View v) {
    return v.evidence.key_share(
        [&](const TracedLine& line) { return time_of(line.chain, origin_of(line.chain)) > v.candidate.time; });
  });
  table.add("steps.key_forerunners", [](View v) {
    return v.evidence.key_share(
        [&](const TracedLine& line) { return line.chain.steps.back().place.at().time < v.candidate.time; });
  });
  table.add("steps.key_changed_later", [](View v) {
    return v.evidence.key_share([&](const TracedLine& line) { return time_of(line.chain, 0) > v.candidate.time; });
  });
}

/// Few and broad, so that a calibration can be fitted over them to few cases.
void add_summaries(Table& table) {
  const auto doubt = [](View v) { return 1 - std::pow(v.evidence.most_undone(), 2); };
  table.add("summary.undone", [](View v) { return 3 * std::pow(v.candidate.undone(), 2); });
  table.add("summary.wrote_key", [=](View v) { return doubt(v) * stretched(key_origin_share(v)); });
  table.add("summary.wrote_around", [=](View v) {
    const Candidate& own = v.candidate;
    return doubt(v) *
           stretched(
               (own.role(Role::kKindred).born + own.role(Role::kFunction).born + own.term(TermUse::kAround).local) / 3);
  });
  table.add("summary.wrote_forerunner", [=](View v) {
    const Candidate& own = v.candidate;
    return doubt(v) * stretched((own.role(Role::kKindred).earlier + own.role(Role::kDeleted).earlier +
                                 own.role(Role::kFlow).earlier) /
                                3);
  });
  table.add("summary.adds_feature", [=, cues = TokenSet(change::words_of(kCandidateCues.front().second))](View v) {
    return v.candidate.details->wording.subject.meets(cues) ? doubt(v) : 0;
  });
}

void add_commit(Table& table) {
  const auto touches = [](View v, const auto& holds) { return std::ranges::count_if(v.candidate.touches, holds); };
  using Touch = const Candidate::Touch&;
  table.add("commit.age", [](View v) { return scaled(days_before_fix(v.evidence, v.candidate.time)); });
  table.add("commit.revisions_since", [](View v) { return scaled(v.candidate.touches.front().revision); });
  table.add("commit.depth", [](View v) {  // 0 for the file's newest revision, 1 for its first.
    return v.candidate.touches.front().revision /
           static_cast<double>(v.candidate.touches.front().file->revisions.size());
  });
  table.add("commit.changed_files",
            [=](View v) { return scaled(touches(v, [](Touch touch) { return touch.in_changed_file; })); });
  table.add("commit.other_files",
            [=](View v) { return scaled(touches(v, [](Touch touch) { return !touch.in_changed_file; })); });
  table.add("commit.creates_file", [=](View v) {
    return touches(v, [](Touch touch) { return touch.in_changed_file && touch.at().creates_file(); }) > 0;
  });
  table.add("commit.renames_file", [=](View v) {
    return touches(v, [](Touch touch) { return touch.at().arrival == Revision::Arrival::kRenamed; }) > 0;
  });
  table.add("commit.copies_file", [=](View v) {
    return touches(v, [](Touch touch) { return touch.at().arrival == Revision::Arrival::kCopied; }) > 0;
  });
  table.add("commit.before_copy", [](View v) {  // It changed the file that a changed file was later copied from.
    const Candidate::Touch& touch = v.candidate.touches.front();
    return std::ranges::count(std::span(touch.file->revisions).first(touch.revision), Revision::Arrival::kCopied,
                              &Revision::arrival) > 0;
  });
  table.add("commit.is_root", [](View v) { return v.candidate.details->commit->parents.empty(); });
  table.add("commit.same_author", [](View v) {
    const git::Commit& own = *v.candidate.details->commit;
    const git::Commit& fix = v.evidence.fix.change.first();
    return own.author_name == fix.author_name || (!own.author_email.empty() && own.author_email == fix.author_email);
  });
  using Details = Candidate::Details;
  // Details explains each of these.
  const std::vector<std::pair<const char*, int Details::*>> counts{{"commit.files", &Details::files},
                                                                   {"commit.new_files", &Details::new_files},
                                                                   {"commit.deleted_files", &Details::deleted_files},
                                                                   {"commit.folders", &Details::folders},
                                                                   {"commit.added_lines", &Details::added_lines},
                                                                   {"commit.removed_lines", &Details::removed_lines},
                                                                   {"commit.hunks", &Details::hunks}};
  for (const auto& [name, count] : counts)
    table.add(name, [count = count](View v) { return scaled(*v.candidate.details.*count); });
  const std::vector<std::pair<const char*, float Details::*>> shares{
      {"commit.fix_files", &Details::fix_files},
      {"words.code_in_subject", &Details::code_in_subject},
      {"terms.code_in_code", &Details::code_in_code},
      {"commit.path_affinity", &Details::path_affinity},
      {"commit.novelty", &Details::novelty},
      {"words.subject_overlap", &Details::subject_overlap},
      {"words.message_overlap", &Details::message_overlap},
      {"words.subject_in_message", &Details::subject_in_message},
      {"words.rarest_shared", &Details::rarest_shared_word},
      {"words.message_in_code", &Details::message_in_code},
      {"words.terms_in_message", &Details::terms_in_message}};
  for (const auto& [name, share] : shares)
    table.add(name, [share = share](View v) { return stretched(*v.candidate.details.*share); });
  table.add("words.same_topic", [](View v) {
    const TokenSet& topic = v.candidate.details->wording.topic;
    return topic.size() > 0 && std::ranges::equal(topic, v.evidence.fix.wording.topic);
  });
  table.add("words.first_on_topic", [](View v) { return stretched(v.candidate.details->first_on_topic); });
  const auto add_cues = [&](std::string_view verb, const auto& kinds, TokenSet change::Wording::*part) {
    for (const auto& [name, words] : kinds) {
      table.add(fmt::format("words.{}_{}", verb, name), [part, cues = TokenSet(change::words_of(words))](View v) {
        return (v.candidate.details->wording.*part).meets(cues);
      });
    }
  };
  add_cues("tells", kBodyCues, &change::Wording::words);
  table.add("words.length", [](View v) { return scaled(v.candidate.details->wording.words.size()); });
  add_cues("says", kCandidateCues, &change::Wording::subject);
}

}  // namespace

const std::vector<std::pair<const char*, float Candidate::*>> kCandidateShares{
    {"steps.wrote_dropped", &Candidate::wrote_dropped},  {"steps.edited_dropped", &Candidate::edited_dropped},
    {"removals.mirrored", &Candidate::mirrored},         {"removals.put_back", &Candidate::put_back},
    {"steps.took_restored", &Candidate::took_restored},  {"steps.reverted_lines", &Candidate::reverted_lines},
    {"steps.hunks_written", &Candidate::hunks_written},  {"terms.wrote_added", &Candidate::wrote_added},
    {"terms.wrote_removed", &Candidate::wrote_removed},  {"removals.removed_added", &Candidate::removed_added},
    {"removals.cut_beside", &Candidate::cut_beside},     {"removals.cut_inside", &Candidate::cut_inside},
    {"removals.cut_likeness", &Candidate::cut_likeness}, {"removals.cut_terms", &Candidate::cut_terms},
    {"wider.added_beside", &Candidate::added_beside},    {"commit.recency", &Candidate::recency}};

const FeatureList<CandidateView>& candidate_features() {
  static const Table table = [] {
    Table made;
    add_shares(made);
    add_steps(made);
    add_commit(made);
    add_summaries(made);
    add_flaw_features(made);
    return made;
  }();
  return table;
}

}  // namespace tracevic::evidence
