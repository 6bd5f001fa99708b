#include "lang/lines.h"

#include <array>

#include "base/text.h"
#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

constexpr size_t kMostTokensInLine = 96;
constexpr size_t kLongestComment = 384;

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

/// Cuts one line after another into hashed tokens.
class Scanner {
 public:
  Scanner(const Lexicon& lexicon, bool for_history, std::vector<Token>& tokens)
      : lexicon_(lexicon),
        for_history_(for_history),
        guesses_(for_history && lexicon.contexts == Lexicon::Contexts::kGuessed),
        tokens_(tokens) {}

  bool guesses() const { return guesses_; }

  /// For a line with no context: it is in a comment if one was left open in its run, or if it looks so.
  LineContext guess_context(std::string_view line, bool starts_run) {
    if (starts_run) left_open_ = false;
    if (!left_open_ && !continues_comment(line)) return {};
    const size_t close = line.find("*/");
    if (close != std::string_view::npos) left_open_ = false;
    return {.carried = static_cast<uint32_t>(close == std::string_view::npos ? line.size() : close + 2),
            .in_comment = 1};
  }

  /// Appends the line's tokens. Returns whether the line is only a comment, whose words it then appends.
  bool scan(std::string_view line, LineContext context) {
    const size_t first = tokens_.size();
    const std::string_view carried = line.substr(0, context.carried);
    end_ = first + (for_history_ ? kMostTokensInLine : line.size());
    comment_ = {};
    context.in_comment != 0 ? note_comment(carried) : add<kString>(carried);
    add<kCode>(line.substr(guesses_ ? carried.size() : std::max(carried.size(), mark_size(line))));
    if (tokens_.size() > first || comment_.empty()) return false;
    for (const std::string_view word : names_in(comment_.substr(0, kLongestComment)))
      tokens_.push_back(make_token(word, TokenClass::kWord));
    return true;
  }

 private:
  enum Within { kCode, kCharacter, kString };

  /// Whether a brace or a backslash is a token here. Where comments are guessed, so are strings, and neither ever is.
  bool is_significant(char c, char next, Within within) const {
    if (guesses_ || is_space(c)) return false;
    return c == '\\' ? next != '\0' && next != '\r' : within != kCode || lexicon_.indents();
  }

  template <Within kWithin>
  void add(std::string_view text) {
    // In Python and JavaScript, a string of one word is mostly a key, and `{...}` in a string is mostly code. History
    // counts both as names.
    const bool may_hold_names = kWithin == kString && !lexicon_.has_characters;
    bool holds_names = may_hold_names && for_history_ && text.size() > 2 && skip_word(text, 1) == text.size() - 1;
    for (size_t at = 0; at < text.size();) {
      const char c = text[at];
      const Letter letter = letter_of(c);
      const char next = at + 1 < text.size() ? text[at + 1] : '\0';
      if (letter == Letter::kLayout && !is_significant(c, next, kWithin)) {
        at += c == '\\' && (next == '"' || next == '\\') ? 2 : 1;
        continue;
      }
      if (tokens_.size() >= end_) return;
      uint32_t hash = fold(0, c);
      if (letter >= Letter::kDigit) {
        while (++at < text.size() && letter_of(text[at]) >= Letter::kDigit) hash = fold(hash, text[at]);
        const bool is_text = kWithin == kString && !holds_names;
        tokens_.push_back(make_token(hash, is_text ? TokenClass::kWord : class_of_word(hash, letter)));
      } else if (const size_t end = kWithin == kCode && may_enclose(c) ? add_enclosed(text, at) : at; end != at) {
        at = end;
      } else {
        if (may_hold_names && (c == '{' || c == '}')) holds_names = for_history_ && c == '{';
        // Which quotes enclose a string is a matter of style.
        if (may_hold_names && c == '\'' && text.front() == c && (at == 0 || next == '\0')) hash = fold(0, '"');
        if (letter_of(next) == Letter::kSymbol && is_two_letter_operator(c, next)) hash = fold(hash, text[++at]);
        tokens_.push_back(make_token(hash, TokenClass::kSyntax));
        ++at;
      }
    }
  }

  TokenClass class_of_word(uint32_t hash, Letter first) const {
    if (first == Letter::kDigit) return TokenClass::kNumber;
    return lexicon_.keywords.contains(make_token(hash, TokenClass::kSyntax)) ? TokenClass::kSyntax : TokenClass::kName;
  }

  /// Reads the comment or literal at `at`, if there is one, and returns its end.
  size_t add_enclosed(std::string_view text, size_t at) {
    const char before = at > 0 ? text[at - 1] : ' ';
    if (const size_t end = lexicon_.skip_comment(text, at); end != at) {
      const bool is_block = text.substr(at, 2) == "/*";
      // With no context, `dir/*` is more likely to be inside a string or a comment than to start one.
      if (guesses_ && is_block && letter_of(before) >= Letter::kDigit) return at;
      const std::string_view inside = text.substr(at, end - at).substr(is_block ? 2 : 0);
      left_open_ = is_block && !inside.ends_with("*/");
      note_comment(inside);
      return end;
    }
    if (guesses_ && (text[at] != '"' || before == '\'')) return at;
    const std::string_view literal =
        text.substr(at, (guesses_ ? skip_string(text, at) : lexicon_.skip_literal(text, at)) - at);
    literal.starts_with('\'') && lexicon_.has_characters ? add<kCharacter>(literal) : add<kString>(literal);
    return at + literal.size();
  }

  void note_comment(std::string_view inside) {
    comment_ = inside.substr(0, inside.size() - (inside.ends_with("*/") ? 2 : 0));
  }

  const Lexicon& lexicon_;
  bool for_history_;
  bool guesses_;
  std::vector<Token>& tokens_;
  size_t end_ = 0;            // The size at which the current line has all the tokens that it may.
  std::string_view comment_;  // The current line's last.
  bool left_open_ = false;
};

}  // namespace

Keywords::Keywords(std::string_view list) {
  for (const std::string_view word : split(list, ' ')) {
    const Token token = make_token(word, TokenClass::kSyntax);
    size_t place = token >> 22U;
    while (table_[place] != 0) place = (place + 1) % table_.size();
    table_[place] = token;
  }
}

bool Keywords::contains(Token token) const {
  size_t place = token >> 22U;
  while (table_[place] != 0 && table_[place] != token) place = (place + 1) % table_.size();
  return table_[place] != 0;
}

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

Lines::Lines(std::string_view text, const Language& language) : text_(text), lexicon_(&language.lexicon) {
  read({text, line_contexts(text, language.lexicon)}, false);
}

Lines::Lines(const Excerpt& excerpt, const Language& language) : text_(excerpt.text), lexicon_(&language.lexicon) {
  read(excerpt, true);
}

Lines Lines::as_excerpt(std::string_view text, const Language& language) {
  return {Excerpt{text, excerpt_contexts(text, language)}, language};
}

void Lines::read(const Excerpt& excerpt, bool for_history) {
  lines_.clear();
  lines_.reserve(text_.size() / 24 + 2);
  tokens_.reserve(text_.size() / 5);
  Scanner scanner(*lexicon_, for_history, tokens_);
  auto next_run = excerpt.run_starts.begin();
  for (std::string_view rest = text_; !rest.empty();) {
    const auto run = next_run;
    while (next_run != excerpt.run_starts.end() && *next_run <= lines_.size()) ++next_run;
    Line line{.offset = static_cast<uint32_t>(text_.size() - rest.size()),
              .first_token = static_cast<uint32_t>(tokens_.size())};
    const std::string_view text = take_until(rest, '\n');
    const LineContext context = scanner.guesses()                         ? scanner.guess_context(text, run != next_run)
                                : lines_.size() < excerpt.contexts.size() ? excerpt.contexts[lines_.size()]
                                                                          : LineContext();
    line.depth = context.depth;
    if (for_history && context.level != 0)
      tokens_.push_back(make_token(fold(fold(0, '\n'), context.level), TokenClass::kSyntax));
    line.is_comment = scanner.scan(text, context);
    for (size_t i = line.first_token; i < tokens_.size(); ++i) {
      line.hash = line.hash * 31 + tokens_[i];
      line.signature |= static_cast<uint64_t>(class_of(tokens_[i]) != TokenClass::kSyntax) << (tokens_[i] >> 26U);
    }
    lines_.push_back(line);
  }
  lines_.push_back(
      {.offset = static_cast<uint32_t>(text_.size()), .first_token = static_cast<uint32_t>(tokens_.size())});
}

bool Lines::is_import(int line) const {
  const std::string_view whole = text(line);
  return !whole.empty() && has_word(lexicon_->import_words, whole.substr(0, skip_word(whole, 1)));
}

bool Lines::is_directive(int line) const {
  return lexicon_->skip_directive != nullptr && trim(text(line)).starts_with('#');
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
