// Tells the origins of a flaw that has more than one: unrelated sites, or code that a later commit made wrong.

#include <algorithm>

#include "rank/find.h"

namespace tracevic::rank {
namespace {

using evidence::Candidate, evidence::FlawHistory, evidence::Part, evidence::Role;

constexpr double kLeastPartner = 0.1;  // The probability of a runner-up that may have made the flaw real.
constexpr float kMostOfPart = 0.5F;
constexpr float kSomeOfPart = 0.15F;

/// What the candidate did to a region; nothing if it left it alone.
evidence::Effect effect_on(const Candidate& candidate, const FlawHistory& past) {
  const int version = past.made_by(candidate.id);
  return version < 0 ? evidence::Effect() : past.entries[version].effect;
}

bool wrote_operation(const Candidate& candidate, const FlawHistory& past) {
  return effect_on(candidate, past).raised.of(Part::kOperation) >= kMostOfPart;
}

/// Whether it left the flawed code as it was, and changed what reaches it: an operand, a called function or a caller.
bool changed_from_afar(const Candidate& candidate, const FlawHistory& past) {
  const evidence::Effect effect = effect_on(candidate, past);
  const auto changed = [&](Role role) { return candidate.role(role).last > 0; };
  return effect.raised.of(Part::kOperation) < kSomeOfPart && effect.lowered.of(Part::kRepair) < kSomeOfPart &&
         candidate.role(Role::kDeleted).last == 0 &&
         (changed(Role::kOperand) || changed(Role::kCallee) || changed(Role::kCaller) || candidate.cut_in_callee >= 1);
}

/// Whether one region's change only follows from the other's, as a call does from a new parameter.
bool are_tied(const evidence::Region& a, const evidence::Region& b) {
  const auto calls = [](const evidence::Region& caller, const evidence::Region& called) {
    const lang::Token name = lang::name_token(called.sites.front().function);
    return std::ranges::any_of(caller.operations,
                               [&](int line) { return std::ranges::count(caller.file->lines.tokens(line), name) > 0; });
  };
  return (a.file == b.file && a.sites.front().function == b.sites.front().function) || calls(a, b) || calls(b, a);
}

class Finder {
 public:
  Finder(const evidence::Evidence& evidence, const Ranking& ranking) : evidence_(evidence), ranking_(ranking) {
    for (const FlawHistory& past : evidence.flaw) {
      if (!past.region->sites.empty()) pasts_.push_back(&past);
    }
  }

  std::vector<Origin> find() {
    const Candidate& answer = *candidate_of(ranking_.selected.front());
    const auto main = std::ranges::find_if(pasts_, [&](const FlawHistory* past) { return has_part(answer, *past); });
    for (const FlawHistory* past : pasts_) {
      const bool is_answers =
          main == pasts_.end() || has_part(answer, *past) || are_tied(*past->region, *(*main)->region);
      const Candidate* own = is_answers ? &answer : likeliest_in(*past);
      const Candidate* copier = copier_of(*past);
      if (copier != nullptr && (own == nullptr || own->time < copier->time)) own = copier;
      if (own == &answer && add_partners(answer, *past)) continue;
      if (own != nullptr) add(*own, Origin::Role::kInducing, *past);
    }
    std::ranges::stable_partition(origins_, [&](const Origin& origin) { return origin.commit->id == answer.id; });
    return std::move(origins_);
  }

 private:
  const Candidate* candidate_of(const git::ObjectId& id) const {
    const auto found = std::ranges::find(evidence_.shortlist(), id, &Candidate::id);
    return found == evidence_.shortlist().end() ? nullptr : &*found;
  }

  bool has_part(const Candidate& candidate, const FlawHistory& past) const {
    return std::ranges::any_of(candidate.steps,
                               [&](const Candidate::ChainStep& step) {
                                 const evidence::TracedLine& line = evidence_.lines[step.line];
                                 return past.region->holds(line.file, line.line) &&
                                        (line.is_key() || line.in_slice() > 0) &&
                                        !history::only_carries(line.chain.steps[step.step].kind);
                               }) ||
           effect_on(candidate, past).lowered.of(Part::kRepair) >= kSomeOfPart;
  }

  const Candidate* likeliest_in(const FlawHistory& past) const {
    for (const Ranking::Chance& chance : ranking_.shortlist) {
      if (const Candidate* candidate = candidate_of(chance.commit); has_part(*candidate, past)) return candidate;
    }
    return nullptr;
  }

  /// The commit that made a second flaw by copying the file of another site.
  const Candidate* copier_of(const FlawHistory& past) const {
    const history::FileHistory& file = *past.region->file->history;
    for (const history::Revision& revision : file.revisions) {
      if (revision.arrival != history::Revision::Arrival::kCopied) continue;
      const std::string& source = file.path_of(revision.parents.front().revision);
      const auto is_source = [&](const FlawHistory* other) {
        return other->region->file != past.region->file &&
               std::ranges::count(other->region->file->history->paths, source) > 0;
      };
      const bool had_flaw =
          past.entries[past.after(revision.commit, revision.time)].shares.of(Part::kOperation) >= kMostOfPart;
      return had_flaw && std::ranges::any_of(pasts_, is_source) ? candidate_of(revision.commit) : nullptr;
    }
    return nullptr;
  }

  /// Adds the answer and its partner, if one of them wrote the operation and the other later made it wrong.
  bool add_partners(const Candidate& answer, const FlawHistory& past) {
    for (const Ranking::Chance& chance : ranking_.shortlist) {
      const Candidate& other = *candidate_of(chance.commit);
      const bool is_latent =
          wrote_operation(other, past) && changed_from_afar(answer, past) && other.time < answer.time;
      const bool is_trigger = wrote_operation(answer, past) && changed_from_afar(other, past) &&
                              other.time > answer.time && chance.probability >= kLeastPartner;
      if (!is_latent && !is_trigger) continue;
      add(is_latent ? other : answer, Origin::Role::kLatent, past);
      add(is_latent ? answer : other, Origin::Role::kTrigger, past);
      return true;
    }
    return false;
  }

  void add(const Candidate& candidate, Origin::Role role, const FlawHistory& past) {
    auto origin = std::ranges::find_if(
        origins_, [&](const Origin& known) { return known.commit->id == candidate.id && known.role == role; });
    if (origin == origins_.end()) origin = origins_.insert(origin, {candidate.details->commit, role});
    for (const flaw::Site& site : past.region->sites)
      origin->sites.push_back({site.path, site.operation.number, site.function});
  }

  const evidence::Evidence& evidence_;
  const Ranking& ranking_;
  std::vector<const FlawHistory*> pasts_;
  std::vector<Origin> origins_;
};

}  // namespace

std::vector<Origin> find_origins(const evidence::Evidence& evidence, const Ranking& ranking) {
  return ranking.selected.empty() ? std::vector<Origin>() : Finder(evidence, ranking).find();
}

}  // namespace tracevic::rank
