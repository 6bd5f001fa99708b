#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"
#include "lang/lines.h"

namespace tracevic::change {

/// A commit message without what could give the answer away: trailers, commit ids with what follows them, links, and
/// quoted phrases, which may be subjects. The ranker reads only this.
std::string blind(std::string_view message);

/// A `Fixes:` line that starts with a commit id, as in `Fixes: 54a4f0239f2e ("net: add a flag")`.
struct Trailer {
  std::string id;       // As written. It may name no commit here.
  std::string subject;  // On one line; empty if none is quoted.

  bool operator==(const Trailer&) const = default;
};
std::vector<Trailer> trailers_in(std::string_view message);

enum class Declarations {
  kTrailers,  // `Fixes:` lines.
  kAll,       // Also "This reverts commit X" and prose such as "introduced in X".
};

/// The commits that a message blames, in its order. Ids that name no single commit here are left out.
std::vector<git::ObjectId> declared_commits(git::Repository& repository, std::string_view message, Declarations which);

/// The words of a text in order, in lower case and without endings, as hashes. An identifier gives its parts.
std::vector<lang::Token> words_of(std::string_view text);

/// A sorted set of tokens.
class TokenSet {
 public:
  TokenSet() = default;
  explicit TokenSet(std::vector<lang::Token> tokens);

  bool contains(lang::Token token) const { return std::ranges::binary_search(tokens_, token); }
  bool meets(const TokenSet& other) const;
  auto begin() const { return tokens_.begin(); }
  auto end() const { return tokens_.end(); }
  size_t size() const { return tokens_.size(); }

 private:
  std::vector<lang::Token> tokens_;
};

/// A blinded message, ready to compare.
struct Wording {
  explicit Wording(std::string_view blinded = {});

  std::vector<lang::Token> subject_words;  // In order.
  TokenSet subject;
  TokenSet words;       // Of subject and body.
  TokenSet names;       // Whole identifiers, as they would be tokens of code.
  TokenSet code_names;  // Those that are spelled as no word is: with an underscore, an inner capital or "()".
  TokenSet topic;       // The words before a colon in the subject.

  size_t bytes() const {
    return sizeof(Wording) + sizeof(lang::Token) * (3 * subject.size() + words.size() + 2 * names.size());
  }
};

}  // namespace tracevic::change
