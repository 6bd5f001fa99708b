#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "git/repository.h"
#include "lang/language.h"
#include "lang/lines.h"
#include "lang/outline.h"

namespace tracevic::flaw {

/// Stand for the start and the end of a block, whether braces or indentation mark it.
constexpr lang::Token kOpen = 4, kClose = 8;

/// How much a token says about a piece of code. Blocks say little, since styles differ on where braces go.
inline float weight_of(lang::Token token) {
  return token == kOpen || token == kClose ? 0.05F : lang::token_weight(token);
}

inline bool is_name(lang::Token token) {
  return lang::class_of(token) == lang::TokenClass::kName;
}

/// Token positions from `begin` up to `end`.
struct Range {
  int begin = 0, end = 0;

  int size() const { return end - begin; }
  bool holds(int position) const { return position >= begin && position < end; }
};

/// A definition, or with an empty name all the code between two of them.
struct Scope {
  std::string name;
  Range range;
  lang::Definition::Kind kind = lang::Definition::Kind::kDeclaration;

  bool is_function() const { return kind == lang::Definition::Kind::kFunction; }
};

/// Calls `receive(hash, position, is_shape)` for each run of tokens in `range`: every three by their spelling, and
/// every eight by their shape, in which all names are alike.
template <class Receive>
void for_each_run(const std::vector<lang::Token>& tokens, Range range, const Receive& receive) {
  constexpr int kShapeLength = 8;
  uint32_t shape = 0;
  for (int at = range.begin; at + 2 < range.end; ++at) {
    receive(((tokens[at] * 0x9e3779b1U + tokens[at + 1]) * 0x85ebca6bU + tokens[at + 2]) * 0xc2b2ae35U, at, false);
    if (tokens[at] == kOpen || tokens[at] == kClose) continue;
    // Each token is shifted out of the hash again after kShapeLength more.
    shape = (shape << (32U / kShapeLength)) + (is_name(tokens[at]) ? 1 : tokens[at] >> 2U);
    receive(shape * 0xc2b2ae35U, at, true);
  }
}

/// Looks up where the runs of some tokens stand.
class RunIndex {
 public:
  RunIndex() = default;
  RunIndex(const std::vector<lang::Token>& tokens, Range range);

  /// Appends the positions of a run. Returns false, and appends nothing, if there are more than `most`.
  bool find(uint32_t hash, size_t most, std::vector<int>& positions) const;

 private:
  struct Entry {
    uint32_t hash;
    int position, next;
  };

  unsigned shift_ = 31;
  std::vector<int> heads_;
  std::vector<Entry> entries_;
};

/// A file's code as one run of tokens, without layout, comments or disabled code. Any thread may use it.
class Text {
 public:
  /// `path` chooses the language.
  Text(git::BlobPtr source, std::string_view path);

  const std::string& path() const { return path_; }
  const std::vector<lang::Token>& tokens() const { return tokens_; }
  std::span<const lang::Token> tokens(Range range) const {
    return std::span(tokens_).subspan(range.begin, range.size());
  }
  /// Whether a name is in the code. It may say so wrongly, about once in a hundred times.
  bool has(lang::Token name) const { return names_[(name >> 2U) & (names_.size() - 1)]; }
  const RunIndex& runs() const;

  /// Lines count from 0.
  const lang::Lines& lines() const { return lines_; }
  int line_count() const { return lines_.size(); }
  int line_of(int position) const;
  Range range_of_lines(int first, int end) const { return {line_starts_[first], line_starts_[end]}; }
  std::string_view line_text(int line) const { return lines_.text(line); }

  /// The definitions, in order.
  const std::vector<Scope>& scopes() const;
  /// Between definitions, one with no name that spans the file.
  Scope scope_at(int position) const;

  size_t bytes() const { return source_->size() + lines_.bytes() + 2 * sizeof(lang::Token) * tokens_.size(); }

 private:
  git::BlobPtr source_;
  std::string path_;
  const lang::Language& language_;
  lang::Lines lines_;
  std::vector<lang::Token> tokens_;
  std::vector<int> line_starts_;  // With one more at the end.
  std::vector<bool> names_;
  mutable std::once_flag outlined_, indexed_;
  mutable RunIndex runs_;
  mutable std::vector<Scope> scopes_;
};

}  // namespace tracevic::flaw
