#include "releases/version.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "base/text.h"

namespace tracevic::releases {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view kAlphanumerics = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view kSeparators = "._-~";

enum Rank { kDevelopment = -5, kAlpha, kBeta, kPreview, kCandidate, kFinal, kLater, kNumber };

const std::map<std::string_view, Rank> kStages{
    {"dev", kDevelopment}, {"canary", kDevelopment}, {"a", kAlpha},           {"alpha", kAlpha},  {"b", kBeta},
    {"beta", kBeta},       {"m", kPreview},          {"milestone", kPreview}, {"next", kPreview}, {"pre", kPreview},
    {"preview", kPreview}, {"c", kCandidate},        {"cr", kCandidate},      {"rc", kCandidate}, {"final", kFinal},
    {"ga", kFinal},        {"release", kFinal},      {"stable", kFinal},      {"p", kLater},      {"patch", kLater},
    {"pl", kLater},        {"post", kLater},         {"rev", kLater},         {"sp", kLater},     {"u", kLater}};

/// Words of a prefix that say only that a version follows.
bool is_filler(std::string_view word) {
  constexpr std::array<std::string_view, 10> kFillers{"n",   "r",    "rel", "release", "releases",
                                                      "tag", "tags", "v",   "ver",     "version"};
  return std::ranges::count(kFillers, word) > 0;
}

bool starts_with_one_of(std::string_view text, std::string_view letters) {
  return text.find_first_of(letters) == 0;
}

std::string_view take_all(std::string_view& rest, std::string_view letters) {
  const std::string_view taken = rest.substr(0, rest.find_first_not_of(letters));
  rest.remove_prefix(taken.size());
  return taken;
}

uint64_t to_number(std::string_view digits) {
  uint64_t number = digits.empty() ? 0 : UINT64_MAX;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

/// Takes "1.2.3", "1_2_3" or "1-2-3". After a dot or an underscore, a dash starts the suffix.
std::vector<std::string_view> take_numbers(std::string_view& rest) {
  std::vector<std::string_view> numbers{take_all(rest, kDigits)};
  const std::string_view separators = rest.starts_with('-') ? "-" : "._";
  while (starts_with_one_of(rest, separators) && starts_with_one_of(rest.substr(1), kDigits)) {
    rest.remove_prefix(1);
    numbers.push_back(take_all(rest, kDigits));
  }
  return numbers;
}

/// Where the version starts. Digits that touch a word may be the name's, as in "pcre2-10.42" and "libxml2_2_4_21", or
/// the version's, as in "go1.21" and "file5_45".
size_t version_start(std::string_view tag) {
  for (size_t at = tag.find_last_of("/@") + 1; (at = tag.find_first_of(kDigits, at)) != kNone;) {
    const std::string_view before = tag.substr(0, at);
    const std::string_view word = before.substr(before.find_last_not_of(kLetters) + 1);
    std::string_view rest = tag.substr(at);
    const bool is_dashed = rest.substr(std::min(rest.find_first_not_of(kDigits), rest.size())).starts_with('-');
    const size_t numbers = take_numbers(rest).size();
    if (word.empty() || is_filler(word) || (!is_dashed && numbers > 1 && numbers < 4)) return at;
    at = tag.find_first_not_of(kDigits, at);
  }
  return kNone;
}

}  // namespace

std::string Version::as_prefix(std::string_view name) {
  const std::string lower = to_lower(name);
  std::string prefix;
  for (std::string_view rest = lower; !rest.empty(); rest.remove_prefix(rest.empty() ? 0 : 1)) {
    if (const std::string_view word = take_all(rest, kAlphanumerics); !is_filler(word)) prefix += word;
  }
  return prefix;
}

Version::Version(std::string_view tag, Scheme scheme) {
  const std::string lower = to_lower(tag);
  const size_t start = version_start(lower);
  prefix_ = as_prefix(lower.substr(0, start));
  if (start == kNone) return;
  names_module_ = !prefix_.empty() && lower.find_first_of("/@") < start;

  std::string_view suffix = std::string_view(lower).substr(start);
  std::vector<std::string_view> numbers = take_numbers(suffix);
  const bool is_date = numbers.front().size() == 4 && lower.substr(start + 4).starts_with('-');
  if (scheme == Scheme::kSemver && numbers.size() < 3) numbers.resize(3, "0");
  for (const std::string_view number : numbers) {
    text_.append(text_.empty() ? "" : is_date ? "-" : ".").append(number);
    numbers_.push_back(to_number(number));
    order_.push_back({kNumber, numbers_.back()});
  }
  text_ += tag.substr(tag.size() - suffix.size());
  std::ranges::replace(text_, '_', '-');
  while (order_.size() > 1 && order_.back().number == 0) order_.pop_back();

  // Tags such as "rc-8_22" and "BETA-5" mark a step on the way to a release.
  is_release_ = prefix_.size() < 2 || !kStages.contains(prefix_) || kStages.at(prefix_) >= kFinal || names_module_;
  const std::vector<Step> steps = read_suffix(suffix, scheme);
  order_.insert(order_.end(), steps.begin(), steps.end());
  const auto is_padded = [](std::string_view number) { return number.size() > 1 && number.front() == '0'; };
  is_semver_ = numbers.size() == 3 && !is_date && std::ranges::none_of(numbers, is_padded) &&
               (suffix.empty() || (suffix.starts_with('-') && steps.front().rank < kFinal));
}

std::vector<Version::Step> Version::read_suffix(std::string_view suffix, Scheme scheme) {
  std::vector<Step> steps;
  for (std::string_view rest = suffix; !rest.empty();) {
    const bool is_attached = take_all(rest, kSeparators).empty() && steps.empty();
    const std::string_view word = take_all(rest, kLetters);
    if ((word.size() > 1 || !is_attached) && starts_with_one_of(rest, kSeparators) &&
        starts_with_one_of(rest.substr(1), kDigits))
      rest.remove_prefix(1);
    const std::string_view digits = take_all(rest, kDigits);
    const bool is_letter = is_attached && digits.empty() && (word.size() == 1 || (word.size() == 2 && word[0] == 'z'));
    const auto stage = kStages.find(word);
    if (is_letter && (scheme != Scheme::kPython || stage == kStages.end())) {
      steps.push_back({kLater, 0, std::string(word)});  // OpenSSL's 1.0.2y, 1.0.2z, 1.0.2za.
    } else if (word.empty() && !digits.empty()) {
      steps.push_back({kLater, to_number(digits)});
    } else if (stage == kStages.end()) {
      is_release_ = false;
      steps.push_back({kLater, to_number(digits), std::string(word).append(rest)});
      break;
    } else if (stage->second != kFinal || !digits.empty()) {
      // A bare "-dev" marks where work on a version began.
      if (word == "dev" && digits.empty()) is_release_ = false;
      steps.push_back({stage->second == kFinal ? kLater : stage->second, to_number(digits)});
    }
  }
  steps.push_back({kFinal});
  if (scheme != Scheme::kSemver || !suffix.starts_with('-')) return steps;
  // SemVer compares the dotted names of a pre-release one by one: numbers first, then words by their spelling.
  steps.clear();
  for (const std::string_view name : split(suffix.substr(1), '.'))
    steps.push_back(name.find_first_not_of(kDigits) == kNone ? Step{kAlpha, to_number(name)}
                                                             : Step{kBeta, 0, std::string(name)});
  steps.push_back({kDevelopment});
  return steps;
}

bool Version::is_sibling_of(const Version& other) const {
  const size_t longest = std::max(numbers_.size(), other.numbers_.size());
  const size_t shared = std::ranges::mismatch(numbers_, other.numbers_).in1 - numbers_.begin();
  return shared + 1 >= longest;
}

}  // namespace tracevic::releases
