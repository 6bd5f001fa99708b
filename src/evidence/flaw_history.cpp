#include "evidence/flaw_history.h"

#include <algorithm>
#include <map>

#include "change/patch.h"
#include "evidence/runs.h"
#include "flaw/guards.h"

namespace tracevic::evidence {
namespace {

constexpr int kContextLines = 10;
constexpr size_t kMostRenamed = 24;  // In one commit.
constexpr size_t kMostReadSites = 2;

/// The parts of one region, and how much of each other code has.
class Parts {
 public:
  explicit Parts(const Region& region) {
    const std::vector<Token> before = tokens_of(region.before);
    const std::vector<Token> after = tokens_of(region.after);
    std::map<uint32_t, Run> changed;
    for_each_run(before, [&](uint32_t hash, float weight) { changed[hash].add(weight, &Run::before); });
    for_each_run(after, [&](uint32_t hash, float weight) { changed[hash].add(weight, &Run::after); });
    for (const auto& [hash, run] : changed) {
      // A run that also stands where the fix leaves it says less.
      const int most = std::max(run.before, run.after);
      if (run.before != run.after) {
        add(run.before > run.after ? Part::kFlawed : Part::kRepair, hash, most,
            run.weight * static_cast<float>(std::abs(run.before - run.after)) / static_cast<float>(most));
      }
    }
    const auto add_lines = [&](Part part, const std::vector<int>& lines) {
      for (const int line : lines) {
        for_each_run(region.file->lines.tokens(line), [&](uint32_t hash, float weight) {
          const auto known = changed.find(hash);
          if (known != changed.end() && known->second.before > 0)
            add(part, hash, known->second.before, weight / static_cast<float>(known->second.before));
        });
      }
    };
    add_lines(Part::kOperation, region.operations);
    add_lines(Part::kDefinition, region.definitions);
    add_lines(Part::kCondition, region.conditions);
    std::vector<int> near;
    for (int line = region.first; line < region.end; ++line) {
      const auto is_near = [&](int operation) { return std::abs(operation - line) <= kContextLines; };
      if (region.operations.empty() || std::ranges::any_of(region.operations, is_near)) near.push_back(line);
    }
    add_lines(Part::kContext, near);
  }

  std::vector<int> count(std::span<const Token> tokens) const { return table_.count(tokens); }

  /// The share of each part that `counts` has and `other` lacks. An empty `other` has nothing.
  Shares excess(const std::vector<int>& counts, const std::vector<int>& other = {}) const {
    Shares shares{};
    for (const Member& member : members_) {
      const int more = std::min(counts[member.run], member.count) - (other.empty() ? 0 : other[member.run]);
      if (more > 0) shares[member.part] += member.weight * static_cast<float>(more) / static_cast<float>(member.count);
    }
    for (size_t part = 0; part < shares.size(); ++part) shares[part] /= std::max(totals_[part], 1e-6F);
    return shares;
  }

 private:
  struct Run {
    int before = 0, after = 0;
    float weight = 0;

    void add(float own_weight, int Run::*side) {
      weight = own_weight;
      ++(this->*side);
    }
  };
  struct Member {
    size_t part;
    int run, count;
    float weight;
  };

  void add(Part part, uint32_t hash, int count, float weight) {
    const int run = table_.add(hash);
    if (run == RunTable::kNone) return;
    members_.push_back({static_cast<size_t>(part), run, count, weight});
    totals_[static_cast<size_t>(part)] += weight;
  }

  RunTable table_;
  std::vector<Member> members_;
  Shares totals_{};
};

/// From the names of an old version to those that they have at the fix.
class Renamings {
 public:
  bool empty() const { return newest_.empty(); }
  std::vector<Token> apply(std::vector<Token> tokens) const {
    for (Token& token : tokens) {
      if (const auto found = flaw::is_name(token) ? newest_.find(token) : newest_.end(); found != newest_.end())
        token = found->second;
    }
    return tokens;
  }

  /// Steps back over the commit that made `version`. A name was renamed if it left the code, and a new name took most
  /// of its places. Returns how many were.
  int undo(const Version& version, std::span<const Token> newer, std::span<const Token> older) {
    const std::vector<Token> removed = tokens_of(version.removed);
    const std::vector<Token> added = tokens_of(version.added);
    const std::vector<Token> gone = names_only_in(removed, newer);
    const std::vector<Token> fresh = names_only_in(added, older);
    std::vector<std::vector<Token>> places_gone = places_of(gone, removed);
    const std::vector<std::vector<Token>> places_fresh = places_of(fresh, added);
    std::map<Token, Token> found;
    for (size_t i = 0; i < fresh.size() && !gone.empty(); ++i) {
      const auto likeness = [&](const std::vector<Token>& other) {
        const size_t shared = other.size() - change::tokens_missing(other, places_fresh[i]).size();
        return static_cast<float>(shared) / static_cast<float>(std::max(other.size(), places_fresh[i].size()));
      };
      const auto best = std::ranges::max_element(places_gone, {}, likeness);
      if (likeness(*best) < 0.5F) continue;
      found[gone[best - places_gone.begin()]] = apply({fresh[i]}).front();
      best->clear();
    }
    for (const auto& [name, newest] : found) newest_[name] = newest;
    return static_cast<int>(found.size());
  }

 private:
  static std::vector<Token> names_only_in(std::span<const Token> tokens, std::span<const Token> other) {
    std::vector<Token> names;
    for (const Token token : tokens) {
      if (names.size() < kMostRenamed && flaw::is_name(token) && std::ranges::find(names, token) == names.end() &&
          std::ranges::find(other, token) == other.end())
        names.push_back(token);
    }
    return names;
  }

  /// For each name, a hash of the two tokens on each side of each of its uses. All of `names` count as one token.
  static std::vector<std::vector<Token>> places_of(const std::vector<Token>& names, std::span<const Token> tokens) {
    std::vector<std::vector<Token>> places(names.size());
    for (int at = 0; at < tokens.size(); ++at) {
      const auto name = flaw::is_name(tokens[at]) ? std::ranges::find(names, tokens[at]) : names.end();
      if (name == names.end()) continue;
      Token hash = 0;
      for (const int near : {at - 2, at - 1, at + 1, at + 2}) {
        const bool is_known = near >= 0 && near < tokens.size() && std::ranges::count(names, tokens[near]) == 0;
        hash = hash * 0x9e3779b1U + (is_known ? tokens[near] : 0);
      }
      places[name - names.begin()].push_back(hash);
    }
    return places;
  }

  std::map<Token, Token> newest_;
};

/// Counts tokens by Sort. `lines` are those that they stand in, and give their spelling.
std::array<int, kSortNames.size()> count_sorts(const Region& region, const std::vector<Token>& tokens,
                                               const Code& lines) {
  static const flaw::Words is_branch{"if", "elif", "else", "case", "while", "for",
                                     "&&", "||",   "and",  "or",   "?",     "assert"};
  static const flaw::Words is_jump{"return", "goto", "break", "continue", "throw", "raise"};
  static const flaw::Words is_comparison{"<", ">", "<=", ">=", "==", "!=", "===", "!==", "!", "not"};
  static const flaw::Words is_arithmetic{"+", "-", "/", "%", "<<", ">>", "+=", "-=", "++", "--", "[", "sizeof"};
  std::array<int, kSortNames.size()> counts{};
  if (tokens.empty()) return counts;
  const auto add = [&](Sort sort, bool holds) { counts[static_cast<size_t>(sort)] += holds ? 1 : 0; };
  for (const Token token : tokens) {
    if (lang::class_of(token) == TokenClass::kWord) continue;
    add(Sort::kAny, true);
    add(Sort::kBranch, is_branch(token));
    add(Sort::kJump, is_jump(token));
    add(Sort::kComparison, is_comparison(token));
    add(Sort::kArithmetic, is_arithmetic(token));
    add(Sort::kNumber, lang::class_of(token) == TokenClass::kNumber);
    add(Sort::kName, flaw::is_name(token));
    add(Sort::kOperand, std::ranges::count(region.operands, token) > 0);
  }
  for (const history::LineText& line : lines) {
    for (const std::string_view name : lang::names_in(line.text()))
      add(Sort::kRelease, std::ranges::binary_search(tokens, lang::name_token(name)) && flaw::names_release(name));
  }
  return counts;
}

}  // namespace

int FlawHistory::made_by(const git::ObjectId& commit) const {
  const auto found = std::ranges::find_if(
      versions.all, [&](const Version& one) { return one.made_by != nullptr && one.made_by->commit == commit; });
  return found == versions.all.end() ? -1 : static_cast<int>(found - versions.all.begin());
}

int FlawHistory::after(const git::ObjectId& commit, int64_t time) const {
  if (const int own = made_by(commit); own >= 0) return own;
  const auto stood = [&](const Version& one) { return one.made_by == nullptr || one.made_by->time <= time; };
  return static_cast<int>(std::ranges::find_if(versions.all, stood) - versions.all.begin());
}

void FlawHistory::read_states(const git::ObjectId& commit) {
  const int made = made_by(commit);
  if (made < 0 || region->sites.empty()) return;
  for (const int index : {made, made + 1}) {
    std::optional<flaw::State>& state = entries[index].state;
    if (state) continue;
    state = flaw::State::kAbsent;
    if (versions.all[index].code.empty()) continue;
    const flaw::Text text(std::make_shared<const std::string>(text_of(versions.all[index].code)),
                          region->file->source.path());
    for (const flaw::Site& site : std::span(region->sites).first(std::min(region->sites.size(), kMostReadSites)))
      state = std::max(*state, flaw::state_of(site, text).state);
  }
}

FlawHistory read_flaw_history(history::History& history, const Region& region, const std::vector<TracedLine>& lines) {
  FlawHistory past{&region, read_versions(history, region, lines)};
  const std::vector<Version>& versions = past.versions.all;
  past.entries.resize(versions.size());
  const Parts parts(region);
  Renamings renamings;
  std::vector<Token> newer = tokens_of(versions.front().code);
  std::vector<int> counts = parts.count(newer);
  std::vector<int> spelled_counts = counts;
  for (size_t i = 0;; ++i) {
    past.entries[i].shares = parts.excess(counts);
    if (i + 1 == versions.size()) return past;
    std::vector<Token> older = tokens_of(versions[i + 1].code);
    Effect& effect = past.entries[i].effect;
    const std::vector<Token> added = renamings.apply(tokens_of(versions[i].added));
    effect.renamed = renamings.undo(versions[i], newer, older);
    const std::vector<Token> removed = renamings.apply(tokens_of(versions[i].removed));
    const std::vector<Token> gained = change::tokens_missing(added, removed);
    const std::vector<Token> lost = change::tokens_missing(removed, added);
    effect.gained = count_sorts(region, gained, versions[i].added);
    effect.lost = count_sorts(region, lost, versions[i].removed);
    effect.reorders = gained.empty() && lost.empty() && effect.renamed == 0 && older != newer;

    std::vector<int> older_spelled = parts.count(older);
    std::vector<int> older_counts = renamings.empty() ? older_spelled : parts.count(renamings.apply(older));
    effect.raised = parts.excess(counts, older_counts);
    effect.lowered = parts.excess(older_counts, counts);
    effect.spelled = parts.excess(spelled_counts, older_spelled);
    newer = std::move(older);
    counts = std::move(older_counts);
    spelled_counts = std::move(older_spelled);
  }
}

}  // namespace tracevic::evidence
