#pragma once

// The one lexer. A Lexicon says where a language's comments and literals start and end, and all that reads text asks
// it. Each `skip_` function takes the offset at which a construct starts and returns the offset just past it, never
// past the text's end.

#include <algorithm>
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

inline constexpr int kTabWidth = 8;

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

/// The size of a byte order mark at the start of `text`, or 0.
inline size_t mark_size(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

/// Whether `word` is in a list that is separated by spaces.
bool has_word(std::string_view list, std::string_view word);

/// Spelled as macros are by convention: a capital and no small letter.
bool is_capitals(std::string_view word);

/// Whether only blanks come before `at` on its line.
bool starts_line(std::string_view text, size_t at);

int count_newlines(std::string_view text);

/// Gives the line of an offset, counting only from the one asked before.
class LineCounter {
 public:
  int line_of(std::string_view text, size_t at) {
    line_ += at >= counted_ ? count_newlines(text.substr(counted_, at - counted_))
                            : -count_newlines(text.substr(at, counted_ - at));
    counted_ = at;
    return line_;
  }

 private:
  size_t counted_ = 0;
  int line_ = 0;
};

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
    kKeyword,    ///< Any other keyword. Those of C++ alone are names.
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
  bool contains(std::string_view word) const { return contains(name_token(word) & ~3U); }

 private:
  std::array<Token, 1024> table_{};  // By the top bits of the token, with linear probing.
};

/// Returns the offset just past what starts at `at`, or `at` itself if nothing of the kind starts there.
using Skip = size_t (*)(std::string_view text, size_t at);

/// The lexical rules of a language. A comment or a literal starts with one of the bytes that `may_enclose` accepts.
struct Lexicon {
  Skip skip_comment;  ///< A line comment ends before its newline.
  Skip skip_literal;
  Skip skip_directive;  ///< Null if the language has no preprocessor.
  /// Null if all that matters of a word is whether it is a keyword.
  Lexeme::Kind (*word_kind)(std::string_view word);
  Keywords keywords;              ///< The words that lines compare as syntax, not as names.
  std::string_view import_words;  ///< What an import's line starts with.
  bool has_characters;            ///< Apostrophes enclose a character, not a string.
  /// If not empty, indentation makes the blocks, and these words start a definition.
  std::string_view indented_definitions;

  /// How lines that are cut from a file learn whether they are in a comment or a string.
  enum class Contexts { kStored, kGuessed, kNotNeeded };
  Contexts contexts = Contexts::kStored;

  bool indents() const { return !indented_definitions.empty(); }
};
extern const Lexicon kCLexicon;

inline bool may_enclose(char c) {
  return c == '/' || c == '"' || c == '\'' || c == '#' || c == '`';
}

/// The offset of the next byte that may start a comment or a literal, or that is one of `kOthers`.
template <char... kOthers>
size_t find_enclosing_or(std::string_view text, size_t at) {
  return find_any<'/', '"', '\'', '#', '`', kOthers...>(text, at);
}

/// Past the comment or literal at `at`, or else past that one byte.
inline size_t skip_enclosed(const Lexicon& lexicon, std::string_view text, size_t at) {
  const size_t end = lexicon.skip_comment(text, at);
  return end != at ? end : std::max(at + 1, lexicon.skip_literal(text, at));
}

/// One for each line of a whole file, and one more if it ends in a newline.
std::vector<LineContext> line_contexts(std::string_view text, const Lexicon& lexicon);

// Parts from which lexicons are made.

/// C's comments, in which a backslash continues `//` on the next line.
size_t skip_comment(std::string_view text, size_t at);
/// `//` to the end of the line, and `/* */`.
size_t skip_plain_comment(std::string_view text, size_t at);
/// C's string, raw string or character. A string left open ends with its line; a lone apostrophe is one byte.
size_t skip_literal(std::string_view text, size_t at);
/// A string that the quote at `at` encloses. A backslash escapes, and one left open ends with its line.
size_t skip_string(std::string_view text, size_t at);
/// A string of any number of lines that starts and ends with the `quote` at `at`. A backslash escapes.
size_t skip_long_string(std::string_view text, size_t at, std::string_view quote);
/// Just past the first `closing` from `at` on, or the text's size.
size_t skip_past(std::string_view text, size_t at, std::string_view closing);
/// Whether a backslash joins the newline at `at` to the next line.
bool is_continued(std::string_view text, size_t at);

/// The tokens of a text, without its comments. They point into `text`. Any bytes are accepted.
std::vector<Lexeme> tokenize(std::string_view text, const Lexicon& lexicon, bool joins_directives = true);

/// The tokens as written, with white space folded and comments dropped.
std::string spell(std::span<const Lexeme> tokens);

}  // namespace tracevic::lang
