#include "lang/lines.h"

#include <array>

#include "base/text.h"

namespace tracevic::lang {
namespace {

// Later tokens of a line are ignored, which bounds the cost of comparing two lines.
constexpr size_t kMostTokensInLine = 96;

enum class Letter : uint8_t { kSymbol, kLayout, kDigit, kAlphabetic };

constexpr std::array<Letter, 256> kLetters = [] {
  std::array<Letter, 256> letters{};
  for (int c = 0; c < 256; ++c) {
    if (c <= ' ' || c == '{' || c == '}' || c == '\\') letters[c] = Letter::kLayout;
    if (c >= '0' && c <= '9') letters[c] = Letter::kDigit;
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 128) letters[c] = Letter::kAlphabetic;
  }
  return letters;
}();

constexpr Letter letter_of(char c) {
  return kLetters[static_cast<uint8_t>(c)];
}

constexpr uint32_t fold(uint32_t hash, char c) {
  return hash * 33 + static_cast<uint8_t>(c);
}

constexpr Token make_token(uint32_t hash, TokenClass kind) {
  hash *= 0x9e3779b1U;
  return ((hash ^ (hash >> 15U)) & ~3U) | static_cast<uint32_t>(kind);
}

constexpr Token make_token(std::string_view text, TokenClass kind) {
  uint32_t hash = 0;
  for (const char c : text) hash = fold(hash, c);
  return make_token(hash, kind);
}

/// Keywords by the top bits of their tokens, with linear probing.
constexpr std::array<Token, 1024> kKeywords = [] {
  std::array<Token, 1024> table{};
  for (const char* word :
       {"if",     "else",     "for",    "while",  "do",      "switch",  "case",     "default", "break", "goto",
        "return", "continue", "sizeof", "struct", "union",   "enum",    "typedef",  "static",  "const", "extern",
        "inline", "void",     "char",   "short",  "int",     "long",    "unsigned", "signed",  "float", "double",
        "bool",   "true",     "false",  "NULL",   "nullptr", "define",  "ifdef",    "ifndef",  "endif", "elif",
        "auto",   "class",    "this",   "std",    "include", "defined", "volatile", "register"}) {
    const Token token = make_token(word, TokenClass::kSyntax);
    size_t place = token >> 22U;
    while (table[place] != 0) place = (place + 1) % table.size();
    table[place] = token;
  }
  return table;
}();

Token name_or_keyword(uint32_t hash) {
  const Token token = make_token(hash, TokenClass::kSyntax);
  for (size_t place = token >> 22U; kKeywords[place] != 0; place = (place + 1) % kKeywords.size()) {
    if (kKeywords[place] == token) return token;
  }
  return token | static_cast<uint32_t>(TokenClass::kName);
}

bool is_two_letter_operator(char first, char second) {
  constexpr std::string_view kDoubled = "+-&|<>:";
  constexpr std::string_view kBeforeEquals = "=!<>+-*/&|^%";
  if (second == '=') return kBeforeEquals.find(first) != std::string_view::npos;
  return first == second ? kDoubled.find(first) != std::string_view::npos : first == '-' && second == '>';
}

/// Whether a line out of context is the inside of a block comment: " * text", but not "*p = 0;" or "* p = 0;".
bool continues_comment(std::string_view line) {
  size_t first = 0;
  while (first < line.size() && (line[first] == ' ' || line[first] == '\t')) ++first;
  if (first == line.size() || line[first] != '*') return false;
  const size_t after = line.find_first_not_of('*', first);
  if (after == std::string_view::npos || line[after] == '/') return true;
  return letter_of(line[after]) == Letter::kLayout && !trim(line).ends_with(';');
}

class Scanner {
 public:
  void forget_comment() { in_comment_ = false; }

  /// Appends the line's tokens. Returns whether they are a comment's.
  bool scan(std::string_view line, std::vector<Token>& tokens) {
    const size_t first = tokens.size();
    std::string_view comment;
    bool in_comment = in_comment_ || continues_comment(line);
    in_string_ = false;
    for (size_t at = 0; at < line.size();) {
      if (!in_comment) {
        at = scan_code(line, at, tokens, first + kMostTokensInLine);
        if (at >= line.size()) break;
        if (line[at + 1] == '/') {
          comment = line.substr(at);
          break;
        }
        in_comment_ = true;
        at += 2;
      }
      const size_t close = line.find("*/", at);
      comment = line.substr(at, close - at);
      if (close == std::string_view::npos) break;
      in_comment = in_comment_ = false;
      at = close + 2;
    }
    if (tokens.size() > first || comment.empty()) return false;
    for (const std::string_view word : names_in(comment.substr(0, 4 * kMostTokensInLine))) {
      tokens.push_back(make_token(word, TokenClass::kWord));
    }
    return true;
  }

 private:
  /// Reads up to the start of a comment or the end of the line, and returns where it stopped.
  size_t scan_code(std::string_view line, size_t at, std::vector<Token>& tokens, size_t most) {
    while (at < line.size()) {
      const char c = line[at];
      const Letter letter = letter_of(c);
      if (letter == Letter::kLayout) {
        at += c == '\\' && at + 1 < line.size() && (line[at + 1] == '"' || line[at + 1] == '\\') ? 2 : 1;
        continue;
      }
      if (tokens.size() >= most) return line.size();
      uint32_t hash = fold(0, c);
      if (letter != Letter::kSymbol) {
        while (++at < line.size() && letter_of(line[at]) >= Letter::kDigit) hash = fold(hash, line[at]);
        tokens.push_back(in_string_                 ? make_token(hash, TokenClass::kWord)
                         : letter == Letter::kDigit ? make_token(hash, TokenClass::kNumber)
                                                    : name_or_keyword(hash));
        continue;
      }
      const char next = at + 1 < line.size() ? line[at + 1] : '\0';
      // "dir/*" in a script or a makefile starts no comment.
      const bool after_word = at > 0 && letter_of(line[at - 1]) >= Letter::kDigit;
      if (c == '/' && !in_string_ && (next == '/' || (next == '*' && !after_word))) return at;
      if (c == '"' && (in_string_ || at == 0 || line[at - 1] != '\'')) in_string_ = !in_string_;
      if (letter_of(next) == Letter::kSymbol && is_two_letter_operator(c, next)) hash = fold(hash, line[++at]);
      tokens.push_back(make_token(hash, TokenClass::kSyntax));
      ++at;
    }
    return at;
  }

  bool in_comment_ = false;
  bool in_string_ = false;
};

}  // namespace

Token name_token(std::string_view text) {
  return make_token(text, TokenClass::kName);
}

float token_weight(Token token) {
  constexpr std::array<float, 4> kWeights{0.25F, 0.6F, 1.0F, 0.5F};
  return kWeights[token & 3U];
}

float total_weight(std::span<const Token> tokens) {
  float total = 0;
  for (const Token token : tokens) total += token_weight(token);
  return total;
}

Lines::Lines(std::string_view text, std::span<const int32_t> run_starts) : text_(text) {
  lines_.clear();
  lines_.reserve(text.size() / 24 + 2);
  tokens_.reserve(text.size() / 5);
  Scanner scanner;
  for (std::string_view rest = text; !rest.empty();) {
    for (; !run_starts.empty() && run_starts.front() <= lines_.size(); run_starts = run_starts.subspan(1)) {
      scanner.forget_comment();
    }
    Line line{.offset = static_cast<uint32_t>(text.size() - rest.size()),
              .first_token = static_cast<uint32_t>(tokens_.size())};
    line.is_comment = scanner.scan(take_until(rest, '\n'), tokens_);
    for (size_t i = line.first_token; i < tokens_.size(); ++i) {
      line.hash = line.hash * 31 + tokens_[i];
      line.signature |= static_cast<uint64_t>(class_of(tokens_[i]) != TokenClass::kSyntax) << (tokens_[i] >> 26U);
    }
    lines_.push_back(line);
  }
  lines_.push_back(
      {.offset = static_cast<uint32_t>(text.size()), .first_token = static_cast<uint32_t>(tokens_.size())});
}

std::string_view Lines::text(int line) const {
  std::string_view whole = text_.substr(lines_[line].offset, lines_[line + 1].offset - lines_[line].offset);
  while (whole.ends_with('\n') || whole.ends_with('\r')) whole.remove_suffix(1);
  return whole;
}

std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t first = at;
    while (at < text.size() && letter_of(text[at]) >= Letter::kDigit) ++at;
    if (at > first && letter_of(text[first]) == Letter::kAlphabetic) names.push_back(text.substr(first, at - first));
  }
  return names;
}

}  // namespace tracevic::lang
