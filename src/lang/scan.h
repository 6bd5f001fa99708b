#pragma once

// The lexical rules of C and C++ that the outline, the tokeniser and the macro reader share. Each `skip_` function
// takes the offset at which a construct starts and returns the offset just past it, never past the text's end.

#include <cstddef>
#include <string_view>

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

/// Spelled as macros are by convention: a capital and no small letter.
bool is_capitals(std::string_view word);

/// `at` itself if no comment starts there. A line comment ends before its newline.
size_t skip_comment(std::string_view text, size_t at);

/// A string, raw string or character literal. A string left open ends with its line; a lone apostrophe is one byte.
size_t skip_literal(std::string_view text, size_t at);

/// Whether only blanks come before `at` on its line.
bool starts_line(std::string_view text, size_t at);

int count_newlines(std::string_view text);

/// The first run of word bytes, or nothing.
std::string_view first_word(std::string_view text);

struct Directive {
  enum class Kind { kIf, kIfZero, kElif, kElse, kEndif, kDefine, kInclude, kOther };

  Kind kind;
  std::string_view operand;  ///< All after the directive's name and blanks, continuation lines included.
  size_t end;                ///< Of the newline that ends it.

  bool opens() const { return kind == Kind::kIf || kind == Kind::kIfZero; }
  bool alternates() const { return kind == Kind::kElif || kind == Kind::kElse; }
};

/// The directive whose `#` is at `at`.
Directive read_directive(std::string_view text, size_t at);

/// The offset of the next directive's `#` outside comments and literals, or the text's size.
size_t find_directive(std::string_view text, size_t at);

/// Skips the rest of a conditional's arm and the directive that ends it; with `all_arms`, up to the `#endif`.
size_t skip_arm(std::string_view text, size_t at, bool all_arms);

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

}  // namespace tracevic::lang
