#pragma once

// Decides a site's state from the way that one of its forms lies over a text.

#include "flaw/flaw.h"
#include "flaw/form.h"

namespace tracevic::flaw {

/// One copy of a site.
struct Match {
  const Form* form = nullptr;
  Form::Place place;
  std::shared_ptr<const Alignment> alignment;
  bool is_named = false;  // It is in a function that has the name of the site's.
  State state = State::kAbsent;
  /// The repair is plainly missing and the operands are still used there, though perhaps by other code.
  bool lacks_repair = false;
  bool seems_reworded = false;  // As in Finding.
  Range gap;                    // Of the place: between the kept code above the repair and that below.
  std::vector<int> shown;       // The positions in the place that show the state, the main one first.
};

/// The copies of a site in a text, the likeliest first.
std::vector<Match> match_site(const Forms& forms, const Text& text, Search search);

/// Whether the forms call the text before the fix vulnerable, and the text after it fixed.
bool tell_apart(const Forms& forms, const Text& before, const Text& after);

/// The other places in `text` that the site could be taken for. The site itself is at `own`, if anywhere.
std::vector<Form> twins_in(const Form& form, const Text& text, int own = -1);

/// The form that the site has where `match` found it without the repair.
Form form_at(const Match& match, const Text& text);

/// `line` counts from 0.
SourceLine source_line(const lang::Lines& lines, int line);
inline SourceLine source_line(const Text& text, int line) {
  return source_line(text.lines(), line);
}

/// How many tokens of unchanged code a form has on each side of the repair.
constexpr int kContext = 50;

}  // namespace tracevic::flaw
