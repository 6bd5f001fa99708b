#pragma once

// The one lexer. A Lexicon says where a language's comments and literals start and end, and all that reads text asks
// it. Each `skip_` function takes the offset at which a construct starts and returns the offset just past it, never
// past the text's end.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/lines.h"

namespace tracevic::lang {

/// How many bytes a judgement by spelling looks at, so that repeating it takes bounded work.
inline constexpr size_t kLongestLook = 256;

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline bool is_word_byte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return (byte | 0x20U) - 'a' < 26U || is_digit(c) || c == '_' || c == '$' || byte >= 0x80;
}

inline bool is_space(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

inline size_t skip_word(std::string_view text, size_t at) {
  while (at < text.size() && is_word_byte(text[at])) ++at;
  return at;
}

template <class... Words>
bool is_one_of(std::string_view word, Words... words) {
  return ((word == std::string_view(words)) || ...);
}

/// Whether `word` is in a list that is separated by spaces.
bool has_word(std::string_view list, std::string_view word);

/// Spelled as macros are by convention: a capital and no small letter.
bool is_capitals(std::string_view word);

/// Whether only blanks come before `at` on its line.
bool starts_line(std::string_view text, size_t at);

int count_newlines(std::string_view text);

/// The first run of word bytes, or nothing.
std::string_view first_word(std::string_view text);

/// The first offset from `at` on that holds one of `kBytes`, or the text's size.
template <char... kBytes>
size_t find_any(std::string_view text, size_t at) {
  using Block = char __attribute__((vector_size(16)));
  for (; at + sizeof(Block) <= text.size(); at += sizeof(Block)) {
    Block block;
    __builtin_memcpy(&block, text.data() + at, sizeof(Block));
    const auto hits = ((block == kBytes) | ...);
    unsigned long long halves[2];
    __builtin_memcpy(halves, &hits, sizeof(Block));
    if (halves[0] != 0) return at + __builtin_ctzll(halves[0]) / 8;
    if (halves[1] != 0) return at + 8 + __builtin_ctzll(halves[1]) / 8;
  }
  while (at < text.size() && ((text[at] != kBytes) && ...)) ++at;
  return at;
}

struct Lexeme {
  enum class Kind : uint8_t {
    kName,
    kTypeWord,   ///< `int`, `unsigned`, ...
    kTagWord,    ///< `struct`, `union`, `enum`
    kQualifier,  ///< `const`, `static`, ...
    kKeyword,    ///< Any other keyword of C. Those of C++ alone are names.
    kNumber,     ///< Or a character.
    kString,
    kSign,
    kDirective,  ///< A whole directive.
  };

  std::string_view text;
  Kind kind;
  bool spaced;  ///< White space or a comment comes before it.
  int line;
  int indent;  ///< Of its line, in columns.

  bool is(char sign) const { return text.size() == 1 && text.front() == sign; }
  bool is_name() const { return kind == Kind::kName; }
  bool is_word() const { return kind <= Kind::kKeyword; }
  bool opens() const { return is('(') || is('[') || is('{'); }
  bool closes() const { return is(')') || is(']') || is('}'); }
  bool assigns() const;
  int last_line() const;
};

/// A language's keywords, for quick look-up by their hashed tokens.
class Keywords {
 public:
  explicit Keywords(std::string_view list);
  bool contains(Token token) const;

 private:
  std::array<Token, 1024> table_{};  // By the top bits of the token, with linear probing.
};

/// The lexical rules of a language.
struct Lexicon {
  /// Returns `at` itself if no comment starts there. A line comment ends before its newline.
  size_t (*skip_comment)(std::string_view text, size_t at);
  /// Returns `at` itself if no string or character starts there.
  size_t (*skip_literal)(std::string_view text, size_t at);
  size_t (*skip_directive)(std::string_view text, size_t at);
  Lexeme::Kind (*word_kind)(std::string_view word);
  Keywords keywords;             ///< The words that lines compare as syntax, not as names.
  std::string_view import_word;  ///< What an import's line starts with.
};
extern const Lexicon kCLexicon;

/// C's comments.
size_t skip_comment(std::string_view text, size_t at);
/// C's string, raw string or character at a quote. A string left open ends with its line; a lone apostrophe is one
/// byte.
size_t skip_literal(std::string_view text, size_t at);
/// A string that ends with its line if it is left open, and in which a backslash escapes.
size_t skip_string(std::string_view text, size_t at);
/// Whether a backslash joins the newline at `at` to the next line.
bool is_continued(std::string_view text, size_t at);

/// The tokens of a text, without its comments. They point into `text`. Any bytes are accepted.
std::vector<Lexeme> tokenize(std::string_view text, const Lexicon& lexicon, bool joins_directives = true);

/// The tokens as written, with white space folded and comments dropped.
std::string spell(std::span<const Lexeme> tokens);

}  // namespace tracevic::lang
