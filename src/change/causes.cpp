#include "change/causes.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <span>

#include "base/text.h"

namespace tracevic::change {
namespace {

using Words = std::span<const std::string_view>;

constexpr size_t kLongestMessage = 16384;
constexpr size_t kShortestId = 7;
constexpr size_t kSentenceReach = 12;
constexpr std::string_view kHex = "0123456789abcdef";
constexpr std::string_view kDigits = "0123456789";

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// The start of `text` that is all `letters`, if it ends a word.
std::string_view whole_run(std::string_view text, std::string_view letters) {
  const size_t end = std::min(text.find_first_not_of(letters), text.size());
  return end < text.size() && (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_')
             ? ""
             : text.substr(0, end);
}

/// `word` is in lower case.
std::optional<Cause> reference_in(std::string_view word) {
  using enum Cause::Kind;
  const auto after = [&](std::string_view mark) {
    return word.find(mark) == std::string_view::npos ? "" : word.substr(word.find(mark) + mark.size());
  };
  for (const std::string_view text : {word, after("/commit/"), after("/commits/"), after("@")}) {
    if (const std::string_view id = whole_run(text, kHex); id.size() >= kShortestId)
      return Cause{kCommit, std::string(id)};
  }
  if (word.starts_with('i') && whole_run(word.substr(1), kHex).size() >= kShortestId)
    return Cause{kChangeId, std::string(whole_run(word.substr(1), kHex))};
  const std::string_view number = whole_run(word.starts_with('#')     ? word.substr(1)
                                            : word.starts_with("gh-") ? word.substr(3)
                                                                      : after("/pull/"),
                                            kDigits);
  return number.empty() ? std::nullopt : std::optional(Cause{kPullRequest, std::string(number)});
}

/// The words of a text without the marks around them. A full stop gives a word "." of its own.
std::vector<std::string_view> words_in(std::string_view text) {
  constexpr std::string_view kBetween = " \t\r\n()[]<>\"'`,;*";
  std::vector<std::string_view> words;
  for (size_t at = 0; (at = text.find_first_not_of(kBetween, at)) != std::string_view::npos;) {
    const std::string_view whole = text.substr(at, text.find_first_of(kBetween, at) - at);
    const std::string_view word = whole.substr(0, whole.find_last_not_of(".:-") + 1);
    if (!word.empty()) words.push_back(word);
    if (whole.ends_with('.')) words.emplace_back(".");
    at += whole.size();
  }
  return words;
}

bool is_fault(std::string_view word) {
  return is_among(word, {"regression", "regressions", "bug", "bugs", "bugfix"});
}

bool is_any_fault(std::string_view word) {
  return is_fault(word) || is_among(word, {"issue", "problem", "crash", "leak", "race", "panic", "typo", "error",
                                           "failure", "vulnerability", "deadlock"});
}

/// Whether the words before a reference blame it.
bool blames_next(Words before, Cause::Kind kind) {
  while (!before.empty() && is_among(before.back(), {"commit", "change", "change-id", "pr", "pull", "request", "the"}))
    before = before.first(before.size() - 1);
  if (before.empty()) return false;
  if (before.back() == "fixes") return kind == Cause::Kind::kChangeId;  // "Fixes #12" closes an issue.
  if (before.size() < 2 || !is_among(before.back(), {"in", "by", "from", "since", "with", "for"})) return false;
  const std::string_view cue = before[before.size() - 2];
  if (before.back() == "for" && cue != "bugfix") return false;
  if (is_fault(cue) || is_among(cue, {"broken", "broke", "regressed"})) return true;
  if (!is_among(cue, {"introduced", "caused"})) return false;
  // Features are introduced too, so the sentence must be about a fault, or start at the verb or with "this was".
  auto start = before.end() - 2;
  while (start != before.begin() && start[-1] != "." && before.end() - start < kSentenceReach) --start;
  const Words subject(start, before.end() - 2);
  return std::ranges::any_of(subject, is_any_fault) || std::ranges::all_of(subject, [](std::string_view word) {
           return is_among(word, {"this", "it", "was", "is"});
         });
}

/// Whether the words after a reference blame it: "1a2b3c4 introduced a regression".
bool blames_previous(Words after) {
  after = after.first(std::min<size_t>(after.size(), 4));
  return !after.empty() && (after[0] == "broke" ||
                            (is_among(after[0], {"introduced", "caused"}) && std::ranges::any_of(after, is_any_fault)));
}

}  // namespace

std::vector<Cause> causes_in(std::string_view message) {
  std::string lower = to_lower(message.substr(0, kLongestMessage));
  // A blank line ends a sentence.
  for (size_t at = 0; (at = lower.find("\n\n", at)) != std::string::npos;)
    lower.replace(at, 2, at > 0 && lower[at - 1] == ':' ? "  " : ". ");
  const std::vector<std::string_view> words = words_in(lower);
  std::vector<Cause> causes;
  bool lists = false;  // The reference before was blamed, and "and" or a comma may follow.
  for (size_t at = 0; at < words.size(); ++at) {
    std::optional<Cause> cause = reference_in(words[at]);
    if (!cause && at > 0 && words[at - 1] == "pr" && whole_run(words[at], kDigits) == words[at])
      cause = Cause{Cause::Kind::kPullRequest, std::string(words[at])};
    if (!cause) {
      lists &= words[at] == "and";
      continue;
    }
    // In "1a2b3c4 (#12)" the number is that commit's pull request, or the fix's own.
    lists = (lists && cause->kind == causes.back().kind) || blames_next(Words(words).first(at), cause->kind) ||
            blames_previous(Words(words).subspan(at + 1));
    if (lists && std::ranges::count(causes, *cause) == 0) causes.push_back(std::move(*cause));
  }
  return causes;
}

std::vector<Cause> names_of_commit(std::string_view message) {
  std::vector<Cause> names;
  const auto add = [&](std::string_view text, Cause::Kind kind) {
    std::optional<Cause> name = reference_in(to_lower(trim(text)));
    if (name && name->kind == kind) names.push_back(std::move(*name));
  };
  const std::string_view subject = trim(take_until(message, '\n'));
  if (subject.starts_with("Merge pull request #")) add(subject.substr(subject.find('#')), Cause::Kind::kPullRequest);
  if (subject.ends_with(')') && subject.rfind("(#") != std::string_view::npos)
    add(subject.substr(subject.rfind("(#") + 1), Cause::Kind::kPullRequest);
  for (std::string_view line : split(message, '\n')) {
    const std::string_view key = take_until(line, ':');
    if (key == "Change-Id" || key == "PR-URL")
      add(line, key == "PR-URL" ? Cause::Kind::kPullRequest : Cause::Kind::kChangeId);
  }
  return names;
}

size_t reference_size(std::string_view text) {
  if (text.starts_with('I') && whole_run(text.substr(1), kHex).size() >= kShortestId)
    return 1 + whole_run(text.substr(1), kHex).size();
  const std::string start = to_lower(text.substr(0, 3));
  for (const std::string_view mark : {"#", "gh-", "pr ", "pr-", "pr"}) {
    const size_t digits = start.starts_with(mark) ? whole_run(text.substr(mark.size()), kDigits).size() : 0;
    if (digits > 0) return mark.size() + digits;
  }
  return 0;
}

}  // namespace tracevic::change
