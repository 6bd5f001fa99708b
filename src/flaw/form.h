#pragma once

// Finds a site's code in any text.
//
// A Form is the code around a site with the repair written into it: every token is marked as kept, removed or added.
// Rare runs of tokens, by their spelling and by their shape alone, vote for the places where it may be. At each place
// the form is aligned with the text once, and the alignment shows which removed and which added tokens are there.

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "base/cache.h"
#include "flaw/guards.h"

namespace tracevic::flaw {

/// One token of a form.
struct Piece {
  enum class Mark : uint8_t { kKept, kRemoved, kAdded, kOtherSite };

  lang::Token token = 0;
  Mark mark = Mark::kKept;
  bool in_operation = false;
  bool in_guard = false;     // It is part of a guard that the repair adds or changes.
  bool starts_line = false;  // In the fixed code.
  bool is_known = false;     // It is an added name that the file had before the fix.
};

/// A form laid over one place in a text. Positions count from the start of the place.
struct Alignment {
  static constexpr int kNone = -1;

  std::vector<lang::Token> tokens;  // Of the place, with renamed names put back as the form has them.
  std::vector<int> position_of;     // For each piece.
  std::vector<int> piece_at;        // For each position.
  float fit = 0;                    // The share of the form that is there, as before the repair or as after it.
  float found = 0;                  // The weight of that share.

  /// Any code has some of a form's tokens somewhere, so one that is aligned alone shows nothing.
  bool is_in_run(int position) const {
    const auto is_aligned = [&](int at) { return at >= 0 && at < piece_at.size() && piece_at[at] != kNone; };
    return position != kNone && (is_aligned(position - 1) || is_aligned(position + 1));
  }
  size_t bytes() const { return 8 * tokens.size() + 4 * position_of.size(); }
};

class Form {
 public:
  struct Landmark {
    uint32_t hash;
    int offset;  // From the start of the form.
    float weight;
    bool is_shape;
  };

  /// A stretch of a text that may hold the form.
  struct Place {
    Scope scope;
    Range range;
    float votes = 0;
  };

  Form(std::vector<Piece> pieces, std::string scope_name);

  /// Says that the form stands at `range` of `text`, whose surroundings then help to find it.
  void add_landmarks(const Text& text, Range range);

  /// The likeliest few places among `runs`, if they get at least this share of the votes that its own code would.
  std::vector<Place> places_in(const Text& text, const RunIndex& runs, float least_share) const;
  std::shared_ptr<const Alignment> align(const Text& text, Range place) const;

  const std::vector<Piece>& pieces() const { return pieces_; }
  const std::string& scope_name() const { return scope_name_; }
  const std::vector<Landmark>& landmarks() const { return landmarks_; }

 private:
  std::vector<Piece> pieces_;
  std::string scope_name_;
  std::vector<lang::Token> names_;  // Sorted.
  std::vector<Landmark> landmarks_;
  float own_votes_ = 0;  // What the form gets from its own code.
  // By the hash of a place, since many revisions of a file have the same one.
  std::shared_ptr<Cache<Alignment>> aligned_ = std::make_shared<Cache<Alignment>>(256U << 10U);
};

/// All that is needed to judge one site.
struct Forms {
  std::vector<Form> known;                                  // The one at the fix, then older ones.
  std::vector<Form> twins;                                  // Code that resembles the site and is not the site.
  std::shared_ptr<const std::set<std::string>> neighbours;  // The names of all that the fix's files define.
  std::vector<Guard> guards;                                // Those that the repair adds.
  std::vector<Guard> old_guards;                            // Those that stood there before.
  std::vector<lang::Token> before, after;                   // The code of the form at the fix, exactly.
  std::vector<lang::Token> added;
  std::vector<lang::Token> operands;    // Sorted, like the next two.
  std::vector<lang::Token> brought;     // The names that the repair brings into its function.
  std::vector<lang::Token> vocabulary;  // The names of that function before the fix.
};

/// The distinct names among `tokens`, sorted.
std::vector<lang::Token> names_among(std::span<const lang::Token> tokens);

/// For each piece, the position of its token in the best alignment with `tokens`. Names for which `may_stand_in` is
/// true can take the place of other names.
std::vector<int> align_pieces(std::span<const Piece> pieces, std::span<const lang::Token> tokens,
                              const std::vector<bool>& may_stand_in = {});

}  // namespace tracevic::flaw
