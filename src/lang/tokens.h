#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tracevic::lang {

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

/// The tokens of C or C++ text, without its comments. They point into `text`. Any bytes are accepted.
std::vector<Lexeme> tokenize(std::string_view text);

/// The tokens as written, with white space folded and comments dropped.
std::string spell(std::span<const Lexeme> tokens);

}  // namespace tracevic::lang
