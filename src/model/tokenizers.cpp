#include "model/tokenizers.h"

#define PCRE2_CODE_UNIT_WIDTH 8

#include <fmt/core.h>
#include <pcre2.h>
#include <nlohmann/json.hpp>

#include <cstdint>

#include "base/error.h"
#include "base/text.h"

namespace tracevic::model {
namespace {

enum class Letter : uint8_t { kGap, kLower, kUpper, kDigit, kOperator, kOther };

Letter classify(std::string_view text, size_t at) {
  const unsigned char letter = at < text.size() ? text[at] : ' ';
  if ((letter >= 'a' && letter <= 'z') || letter >= 128) return Letter::kLower;
  if (letter >= 'A' && letter <= 'Z') return Letter::kUpper;
  if (letter >= '0' && letter <= '9') return Letter::kDigit;
  if (letter <= ' ' || letter == '_') return Letter::kGap;
  return std::string_view("+-<>=!&|*/%^:").find(letter) == std::string_view::npos ? Letter::kOther : Letter::kOperator;
}

bool joins_previous(std::string_view text, size_t at) {
  const Letter before = classify(text, at - 1);
  switch (classify(text, at)) {
    case Letter::kLower:
      return before == Letter::kLower || before == Letter::kUpper;
    case Letter::kUpper:
      return before == Letter::kUpper && classify(text, at + 1) != Letter::kLower;
    case Letter::kDigit:
      return before == Letter::kDigit;
    case Letter::kOperator:
      return before == Letter::kOperator &&
             (text[at] == '=' || text[at] == text[at - 1] || text.substr(at - 1, 2) == "->");
    default:
      return false;
  }
}

// No merge crosses the edge of a word: an English contraction; a run of letters, of digits or of other signs, each
// with one blank before it; or white space.
constexpr std::string_view kWord = R"('(?:[sdmt]|ll|ve|re)| ?(?:\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+)|\s+(?!\S)|\s+)";

// Merging takes time quadratic in a word's length, and only the first few dozen tokens of a text are used.
constexpr size_t kLongestWord = 4096;

uint64_t pair_key(int left, int right) {
  return static_cast<uint64_t>(left) << 32U | static_cast<uint32_t>(right);
}

/// The vocabulary spells a printable Latin-1 byte as itself, and the others as the letters from U+0100 on.
std::vector<std::string> byte_spellings() {
  std::vector<std::string> spellings;
  unsigned spare = 256;
  for (unsigned byte = 0; byte < 256; ++byte) {
    const bool printable = (byte > ' ' && byte < 127) || (byte > 160 && byte != 173);
    const unsigned letter = printable ? byte : spare++;
    spellings.push_back(
        letter < 128 ? std::string(1, static_cast<char>(letter))
                     : std::string{static_cast<char>(0xc0U | letter >> 6U), static_cast<char>(0x80U | (letter & 63U))});
  }
  return spellings;
}

}  // namespace

std::vector<std::string> sub_tokens(std::string_view text) {
  std::vector<std::string> tokens;
  tokens.reserve(text.size() / 2);
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    if (classify(text, start) == Letter::kGap) continue;
    while (joins_previous(text, end)) ++end;
    tokens.push_back(to_lower(text.substr(start, end - start)));
  }
  return tokens;
}

BytePairs::BytePairs(std::string_view vocabulary, std::string_view merges, int token_count) {
  const auto tokens = nlohmann::json::parse(vocabulary, nullptr, false);
  const auto token = [&](std::string_view spelling) {
    const auto found = tokens.find(spelling);
    if (found == tokens.end() || !found->is_number_unsigned() || *found >= token_count) {
      throw DamagedData(fmt::format("the vocabulary has no token for '{}'", spelling));
    }
    return found->get<int>();
  };
  start_ = token("<s>");
  end_ = token("</s>");
  for (const std::string& spelling : byte_spellings()) byte_tokens_.push_back(token(spelling));
  for (std::string_view line : split(merges, '\n')) {
    line = trim(line);
    if (line.empty() || line.starts_with("#version")) continue;
    const std::string left(take_until(line, ' '));
    const Merge merge{static_cast<int>(merges_.size()), token(left + std::string(line))};
    merges_.emplace(pair_key(token(left), token(line)), merge);
  }

  int error = 0;
  PCRE2_SIZE offset = 0;
  words_ = {pcre2_compile(reinterpret_cast<PCRE2_SPTR>(kWord.data()), kWord.size(),
                          PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr),
            pcre2_code_free};
  if (!words_) throw Error("the PCRE2 library was built without Unicode");
}

Index BytePairs::encode(std::string_view text, int limit) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(pcre2_match_data_create(1, nullptr),
                                                                                  pcre2_match_data_free);
  Index tokens = {start_};
  while (!text.empty() && tokens.size() + 1 < limit) {
    size_t length = text.size();
    if (pcre2_match(words_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), length, 0, 0, match.get(), nullptr) >= 0) {
      // What lies before a match is not UTF-8, and makes a word of its own.
      const PCRE2_SIZE* span = pcre2_get_ovector_pointer(match.get());
      length = span[0] > 0 ? span[0] : span[1];
    }
    length = std::min(length, kLongestWord);
    encode_word(text.substr(0, length), tokens);
    text.remove_prefix(length);
  }
  tokens.resize(std::min<size_t>(tokens.size(), limit - 1));
  tokens.push_back(end_);
  return tokens;
}

void BytePairs::encode_word(std::string_view word, Index& tokens) const {
  const size_t first = tokens.size();
  for (const unsigned char byte : word) tokens.push_back(byte_tokens_[byte]);
  while (true) {
    const Merge* best = nullptr;
    size_t place = 0;
    for (size_t at = first; at + 1 < tokens.size(); ++at) {
      const auto merge = merges_.find(pair_key(tokens[at], tokens[at + 1]));
      if (merge == merges_.end() || (best && best->rank <= merge->second.rank)) continue;
      best = &merge->second;
      place = at;
    }
    if (!best) return;
    tokens[place] = best->token;
    tokens.erase(tokens.begin() + place + 1);
  }
}

}  // namespace tracevic::model
