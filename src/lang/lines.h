#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/language.h"

namespace tracevic::lang {

/// A hash of a token's text, with its class in the lowest two bits.
using Token = uint32_t;
enum class TokenClass : uint8_t {
  kSyntax,  // An operator or a keyword.
  kNumber,
  kName,
  kWord,  // In a string or a comment.
};

inline TokenClass class_of(Token token) {
  return static_cast<TokenClass>(token & 3U);
}
/// The token that `text` is when it stands in code as an identifier.
Token name_token(std::string_view text);
/// How much sharing this token says about two lines; 1 for an identifier.
float token_weight(Token token);
float total_weight(std::span<const Token> tokens);

/// What the text above a line says about it.
struct LineContext {
  uint32_t carried = 0;    ///< How many of its bytes are in a comment or a string that is open as it starts.
  uint16_t depth = 0;      ///< As Lines::depth.
  uint8_t level = 0;       ///< Where indentation is code: 1 + its depth in its definition, if it starts a statement.
  uint8_t in_comment = 0;  ///< Whether the carried bytes are a comment.
};

/// One for each line of a whole file, for lines that will be cut from it. Empty where the lexer guesses instead (C,
/// whose trained features rest on the guess) or needs nothing (an unknown language).
std::vector<LineContext> excerpt_contexts(std::string_view text, const Language& language);

/// Runs of lines cut from a file.
struct Excerpt {
  std::string_view text;
  std::span<const LineContext> contexts;  ///< From `excerpt_contexts`, for these lines.
  /// The first line of each run, so that a comment left open in one run does not swallow the next.
  std::span<const int32_t> run_starts;
};

/// Text cut into lines, and each line into tokens. Layout gives no tokens: white space, the braces of blocks, line
/// continuations and comments beside code. A line that is only a comment has its words as tokens. The text must outlive
/// this object.
class Lines {
 public:
  Lines() = default;
  /// A whole file, lexed exactly, with every token.
  Lines(std::string_view text, const Language& language);
  /// Lines as history compares them. Each keeps at most 96 tokens, which bounds the cost of a comparison. Where
  /// indentation is code, each statement starts with a token for its level.
  Lines(const Excerpt& excerpt, const Language& language);
  /// A whole file with the tokens that its excerpts have, for comparing it with deltas.
  static Lines as_excerpt(std::string_view text, const Language& language);

  int size() const { return static_cast<int>(lines_.size()) - 1; }
  /// Without its line ending.
  std::string_view text(int line) const;
  std::span<const Token> tokens(int line) const { return tokens(line, line + 1); }
  std::span<const Token> tokens(int first, int end) const {
    return {tokens_.data() + lines_[first].first_token, tokens_.data() + lines_[end].first_token};
  }
  /// Equal for lines with equal tokens.
  uint32_t hash(int line) const { return lines_[line].hash; }
  /// A bit for each name, number and word: lines that share none have no bit in common, barring collisions.
  uint64_t signature(int line) const { return lines_[line].signature; }
  bool holds(uint32_t line_hash) const { return std::ranges::find(lines_, line_hash, &Line::hash) != lines_.end(); }
  bool is_comment(int line) const { return lines_[line].is_comment; }
  bool is_code(int line) const { return !is_comment(line) && !tokens(line).empty(); }
  /// How many blocks are open at the line's first token: by braces, or by indentation in Python. For whole files.
  int depth(int line) const { return lines_[line].depth; }
  bool is_import(int line) const;
  bool is_directive(int line) const;

  size_t bytes() const { return lines_.size() * sizeof(Line) + tokens_.size() * sizeof(Token); }

 private:
  struct Line {
    uint64_t signature = 0;
    uint32_t offset = 0;
    uint32_t first_token = 0;
    uint32_t hash = 0;
    uint16_t depth = 0;
    bool is_comment = false;
  };

  void read(const Excerpt& excerpt, bool for_history);

  std::string_view text_;
  const Lexicon* lexicon_ = nullptr;
  std::vector<Line> lines_{Line{}};  // With one more at the end, which closes the last.
  std::vector<Token> tokens_;
};

/// The identifiers in `text`, in order, with their tokens' spelling.
std::vector<std::string_view> names_in(std::string_view text);

}  // namespace tracevic::lang
