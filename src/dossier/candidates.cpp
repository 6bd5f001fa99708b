#include "dossier/candidates.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "base/keep_best.h"
#include "base/text.h"
#include "rank/find.h"
#include "releases/tags.h"

namespace tracevic::dossier {
namespace {

using evidence::Evidence;

constexpr size_t kMostFiles = 5;
constexpr size_t kLongestGist = 64;

const evidence::Candidate* find_candidate(const Evidence& evidence, const git::ObjectId& id) {
  const auto found = std::ranges::find(evidence.candidates, id, &evidence::Candidate::id);
  return found == evidence.candidates.end() ? nullptr : &*found;
}

/// From 0 to 1.
float weight_of(const evidence::TracedLine& line) {
  return line.importance() / (line.importance() + 3);
}

void weigh_changes(WeighedDiff& diff, const Evidence& evidence, bool is_fixed_file) {
  for (WeighedDiff::Row& row : diff.rows) {
    if (row.sign == ' ') continue;
    const lang::Definition* around = diff.definition_of(row);
    const int term = around != nullptr ? evidence.terms.find(lang::name_token(around->name)) : -1;
    const bool in_fixed_function = term >= 0 && evidence.terms.all()[term].is(evidence::TermUse::kFunction);
    // A small change is shown whole.
    row.weight = 2.5F / static_cast<float>(16 + diff.changes) + (in_fixed_function ? 0.16F : 0) +
                 (is_fixed_file ? 0.45F : 0.25F) * relevance_of(evidence.terms, row.text);
  }
}

void weigh_steps(WeighedDiff& diff, const Evidence& evidence, const evidence::Candidate& candidate) {
  std::map<std::string_view, float> replaced;
  for (const auto& [index, number] : candidate.steps) {
    const history::Step& step = evidence.lines[index].chain.steps[number];
    const float weight = weight_of(evidence.lines[index]) * (history::only_carries(step.kind) ? 0.75F : 1);
    if (step.place.path() == diff.change.path && step.delta != nullptr) diff.raise_new(step.place.line + 1, weight);
    float& known = replaced[trim(step.before.text())];
    known = std::max(known, weight);
  }
  // What a line was before shows whether the flaw was already there, wherever in the file it stood.
  for (WeighedDiff::Row& row : diff.rows) {
    const auto found = row.sign == '-' && trim(row.text).size() > 3 ? replaced.find(trim(row.text)) : replaced.end();
    if (found != replaced.end())
      row.weight = std::max(row.weight, 0.97F * std::exchange(found->second, found->second / 2));
  }
  for (const evidence::TracedLine& line : evidence.lines) {
    for (const history::Neighbour& near : line.chain.neighbours) {
      if (!line.is_key() || near.place.at().commit != candidate.id || near.place.path() != diff.change.path) continue;
      const git::Hunk& hunk = near.place.at().delta().hunks()[near.hunk];
      const bool is_above = hunk.new_end() <= near.place.line;
      const float weight = 0.75F * weight_of(line);
      if (hunk.old_count > 0) diff.raise_old(is_above ? hunk.old_end() : hunk.old_start + 1, weight);
      if (hunk.new_count > 0) diff.raise_new(is_above ? hunk.new_end() : hunk.new_start + 1, weight);
    }
  }
}

}  // namespace

float relevance_of(const evidence::Terms& terms, std::string_view text) {
  std::vector<lang::Token> tokens;
  for (const std::string_view name : lang::names_in(text.substr(0, 400))) tokens.push_back(lang::name_token(name));
  return std::min(1.0F, terms.relevance(tokens));
}

std::vector<WeighedDiff> weigh_candidate(history::History& history, history::SharedParses& parses,
                                         const Evidence& evidence, const git::ObjectId& id) {
  std::vector<WeighedDiff> diffs;
  git::Repository& repository = history.repository();
  const evidence::Candidate* candidate = find_candidate(evidence, id);
  if (candidate == nullptr) {
    std::vector<git::Change> files = history.changes(*repository.commit(id))->files;
    keep_best(files, kMostFiles,
              [](const git::Change& it) { return lang::kind_of(it.path) == lang::FileKind::kSource; });
    for (const git::Change& file : files) weigh_changes(diffs.emplace_back(repository, parses, file), evidence, false);
    return diffs;
  }
  std::vector<evidence::Candidate::Touch> touches = candidate->touches;
  keep_best(touches, kMostFiles, [&](const evidence::Candidate::Touch& touch) {
    float best = 0;
    for (const auto& [index, step] : candidate->steps) {
      if (evidence.lines[index].chain.steps[step].place.path() == touch.path())
        best = std::max(best, weight_of(evidence.lines[index]));
    }
    return best + (touch.in_changed_file ? 0.2 : 0);
  });
  const history::ChangesPtr changes = history.changes(*repository.commit(id));
  for (const evidence::Candidate::Touch& touch : touches) {
    const auto own = std::ranges::find(changes->files, touch.path(), &git::Change::path);
    if (own == changes->files.end()) continue;
    // A renamed or copied file is compared with its source.
    git::Change file = *own;
    std::string old_path;
    if (const int parent = touch.at().parents.front().revision; !file.before && parent != history::kNoRevision) {
      file.before = touch.file->revisions[parent].blob;
      if (touch.file->path_of(parent) != file.path) old_path = touch.file->path_of(parent);
    }
    WeighedDiff& diff = diffs.emplace_back(repository, parses, file, old_path);
    weigh_changes(diff, evidence, touch.in_changed_file);
    weigh_steps(diff, evidence, *candidate);
  }
  return diffs;
}

void explain(const Evidence& evidence, const rank::Ranking& ranking, const git::ObjectId& id,
             Dossier::Candidate& shown) {
  const evidence::Candidate* candidate = find_candidate(evidence, id);
  const auto ranked = std::ranges::find(ranking.commits, id, [](const auto& it) { return it.commit->id; });
  if (ranked == ranking.commits.end() && candidate == nullptr) return;
  std::vector<std::string> clauses;
  for (const rank::Reason& reason :
       ranked != ranking.commits.end() ? ranked->evidence : rank::reasons_for(evidence, *candidate)) {
    shown.evidence.push_back(reason.text);
    if (reason.kind == "removed") clauses.push_back(reason.text);
  }
  if (candidate == nullptr) return;
  std::map<std::string, int> counts;
  for (const auto& [index, number] : candidate->steps) {
    const std::vector<history::Step>& steps = evidence.lines[index].chain.steps;
    const bool has_source =
        number + 1 < std::ssize(steps) && steps[number + 1].place.path() != steps[number].place.path();
    if (evidence.lines[index].is_key())
      ++counts[fmt::format("{}{}", name_of(steps[number].kind),
                           has_source ? " from " + steps[number + 1].place.path() : "")];
  }
  std::vector<std::string> deeds;
  deeds.reserve(counts.size());
  for (const auto& [kind, count] : counts) deeds.push_back(fmt::format("{} {}", count, kind));
  if (!deeds.empty()) clauses.push_back(fmt::format("lines at the fix: {}", fmt::join(deeds, ", ")));
  shown.summary = clipped(fmt::format("{}", fmt::join(clauses, "; ")), 240);
}

std::string gist_of(const Evidence& evidence, const git::ObjectId& id) {
  const evidence::Candidate* candidate = find_candidate(evidence, id);
  for (const auto& [index, number] : candidate->steps) {
    const history::Step& step = evidence.lines[index].chain.steps[number];
    if (!history::only_carries(step.kind))
      return fmt::format("{}: {}", name_of(step.kind), clipped(trim(step.after.text()), kLongestGist));
  }
  return "";
}

void count_releases(history::History& history, const change::Fix& fix, const std::vector<git::ObjectId>& ids,
                    std::vector<Dossier::Candidate>& shown) {
  std::vector<history::Ref> tags = releases::choose_refs(history.repository(), fix, {}).all;
  std::erase_if(tags, [](const history::Ref& ref) { return !ref.is_tag; });
  if (tags.empty()) return;
  std::vector<git::ObjectId> covered = ids;
  if (fix.first().id) covered.push_back(fix.first().id);
  const history::Ancestry ancestry(history, tags, covered);
  for (size_t i = 0; i < ids.size(); ++i) {
    int64_t oldest = INT64_MAX;
    for (size_t tag = 0; tag < tags.size(); ++tag) {
      if (!ancestry.ref_holds(tag, ancestry.number(ids[i])) ||
          (fix.first().id && ancestry.ref_holds(tag, ancestry.number(fix.first().id))))
        continue;
      ++shown[i].releases;
      if (const int64_t time = ancestry.graph().time(ancestry.tip(tag)); time < oldest) {
        oldest = time;
        shown[i].first_release = clipped(ancestry.refs()[tag].name, 80);
      }
    }
  }
}

}  // namespace tracevic::dossier
