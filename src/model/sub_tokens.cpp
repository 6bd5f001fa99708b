#include "model/sub_tokens.h"

#include <cstdint>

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

}  // namespace tracevic::model
