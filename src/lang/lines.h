#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

/// Text cut into lines, and each line into tokens by the rules of C. Layout leaves no trace: white space, braces, line
/// continuations and comments beside code give no tokens. A line that is only a comment has its words as tokens.
class Lines {
 public:
  Lines() = default;
  /// `text` must outlive this object. It may be runs cut from a file; `run_starts` then holds the first line of each,
  /// in order, so that a comment left open in one run does not swallow the next.
  explicit Lines(std::string_view text, std::span<const int32_t> run_starts = {});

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

  size_t bytes() const { return lines_.size() * sizeof(Line) + tokens_.size() * sizeof(Token); }

 private:
  struct Line {
    uint64_t signature = 0;
    uint32_t offset = 0;
    uint32_t first_token = 0;
    uint32_t hash = 0;
    bool is_comment = false;
  };

  std::string_view text_;
  std::vector<Line> lines_{Line{}};  // With one more at the end, which closes the last.
  std::vector<Token> tokens_;
};

/// The identifiers in `text`, in order, with their tokens' spelling.
std::vector<std::string_view> names_in(std::string_view text);

}  // namespace tracevic::lang
