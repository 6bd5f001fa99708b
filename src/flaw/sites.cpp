#include "flaw/sites.h"

#include <algorithm>

#include "base/text.h"
#include "change/patch.h"
#include "flaw/state.h"
#include "lang/conventions.h"

namespace tracevic::flaw {
namespace {

using Mark = Piece::Mark;

constexpr int kLongestGap = 12;                   // Changes with at most this many tokens between them are one site.
constexpr int kLongestRepair = 600;               // Of a longer one, only the start is looked for.
constexpr size_t kLargestComparison = 4'000'000;  // A larger hunk is taken as replaced whole.
constexpr size_t kMostRepairLines = 40;

/// A token of either revision, with the position that it has or would have in each.
struct Merged : Piece {
  int old_at = 0, new_at = 0;

  bool is_change() const { return mark != Mark::kKept; }
};

/// Both revisions as one run of tokens.
std::vector<Merged> merge(const Text& before, const Text& after, std::span<const git::Hunk> hunks) {
  std::vector<Merged> merged;
  int old_at = 0;
  int new_at = 0;
  const auto take = [&](Mark mark) {
    merged.push_back({{mark == Mark::kAdded ? after.tokens()[new_at] : before.tokens()[old_at], mark}, old_at, new_at});
    old_at += mark == Mark::kAdded ? 0 : 1;
    new_at += mark == Mark::kRemoved ? 0 : 1;
  };
  const auto compare_up_to = [&](int old_end, int new_end) {
    const auto is_same = [&](int back) { return before.tokens()[old_end - back] == after.tokens()[new_end - back]; };
    while (old_at < old_end && new_at < new_end && before.tokens()[old_at] == after.tokens()[new_at]) take(Mark::kKept);
    int tail = 0;
    while (tail < std::min(old_end - old_at, new_end - new_at) && is_same(tail + 1)) ++tail;
    const Range added{new_at, new_end - tail};
    std::vector<Piece> removed;
    for (const lang::Token token : before.tokens({old_at, old_end - tail})) removed.push_back({token});
    const std::vector<int> kept = removed.size() * added.size() <= kLargestComparison
                                      ? align_pieces(removed, after.tokens(added))
                                      : std::vector<int>(removed.size(), Alignment::kNone);
    for (const int at : kept) {
      while (at != Alignment::kNone && new_at < added.begin + at) take(Mark::kAdded);
      take(at == Alignment::kNone ? Mark::kRemoved : Mark::kKept);
    }
    while (new_at < added.end) take(Mark::kAdded);
    while (new_at < new_end) take(Mark::kKept);
  };
  // A hunk can change the tokens of the lines below it too, by their indentation or by disabling them.
  for (const git::Hunk& hunk : hunks) {
    const Range removed = before.range_of_lines(hunk.old_start, hunk.old_end());
    const Range added = after.range_of_lines(hunk.new_start, hunk.new_end());
    compare_up_to(removed.begin, added.begin);
    compare_up_to(removed.end, added.end);
  }
  compare_up_to(static_cast<int>(before.tokens().size()), static_cast<int>(after.tokens().size()));
  return merged;
}

/// Makes the site for one run of changes.
class Cutter {
 public:
  Cutter(const Text& before, const Text& after, std::span<const Merged> merged, Range repair)
      : before_(before), after_(after), merged_(merged), repair_(repair) {
    for (const Merged& one : part(repair)) {
      if (!one.is_change()) continue;
      (one.mark == Mark::kAdded ? added_ : removed_).push_back(one.token);
      std::vector<int>& lines = one.mark == Mark::kAdded ? added_lines_ : removed_lines_;
      const int line = one.mark == Mark::kAdded ? after.line_of(one.new_at) : before.line_of(one.old_at);
      if (lines.empty() || lines.back() != line) lines.push_back(line);
    }
    find_scope();
  }

  CutSite cut() {
    CutSite cut{.is_incidental = is_incidental()};
    // Where the same code stands twice, only wider surroundings tell the two apart.
    for (const int context : {kContext, 4 * kContext}) {
      Forms forms = make_forms(context);
      cut.site = describe(forms);
      if (!tell_apart(forms, before_, after_)) continue;
      cut.forms = std::move(forms);
      break;
    }
    return cut;
  }

 private:
  std::span<const Merged> part(Range range) const { return merged_.subspan(range.begin, range.size()); }
  int old_at(int index) const { return index < merged_.size() ? merged_[index].old_at : before_.tokens().size(); }
  int new_at(int index) const { return index < merged_.size() ? merged_[index].new_at : after_.tokens().size(); }

  /// The definition that the repair is in, and all its tokens. It has no name if the repair is not within one that both
  /// revisions have.
  void find_scope() {
    const auto middle = std::ranges::find_if(
        part(repair_), [](const Merged& one) { return one.is_change() && one.token != kOpen && one.token != kClose; });
    const Merged& first = middle == part(repair_).end() ? merged_[repair_.begin] : *middle;
    const bool is_added = first.mark == Mark::kAdded;
    const Scope own = is_added ? after_.scope_at(first.new_at) : before_.scope_at(first.old_at);
    const auto position = [&](const Merged& one) { return is_added ? one.new_at : one.old_at; };
    const Range range{
        static_cast<int>(std::ranges::lower_bound(merged_, own.range.begin, {}, position) - merged_.begin()),
        static_cast<int>(std::ranges::lower_bound(merged_, own.range.end, {}, position) - merged_.begin())};
    const auto kept =
        std::ranges::find_if(part(range), [](const Merged& one) { return !one.is_change() && is_name(one.token); });
    is_whole_definition_ = !own.name.empty() && kept == part(range).end();
    bounds_ = {0, static_cast<int>(merged_.size())};
    if (own.name.empty() || (is_whole_definition_ && is_added)) return;
    scope_ = is_whole_definition_ ? own : before_.scope_at(kept->old_at);
    bounds_ = {std::min(range.begin, repair_.begin), std::max(range.end, repair_.end)};
  }

  bool is_incidental() const {
    // A new definition or declaration does nothing until other code uses it, nor does one that is gone.
    if (is_whole_definition_) return true;
    const bool is_declared_only =
        scope_.name.empty() ? !before_.scopes().empty() : scope_.kind == lang::Definition::Kind::kType;
    if ((removed_.empty() || added_.empty()) && (is_declared_only || only_declares())) return true;
    const auto all_lines = [&](const auto& test) {
      return std::ranges::all_of(added_lines_, [&](int line) { return test(to_lower(after_.line_text(line))); }) &&
             std::ranges::all_of(removed_lines_, [&](int line) { return test(to_lower(before_.line_text(line))); });
    };
    const auto mentions = [](std::initializer_list<const char*> words) {
      return [words](const std::string& line) {
        return std::ranges::any_of(words, [&](const char* word) { return line.find(word) != std::string::npos; });
      };
    };
    if (std::ranges::all_of(added_lines_, [&](int line) { return after_.lines().is_import(line); }) &&
        std::ranges::all_of(removed_lines_, [&](int line) { return before_.lines().is_import(line); }))
      return true;
    // CVS writes a new revision into a line such as "$Id: file.c,v 1.2 $" with every commit.
    if (all_lines([](const std::string& line) {
          return line.find('$') < line.find(": ") && line.find(" $") != std::string::npos &&
                 line.find(",v ") != std::string::npos;
        }))
      return true;
    const auto joined = [](const Text& text, const std::vector<int>& lines) {
      std::string all;
      for (const int line : lines) all.append(text.line_text(line)).append("\n");
      return all;
    };
    const lang::Language& language = lang::language_for(before_.path());
    if (lang::bumps_version(before_.path(), lang::Lines(joined(before_, removed_lines_), language),
                            lang::Lines(joined(after_, added_lines_), language)))
      return true;
    const auto is_word = [](lang::Token token) { return lang::class_of(token) == lang::TokenClass::kWord; };
    if (std::ranges::all_of(added_, is_word) && std::ranges::all_of(removed_, is_word) &&
        all_lines(mentions({"log", "print", "warn", "err", "debug", "trace", "fail", "exception", "info"})))
      return true;
    return only_renames();
  }

  /// Whether it only adds or only drops lines that declare a variable, such as `char *end = NULL;`.
  bool only_declares() const {
    static const Words is_statement{"(", "return", "goto", "case", "#", "throw", "raise", "del", "delete", "else"};
    static const Words is_type_mark{"*", "&", ">", "]"};
    static const Words ends_name{";", "=", "[", ",", ":"};
    const Text& text = added_.empty() ? before_ : after_;
    return std::ranges::all_of(added_.empty() ? removed_lines_ : added_lines_, [&](int line) {
      std::span<const lang::Token> tokens = text.tokens(text.range_of_lines(line, line + 1));
      while (!tokens.empty() && (tokens[0] == kOpen || tokens[0] == kClose)) tokens = tokens.subspan(1);
      const auto end = std::ranges::find_if(tokens, ends_name);
      if (end - tokens.begin() < 2 || !is_name(end[-1]) || std::ranges::any_of(tokens, is_statement)) return false;
      const auto is_kept = [&](const Merged& one) { return one.token == end[-1] && !one.is_change(); };
      const std::vector<std::string_view> words = lang::names_in(text.line_text(line));
      const bool has_type =
          is_type_mark(end[-2]) || (words.size() > 1 && Words{words[0]}(tokens[0]) && Words{words[1]}(tokens[1]));
      return has_type && std::ranges::none_of(part(bounds_), is_kept);
    });
  }

  /// Whether it only gives variables of its function new names.
  bool only_renames() const {
    static const Words is_call{"("};
    if (added_.size() != removed_.size() || !scope_.is_function()) return false;
    for (int i = repair_.begin; i < repair_.end; ++i) {
      const Merged& one = merged_[i];
      if (!one.is_change()) continue;
      const auto is_other_side = [&](const Merged& other) {
        return other.token == one.token && other.mark != one.mark;
      };
      const auto uses = std::ranges::count(part(bounds_), one.token, &Merged::token);
      const auto next = std::ranges::find(part({i, bounds_.end}), Mark::kKept, &Merged::mark);
      if (!is_name(one.token) || uses < 2 || std::ranges::any_of(part(bounds_), is_other_side) ||
          (next != part(bounds_).end() && is_call(next->token)))
        return false;
    }
    return true;
  }

  /// Marks the guards that the repair adds or changes.
  void find_guards(Range window, std::vector<Piece>& pieces, Forms& forms) const {
    std::array<std::vector<lang::Token>, 2> tokens;  // Before and after.
    std::array<std::vector<int>, 2> indices;
    for (int i = window.begin; i < window.end; ++i) {
      for (const int side : {0, 1}) {
        if (merged_[i].mark == (side == 0 ? Mark::kAdded : Mark::kRemoved)) continue;
        tokens[side].push_back(merged_[i].token);
        indices[side].push_back(i);
      }
    }
    const auto range_of = [&](int side, Range range) {
      return Range{indices[side][range.begin],
                   indices[side][std::min<size_t>(range.end, indices[side].size()) - 1] + 1};
    };
    const auto is_at_repair = [&](Range range) { return range.begin < repair_.end && range.end > repair_.begin; };
    forms.old_guards = guards_in(tokens[0]);
    std::vector<Guard> replaced = forms.old_guards;
    std::erase_if(replaced, [&](const Guard& old) { return !is_at_repair(range_of(0, old.statement)); });
    for (const Guard& guard : guards_in(tokens[1])) {
      const Range own = range_of(1, guard.range);
      // A negation stands just outside the test that it turns round.
      if (!is_at_repair({own.begin - 1, own.end})) continue;
      const auto same = std::ranges::find_if(
          replaced, [&](const Guard& old) { return old.test == guard.test && old.holds == guard.holds; });
      if (same != replaced.end()) {
        replaced.erase(same);
        continue;
      }
      forms.guards.push_back(guard);
      for (const lang::Token name : names_among(std::span(tokens[1]).subspan(guard.range.begin, guard.range.size())))
        forms.operands.push_back(name);
      const Range statement = range_of(1, guard.statement);
      for (int i = statement.begin; i < statement.end; ++i) pieces[i - window.begin].in_guard = true;
    }
  }

  /// The line that the repair changes, or else the nearest one that uses an operand. A guard protects what is below it.
  int find_operation(Range window, const Forms& forms) const {
    if (!removed_lines_.empty()) return removed_lines_.front();
    const int at = old_at(repair_.begin);
    const Range old{old_at(window.begin), old_at(window.end)};
    const auto is_code = [&](int position) { return weight_of(before_.tokens()[position]) > weight_of(kOpen); };
    const bool is_inside_line =
        old.holds(at - 1) && old.holds(at) && is_code(at - 1) && before_.line_of(at - 1) == before_.line_of(at);
    if (is_inside_line && forms.guards.empty()) return before_.line_of(at);
    for (const bool needs_operand : {true, false}) {
      for (int away = 0; away < old.size(); ++away) {
        for (const int position : {at + away, at - 1 - away}) {
          if (!old.holds(position) || !is_code(position) || (position < at && needs_operand && !forms.guards.empty()))
            continue;
          if (!needs_operand || std::ranges::binary_search(forms.operands, before_.tokens()[position]))
            return before_.line_of(position);
        }
      }
    }
    return before_.line_of(at);
  }

  Forms make_forms(int context) {
    const Range window{std::max(bounds_.begin, repair_.begin - context),
                       std::min({bounds_.end, repair_.end + context, repair_.begin + kLongestRepair})};
    const Range old{old_at(window.begin), old_at(window.end)};
    Forms forms{.vocabulary = names_among(before_.tokens(scope_.name.empty() ? old : scope_.range))};
    std::vector<Piece> pieces(part(window).begin(), part(window).end());
    find_guards(window, pieces, forms);
    if (forms.guards.empty()) {
      forms.operands = added_;
      for (const int line : removed_lines_)
        std::ranges::copy(before_.tokens(before_.range_of_lines(line, line + 1)), std::back_inserter(forms.operands));
    }
    const auto is_old = [&](lang::Token name) { return std::ranges::binary_search(forms.vocabulary, name); };
    forms.operands = names_among(forms.operands);
    const std::vector<lang::Token> tested = forms.operands;
    std::erase_if(forms.operands, std::not_fn(is_old));
    operation_ = find_operation(window, forms);

    for (int i = window.begin; i < window.end; ++i) {
      const Merged& one = merged_[i];
      Piece& piece = pieces[i - window.begin];
      if (one.is_change() && !repair_.holds(i)) piece.mark = Mark::kOtherSite;
      const int line = before_.line_of(one.old_at);
      piece.in_operation =
          one.mark != Mark::kAdded && (line == operation_ || std::ranges::binary_search(removed_lines_, line));
      piece.starts_line = one.new_at == 0 || after_.line_of(one.new_at - 1) != after_.line_of(one.new_at);
      if (piece.mark != Mark::kAdded || !is_name(one.token)) continue;
      piece.is_known = removed_.empty() && before_.has(one.token);
      if (!is_old(one.token) && (forms.guards.empty() || std::ranges::count(tested, one.token) > 0))
        forms.brought.push_back(one.token);
    }
    forms.brought = names_among(forms.brought);
    forms.added = added_;
    std::ranges::copy(before_.tokens(old), std::back_inserter(forms.before));
    std::ranges::copy(after_.tokens({new_at(window.begin), new_at(window.end)}), std::back_inserter(forms.after));

    Form& form = forms.known.emplace_back(std::move(pieces), scope_.name);
    form.add_landmarks(before_, old);
    form.add_landmarks(after_, {new_at(window.begin), new_at(window.end)});
    forms.twins = twins_in(form, before_, old_at(repair_.begin));
    return forms;
  }

  Site describe(const Forms& forms) const {
    Site site{.function = scope_.name, .kind = kind(forms), .operation = source_line(before_, operation_)};
    for (const int line : removed_lines_) {
      if (site.removed.size() < kMostRepairLines) site.removed.push_back(source_line(before_, line));
    }
    for (const int line : added_lines_) {
      if (site.added.size() < kMostRepairLines) site.added.push_back(source_line(after_, line));
    }
    for (const std::string_view name : lang::names_in(site.operation.text)) {
      const bool is_called = name.end() != std::string_view(site.operation.text).end() && *name.end() == '(';
      if (!is_called && std::ranges::binary_search(forms.operands, lang::name_token(name)) &&
          std::ranges::count(site.operands, name, &Operand::name) == 0)
        site.operands.push_back({std::string(name)});
    }
    return site;
  }

  RepairKind kind(const Forms& forms) const {
    if (!forms.guards.empty()) return RepairKind::kGuard;
    std::vector<lang::Token> lost;
    std::vector<lang::Token> gained;
    for (const Merged& one : part(bounds_)) {
      if (one.is_change() && is_name(one.token)) (one.mark == Mark::kAdded ? gained : lost).push_back(one.token);
    }
    if (!lost.empty() && std::ranges::is_permutation(lost, gained)) return RepairKind::kOrder;
    if (!scope_.is_function()) return RepairKind::kOther;

    const bool adds = !added_lines_.empty();
    const std::string line =
        to_lower(adds ? after_.line_text(added_lines_.front()) : before_.line_text(removed_lines_.front()));
    const std::vector<lang::Token>& changed = adds ? added_ : removed_;

    static const Words is_call{"("};
    const Range whole = adds ? after_.range_of_lines(added_lines_.front(), added_lines_.front() + 1)
                             : before_.range_of_lines(removed_lines_.front(), removed_lines_.front() + 1);
    const bool is_statement = (added_.empty() || removed_.empty()) && changed.size() + 1 >= whole.size();
    if (is_statement && std::ranges::any_of(lang::names_in(line), names_release)) return RepairKind::kRelease;
    if (is_statement && line.find('=') < line.find('(')) return RepairKind::kState;
    for (int i = repair_.begin; i < repair_.end && i + 1 < merged_.size(); ++i) {
      if (merged_[i].is_change() && is_name(merged_[i].token) && is_call(merged_[i + 1].token))
        return RepairKind::kCall;
    }
    return is_statement ? RepairKind::kOther : RepairKind::kExpression;
  }

  const Text& before_;
  const Text& after_;
  std::span<const Merged> merged_;
  Range repair_, bounds_;  // Into `merged_`.
  std::vector<lang::Token> removed_, added_;
  std::vector<int> removed_lines_, added_lines_;
  Scope scope_;  // Before the fix.
  bool is_whole_definition_ = false;
  int operation_ = 0;
};

}  // namespace

bool names_release(std::string_view name) {
  const std::string lower = to_lower(name);
  const auto has = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return lower.ends_with("_put") ||
         std::ranges::any_of(std::array{"free", "release", "close", "destroy", "delete", "unref", "unlock", "dispose"},
                             has);
}

std::vector<CutSite> cut_sites(const Text& before, const Text& after, std::span<const git::Hunk> hunks, size_t most) {
  const std::vector<Merged> merged = merge(before, after, hunks);
  const auto scope_of = [&](const Merged& one) {
    return (one.mark == Mark::kAdded ? after.scope_at(one.new_at) : before.scope_at(one.old_at)).name;
  };
  // Blocks that open or close along with other changes add nothing to those.
  const auto is_block = [](const Merged& one) { return one.token == kOpen || one.token == kClose; };
  const bool only_blocks =
      std::ranges::all_of(merged, [&](const Merged& one) { return !one.is_change() || is_block(one); });
  std::vector<Range> repairs;
  std::string scope;
  for (int i = 0; i < merged.size(); ++i) {
    if (!merged[i].is_change() || (is_block(merged[i]) && !only_blocks)) continue;
    std::string name = scope_of(merged[i]);
    if (repairs.empty() || i - repairs.back().end > kLongestGap || name != scope) repairs.push_back({i, i});
    repairs.back().end = i + 1;
    scope = std::move(name);
  }
  std::vector<CutSite> sites;
  for (const Range repair : std::span(repairs).first(std::min(repairs.size(), most)))
    sites.push_back(Cutter(before, after, merged, repair).cut());
  if (repairs.size() > most) sites.emplace_back();  // It stands for the rest, and no code can show it fixed.
  return sites;
}

}  // namespace tracevic::flaw
