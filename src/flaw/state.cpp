#include "flaw/state.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "change/patch.h"

namespace tracevic::flaw {
namespace {

using Mark = Piece::Mark;
constexpr int kNone = Alignment::kNone;

// How well a form must fit: in a function of its own name, to be a twin, elsewhere, and to be a second copy in one
// file.
constexpr float kLeastNamedFit = 0.3F, kLeastTwinFit = 0.4F, kLeastFit = 0.55F, kCloseFit = 0.85F;
// The share of its votes that a place needs to be aligned at all, in such a function and elsewhere.
constexpr float kLeastNamedVotes = 0.05F, kLeastVotes = 0.17F;
constexpr float kLeastFound = 12;      // Less code than this is alike by chance, unless nearly all of it fits.
constexpr float kNameBonus = 0.3F;     // What the function's name adds to a place's fit.
constexpr float kSameFit = 0.02F;      // Fits that are this close are equal.
constexpr float kSameFunction = 0.4F;  // The share of its names that a rewritten function still has.

// Shares of the added tokens, the removed ones and the operation from which they count as there, and up to which not.
constexpr float kThere = 0.8F, kMostlyThere = 0.6F, kHalf = 0.5F, kNotThere = 0.35F;
constexpr float kSlight = 1.5F;  // The weight of a name and two signs.
constexpr size_t kMostShownLines = 6;

bool has(const std::vector<lang::Token>& sorted, lang::Token token) {
  return std::ranges::binary_search(sorted, token);
}

/// Reads the state off one alignment.
class Judge {
 public:
  Judge(const Forms& forms, Match& match)
      : forms_(forms), match_(match), pieces_(match.form->pieces()), aligned_(*match.alignment) {}

  void decide() {
    find_gap();
    const Share added = share([](const Piece& piece) { return piece.mark == Mark::kAdded; });
    const Share removed = share([](const Piece& piece) { return piece.mark == Mark::kRemoved; });
    const Share operation = share([](const Piece& piece) { return piece.in_operation && piece.mark != Mark::kAdded; });
    const int operation_at = first_position(&Piece::in_operation);
    const Guards guards = read_guards(operation_at);
    const std::optional<State> exact = exact_state();
    if (exact ? exact == State::kFixed : is_repaired(added, removed, guards)) {
      match_.shown = guards.repairs;
      show([](const Piece& piece) { return piece.mark == Mark::kAdded; });
      return conclude(State::kFixed);
    }

    const auto is_brought = [&](int at) { return is_foreign(at) && has(forms_.brought, aligned_.tokens[at]); };
    const auto is_operand = [&](int at) { return has(forms_.operands, aligned_.tokens[at]); };
    static const Words assigns{"=", "&=", "%=", "-="};
    const auto sets_operand = [&](int at) {
      return is_operand(at) && at + 1 < span_.end && assigns(aligned_.tokens[at + 1]) && is_foreign(at + 1);
    };
    const bool may_be_repaired = (added.total > 0 && added.value() > kNotThere) || !guards.repairs.empty() ||
                                 !guards.others.empty() || any_position(span_, is_brought) ||
                                 any_position({span_.begin, std::max(operation_at, match_.gap.end)}, sets_operand);
    const bool uses_operands =
        any_position({forms_.guards.empty() ? span_.begin : match_.gap.begin, span_.end}, is_operand);
    match_.lacks_repair =
        !may_be_repaired && (operation.value() >= kMostlyThere || any_position(operation_slot(), is_operand));
    show([](const Piece& piece) { return piece.in_operation; });
    if (exact) return conclude(*exact);
    if (!may_be_repaired && aligned_.fit >= kLeastTwinFit && removed.value() >= kMostlyThere &&
        operation.value() >= kMostlyThere &&
        share([&](const Piece& piece) { return piece.in_operation && has(forms_.operands, piece.token); }).value() > 0)
      return conclude(State::kVulnerable);
    const float left = added.total > 0 ? added.value() : 1 - removed.value();
    match_.seems_reworded = !guards.is_altered && (left >= kHalf || guards.is_reworded ||
                                                   (operation.value() < kMostlyThere && !match_.lacks_repair));
    match_.shown.insert(match_.shown.end(), guards.others.begin(), guards.others.end());
    for (int at = match_.gap.begin; at < match_.gap.end; ++at) match_.shown.push_back(at);
    conclude(may_be_repaired || uses_operands || operation.value() > kNotThere ? State::kUnknown : State::kAbsent);
  }

 private:
  struct Share {
    float found = 0, total = 0;
    float value() const { return total > 0 ? found / total : 1; }
  };

  /// Positions of the guards that are there.
  struct Guards {
    std::vector<int> repairs;  // One for each guard of the repair.
    std::vector<int> others;   // New ones that test an operand in another way.
    bool is_altered = false;   // One has the names of a missing guard, and other logic.
    bool is_reworded = false;  // Each missing guard has one with its logic and some of its names.
  };

  /// Code that is just as the fix found it or left it needs no weighing.
  std::optional<State> exact_state() const {
    const auto is_there = [&](const std::vector<lang::Token>& code) {
      return !std::ranges::search(aligned_.tokens, code).empty();
    };
    const bool is_before = is_there(forms_.before);
    const bool is_after = is_there(forms_.after);
    if (is_before && is_after && std::ranges::search(forms_.before, forms_.after).empty() &&
        std::ranges::search(forms_.after, forms_.before).empty())
      return std::nullopt;
    if (is_before && (!is_after || forms_.before.size() > forms_.after.size())) return State::kVulnerable;
    return is_after ? std::optional(State::kFixed) : std::nullopt;
  }

  bool is_foreign(int at) const { return aligned_.piece_at[at] == kNone; }
  static bool is_change(const Piece& piece) { return piece.mark == Mark::kAdded || piece.mark == Mark::kRemoved; }

  template <class Test>
  static bool any_position(Range range, const Test& test) {
    for (int at = range.begin; at < range.end; ++at) {
      if (test(at)) return true;
    }
    return false;
  }

  template <class Test>
  Share share(const Test& test) const {
    Share sum;
    for (size_t i = 0; i < pieces_.size(); ++i) {
      if (!test(pieces_[i])) continue;
      sum.total += weight_of(pieces_[i].token);
      if (aligned_.is_in_run(aligned_.position_of[i])) sum.found += weight_of(pieces_[i].token);
    }
    return sum;
  }

  template <class Test>
  int first_position(const Test& test) const {
    for (size_t i = 0; i < pieces_.size(); ++i) {
      if (std::invoke(test, pieces_[i]) && aligned_.position_of[i] != kNone) return aligned_.position_of[i];
    }
    return kNone;
  }

  template <class Test>
  void show(const Test& test) {
    for (size_t i = 0; i < pieces_.size(); ++i) {
      if (test(pieces_[i]) && aligned_.position_of[i] != kNone) match_.shown.push_back(aligned_.position_of[i]);
    }
  }

  /// What stands between the last kept token above the pieces that pass and the first one below them.
  template <class Test>
  Range slot_of(const Test& test) const {
    const auto first = std::ranges::find_if(pieces_, test);
    if (first == pieces_.end()) return {};
    const auto last = std::find_if(pieces_.rbegin(), pieces_.rend(), test).base();
    Range slot{0, static_cast<int>(aligned_.tokens.size())};
    for (auto piece = pieces_.begin(); piece != pieces_.end(); ++piece) {
      const int at = aligned_.position_of[piece - pieces_.begin()];
      if (at == kNone || piece->mark != Mark::kKept) continue;
      if (piece < first) slot.begin = at + 1;
      if (piece >= last) slot.end = std::min(slot.end, at);
    }
    return slot;
  }

  Range operation_slot() const {
    return slot_of([](const Piece& piece) { return piece.in_operation; });
  }

  void find_gap() {
    match_.gap = slot_of(is_change);
    span_ = match_.gap;
    for (const int at : aligned_.position_of) {
      if (at != kNone) span_ = {std::min(span_.begin, at), std::max(span_.end, at + 1)};
    }
  }

  bool tests_most_operands(const Guard& guard) const {
    const std::vector<lang::Token> names =
        names_among(std::span(aligned_.tokens).subspan(guard.range.begin, guard.range.size()));
    const auto tested = std::ranges::count_if(names, [&](lang::Token name) { return has(forms_.operands, name); });
    return tested > 0 && (2 * tested > std::ssize(forms_.operands) || 2 * tested >= std::ssize(names));
  }

  /// A guard protects the operation only from above it.
  Guards read_guards(int operation_at) const {
    Guards found;
    if (forms_.guards.empty()) return found;
    const int end = std::max(operation_at + 1, match_.gap.end);
    std::vector<Guard> missing = forms_.guards;
    std::vector<Guard> strangers;
    std::vector<Guard> unseen = forms_.old_guards;
    for (const Guard& guard : guards_in(aligned_.tokens)) {
      if (guard.range.end <= span_.begin || guard.statement.begin >= end) continue;
      const auto is_marked = [&](Mark mark) {
        return [&, mark](int at) { return !is_foreign(at) && pieces_[aligned_.piece_at[at]].mark == mark; };
      };
      const auto does_for = [&](const Guard& other) { return guard.does_for(other); };
      if (any_position(guard.range, is_marked(Mark::kOtherSite))) continue;
      // A check that stood there before the fix is no repair, even if the repair repeats it.
      const auto old = std::ranges::find_if(
          unseen, [&](const Guard& other) { return other.does_for(guard) && guard.does_for(other); });
      const bool was_there = old != unseen.end();
      if (was_there && !any_position(guard.range, is_marked(Mark::kAdded))) {
        unseen.erase(old);
        continue;
      }
      if (const auto repair = std::ranges::find_if(missing, does_for); repair != missing.end()) {
        missing.erase(repair);
        found.repairs.push_back(guard.range.begin);
        continue;
      }
      if (!was_there) strangers.push_back(guard);
      if (!was_there && any_position(guard.range, [&](int at) { return is_foreign(at); }) &&
          tests_most_operands(guard)) {
        found.others.push_back(guard.range.begin);
      }
    }
    const auto is_reworded = [&](const Guard& own) {
      return std::ranges::any_of(
          strangers, [&](const Guard& other) { return other.logic == own.logic && (other.names & own.names) != 0; });
    };
    found.is_reworded = std::ranges::all_of(missing, is_reworded);
    for (const Guard& own : missing) {
      found.is_altered |= std::ranges::any_of(
          strangers, [&](const Guard& other) { return other.names == own.names && other.logic != own.logic; });
    }
    return found;
  }

  /// The weight of the foreign tokens that stand inside the repair's lines, right beside an added token.
  float weight_wedged_in() const {
    float weight = 0;
    int previous = kNone;
    for (int i = 0; i < pieces_.size(); ++i) {
      if (pieces_[i].mark == Mark::kRemoved) continue;
      if (pieces_[i].starts_line) previous = kNone;
      if (aligned_.position_of[i] == kNone) continue;
      if (previous != kNone && (pieces_[i].mark == Mark::kAdded || pieces_[previous].mark == Mark::kAdded)) {
        for (int at = aligned_.position_of[previous] + 1; at < aligned_.position_of[i]; ++at)
          weight += is_foreign(at) ? weight_of(aligned_.tokens[at]) : 0;
      }
      previous = i;
    }
    return weight;
  }

  bool is_repaired(const Share& added, const Share& removed, const Guards& guards) const {
    if (!forms_.guards.empty()) {
      // The guards may be worded in any way, and the rest of the repair must be there in the main.
      const Share rest = share([](const Piece& piece) { return piece.mark == Mark::kAdded && !piece.in_guard; });
      const Share left = share([](const Piece& piece) { return piece.mark == Mark::kRemoved && !piece.in_guard; });
      return guards.repairs.size() == forms_.guards.size() && (rest.total < kSlight || rest.value() >= kMostlyThere) &&
             (left.total < kSlight || left.value() < kMostlyThere);
    }
    if (removed.total > 0 && removed.value() > kNotThere) return false;
    if (added.total > 0) return added.found >= kThere * (added.total + weight_wedged_in());
    // Code that is merely missing shows a repair only if its surroundings are there and nothing took its place.
    float foreign = 0;
    for (int at = match_.gap.begin; at < match_.gap.end; ++at)
      foreign += is_foreign(at) ? weight_of(aligned_.tokens[at]) : 0;
    const auto is_operand = [&](int at) { return is_foreign(at) && has(forms_.operands, aligned_.tokens[at]); };
    return aligned_.fit >= kLeastFit && (foreign <= kNotThere * removed.total || !any_position(match_.gap, is_operand));
  }

  void conclude(State state) {
    match_.state = state;
    if (match_.shown.empty()) match_.shown = {std::max(0, match_.gap.begin - 1), match_.gap.begin};
  }

  const Forms& forms_;
  Match& match_;
  const std::vector<Piece>& pieces_;
  const Alignment& aligned_;
  Range span_;  // From the first token that is aligned to the last.
};

bool fits(const Match& match) {
  const Alignment& alignment = *match.alignment;
  if (match.is_named) return alignment.fit >= kLeastNamedFit;
  return (alignment.fit >= kLeastFit && alignment.found >= kLeastFound) ||
         (alignment.fit >= 1 - kSameFit && match.form->scope_name().empty());
}

/// Whether a twin has the place's name, or fits it better than the site does by more than `margin`.
bool belongs_to_twin(const Forms& forms, const Text& text, const Match& match, float margin) {
  // A function that stood beside the site's is other code, unless the site has plainly moved into it.
  if (!match.is_named && !match.form->scope_name().empty() && forms.neighbours &&
      forms.neighbours->contains(match.place.scope.name) && match.alignment->fit < kCloseFit)
    return true;
  return std::ranges::any_of(forms.twins, [&](const Form& twin) {
    const bool has_its_name = !twin.scope_name().empty() && twin.scope_name() == match.place.scope.name;
    if (has_its_name != match.is_named) return has_its_name;
    return match.alignment->fit + margin < 1 &&
           twin.align(text, match.place.range)->fit > match.alignment->fit + margin;
  });
}

bool is_named(const Forms& forms, const Scope& scope) {
  return !scope.name.empty() && std::ranges::count(forms.known, scope.name, &Form::scope_name) > 0;
}

/// Adds the places among `runs` that some form fits. Older forms are tried only while no newer one fits closely.
void add_matches(const Forms& forms, const Text& text, const RunIndex& runs, float least_votes,
                 std::vector<Match>& matches) {
  for (const Form& form : forms.known) {
    bool is_settled = false;
    for (Form::Place& place : form.places_in(text, runs, least_votes)) {
      Match match{&form, place, form.align(text, place.range), is_named(forms, place.scope)};
      if (!fits(match) || belongs_to_twin(forms, text, match, kSameFit)) continue;
      Judge(forms, match).decide();
      is_settled |= match.alignment->fit >= kCloseFit && match.state != State::kUnknown && match.is_named;
      matches.push_back(std::move(match));
    }
    if (is_settled) return;
  }
}

/// A function of the site's name that has been rewritten may still have the flaw.
std::optional<Match> rewritten_function(const Forms& forms, const Text& text) {
  for (const Scope& scope : text.scopes()) {
    if (!scope.is_function() || !is_named(forms, scope)) continue;
    const std::vector<lang::Token> names = names_among(text.tokens(scope.range));
    const auto is_there = [&](lang::Token name) { return has(names, name); };
    if (std::ranges::count_if(forms.vocabulary, is_there) >= kSameFunction * forms.vocabulary.size() &&
        std::ranges::any_of(forms.operands, is_there))
      return Match{.place = {scope, scope.range},
                   .is_named = true,
                   .state = State::kUnknown,
                   .seems_reworded = true,
                   .shown = {0}};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Match> match_site(const Forms& forms, const Text& text, Search search) {
  std::vector<Match> matches;
  for (const Scope& scope : text.scopes()) {
    if (is_named(forms, scope))
      add_matches(forms, text, RunIndex(text.tokens(), scope.range), kLeastNamedVotes, matches);
  }
  const auto is_good = [](const Match& match) { return match.alignment->fit >= kLeastFit; };
  if (search == Search::kEverywhere || std::ranges::none_of(matches, is_good))
    add_matches(forms, text, text.runs(), kLeastVotes, matches);
  if (matches.empty()) {
    if (std::optional<Match> rewritten = rewritten_function(forms, text)) matches.push_back(std::move(*rewritten));
    return matches;
  }

  // The wider surroundings decide between places that fit alike, and a clear state between forms that do.
  const float most_votes =
      std::ranges::max(matches, {}, [](const Match& match) { return match.place.votes; }).place.votes;
  std::ranges::stable_sort(matches, std::greater(), [&](const Match& match) {
    return match.alignment->fit + (match.is_named ? kNameBonus : 0) +
           kSameFit * (2 * match.place.votes / most_votes + (match.state == State::kUnknown ? 0 : 1));
  });
  std::vector<Match> copies;
  for (Match& match : matches) {
    const auto is_same_copy = [&](const Match& other) {
      return match.place.scope.range.begin == other.place.scope.range.begin;
    };
    if (copies.empty() || (match.alignment->fit >= std::max(kCloseFit, copies[0].alignment->fit - kSameFit) &&
                           match.alignment->found >= 2 * kLeastFound && std::ranges::none_of(copies, is_same_copy) &&
                           !belongs_to_twin(forms, text, match, -kSameFit)))
      copies.push_back(std::move(match));
  }
  return copies;
}

bool tell_apart(const Forms& forms, const Text& before, const Text& after) {
  const auto state_in = [&](const Text& text) {
    const std::vector<Match> copies = match_site(forms, text, Search::kUsualPlace);
    return copies.empty() ? State::kAbsent : std::ranges::max(copies, {}, &Match::state).state;
  };
  if (state_in(before) != State::kVulnerable) return false;
  const State fixed = state_in(after);
  return fixed == State::kFixed || (fixed == State::kAbsent && forms.added.empty());
}

std::vector<Form> twins_in(const Form& form, const Text& text, int own) {
  std::vector<Form> twins;
  for (const Form::Place& place : form.places_in(text, text.runs(), kLeastVotes)) {
    const std::shared_ptr<const Alignment> alignment = form.align(text, place.range);
    Range span{place.range.end, place.range.begin};
    for (const int at : alignment->position_of) {
      if (at != kNone) span = {std::min(span.begin, place.range.begin + at), place.range.begin + at + 1};
    }
    if (alignment->fit < kLeastTwinFit || span.size() <= 0 || (own >= span.begin && own <= span.end)) continue;
    std::vector<Piece> pieces;
    for (const lang::Token token : text.tokens(span)) pieces.push_back({token});
    twins.emplace_back(std::move(pieces), place.scope.name);
  }
  return twins;
}

Form form_at(const Match& match, const Text& text) {
  const Alignment& aligned = *match.alignment;
  const std::vector<Piece>& known = match.form->pieces();
  const Range range{std::max(0, match.gap.begin - kContext),
                    std::min<int>(aligned.tokens.size(), match.gap.end + kContext)};
  std::vector<Piece> pieces;
  size_t next = 0;
  bool in_operation = false;  // Foreign code is part of the operation if it stands where some of that did.
  bool replaces = false;      // The same for the code that the repair removes.
  const auto pass_over = [&](size_t end) {
    for (; next < end; ++next) {
      if (known[next].mark == Mark::kAdded || known[next].mark == Mark::kOtherSite) pieces.push_back(known[next]);
    }
  };
  for (int at = range.begin; at < range.end; ++at) {
    if (const int index = aligned.piece_at[at]; index != kNone) {
      pass_over(index);
      pieces.push_back(known[next++]);
      if (pieces.back().mark == Mark::kAdded) pieces.push_back({aligned.tokens[at]});
      continue;
    }
    in_operation = replaces = false;
    for (size_t i = next; i < known.size() && aligned.position_of[i] == kNone; ++i) {
      in_operation |= known[i].in_operation;
      replaces |= known[i].mark == Mark::kRemoved;
    }
    if (match.gap.holds(at)) {
      const auto matched = std::find_if(aligned.position_of.begin() + next, aligned.position_of.end(),
                                        [](int position) { return position != kNone; });
      pass_over(matched - aligned.position_of.begin());
    }
    pieces.push_back({aligned.tokens[at], replaces ? Mark::kRemoved : Mark::kKept, in_operation});
  }
  pass_over(known.size());
  Form form(std::move(pieces), match.form->scope_name().empty() ? "" : match.place.scope.name);
  form.add_landmarks(text, {match.place.range.begin + range.begin, match.place.range.begin + range.end});
  return form;
}

std::vector<Finding> find_site(const Site& site, const Text& text, Search search) {
  if (!site.forms) return {{.state = State::kUnknown}};
  std::vector<Finding> findings;
  for (const Match& match : match_site(*site.forms, text, search)) {
    if (match.state == State::kAbsent) continue;
    const Form::Place& place = match.place;
    const std::span<const lang::Token> code = text.tokens(place.scope.name.empty() ? place.range : place.scope.range);
    Finding finding{.state = match.state,
                    .line = text.line_of(place.range.begin + match.shown.front()) + 1,
                    .function = place.scope.name,
                    .is_named = match.is_named,
                    .seems_reworded = match.seems_reworded,
                    .fit = match.alignment ? match.alignment->fit : 0,
                    .digest = hash_text({reinterpret_cast<const char*>(code.data()), code.size_bytes()})};
    for (const int at : match.shown) {
      const int line = text.line_of(place.range.begin + at);
      if (finding.lines.size() < kMostShownLines &&
          std::ranges::count(finding.lines, line + 1, &SourceLine::number) == 0)
        finding.lines.push_back(source_line(text, line));
    }
    std::ranges::sort(finding.lines, {}, &SourceLine::number);
    findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::state);
  return findings;
}

Finding state_of(const Site& site, const Text& text) {
  std::vector<Finding> findings = find_site(site, text);
  return findings.empty() ? Finding{} : std::move(findings.front());
}

bool resembles_repair(const Site& site, std::span<const lang::Token> tokens) {
  if (!site.forms || site.forms->added.empty()) return false;
  const std::vector<lang::Token>& brought = site.forms->brought;
  return (!brought.empty() && change::tokens_missing(brought, tokens).empty()) ||
         change::shared_weight(site.forms->added, tokens) >= kThere * lang::total_weight(site.forms->added);
}

SourceLine source_line(const lang::Lines& lines, int line) {
  constexpr size_t kLongestText = 400;
  return {line + 1, line < lines.size() ? std::string(trim(lines.text(line)).substr(0, kLongestText)) : ""};
}

}  // namespace tracevic::flaw
