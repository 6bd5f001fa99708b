#include "change/message.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"
#include "change/causes.h"

namespace tracevic::change {
namespace {

constexpr size_t kLongestMessage = 8192;
constexpr size_t kShortestId = 7;
constexpr size_t kLongestQuotation = 300;
constexpr size_t kNone = std::string_view::npos;

bool is_word_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// The first whole word from `from` on that could be a commit id; empty if there is none.
std::string_view next_id(std::string_view text, size_t from) {
  while (from < text.size()) {
    size_t end = from;
    while (end < text.size() && is_word_letter(text[end])) ++end;
    const std::string_view word = text.substr(from, end - from);
    if (word.size() >= kShortestId && word.find_first_not_of("0123456789abcdefABCDEF") == kNone) return word;
    from = end + 1;
  }
  return {};
}

bool starts_with_fixes(std::string_view lower) {
  return lower.starts_with("fixes") &&
         (trim(lower.substr(5)).starts_with(':') || next_id(lower, 5).data() == lower.data() + 6);
}

/// "Signed-off-by: ...", "Bugzilla ID: ..." and their like.
bool is_trailer(std::string_view line) {
  const std::string lower = to_lower(trim(line));
  if (starts_with_fixes(lower)) return true;
  const size_t colon = lower.find(':');
  const std::string_view key = std::string_view(lower).substr(0, colon);
  if (colon == kNone || key.find_first_not_of("abcdefghijklmnopqrstuvwxyz- ") != kNone) return false;
  constexpr std::array<std::string_view, 8> kKeys{"cc",       "link", "closes",     "bug",
                                                  "resolves", "ref",  "references", "reverts"};
  return (key.find('-') != kNone && key.find(' ') == kNone) || key.ends_with(" id") ||
         std::ranges::count(kKeys, key) > 0;
}

/// The marks that open and close the quotation that `rest` starts with; empty if it starts with none.
std::pair<std::string_view, std::string_view> quote_marks(std::string_view rest) {
  for (const auto& [open, close] :
       {std::pair("(\"", "\")"), {"('", "')"}, {"(", ")"}, {"\"", "\""}, {"'", "'"}, {"[", "]"}}) {
    if (rest.starts_with(open) && rest.substr(0, kLongestQuotation).find(close, 2) != kNone) return {open, close};
  }
  return {};
}

/// The subject that is quoted after a commit id, without its marks; may be empty.
std::string_view quoted_after(std::string_view text, size_t id_end) {
  const std::string_view rest = text.substr(std::min(text.find_first_not_of(" \t\r\n:,", id_end), text.size()));
  const auto [open, close] = quote_marks(rest);
  return open.empty() ? "" : rest.substr(open.size(), rest.find(close, 2) - open.size());
}

/// Where the text that may be a subject after a commit id ends: at its closing mark, or else with the line.
size_t end_of_reference(std::string_view text, size_t id_end) {
  const size_t next = text.find_first_not_of(" \t\n:,", id_end);
  if (next == kNone) return text.size();
  const std::string_view close = quote_marks(text.substr(next)).second;
  return close.empty() ? std::min(text.find('\n', id_end), text.size()) : text.find(close, next + 2) + close.size();
}

/// Whether `gap` is what may stand before an id in a trailer: marks, "commit", "and", or a link to a commit.
bool leads_to_id(std::string_view gap) {
  if (gap.ends_with("/commit/") || gap.ends_with("id=")) gap = gap.substr(0, gap.rfind(' ') + 1);
  return !gap.ends_with('#') && std::ranges::all_of(lang::names_in(gap), [](std::string_view word) {
    return to_lower(word) == "commit" || word == "commits" || word == "and";
  });
}

/// `git log --format=reference` puts ", 2024-01-31" after the subject.
std::string_view without_date(std::string_view subject) {
  const size_t comma = subject.rfind(',');
  const std::string_view tail = comma == kNone ? "" : trim(subject.substr(comma + 1));
  return tail.size() == 10 && tail[4] == '-' && tail.find_first_not_of("0123456789-") == kNone
             ? subject.substr(0, comma)
             : subject;
}

std::string on_one_line(std::string_view text) {
  std::string joined;
  for (const std::string_view line : split(text, '\n')) joined.append(joined.empty() ? "" : " ").append(trim(line));
  return joined;
}

void drop_references(std::string& text) {
  for (size_t from = 0; (from = text.find("://", from)) != kNone;) {
    const size_t start = text.find_last_of(" \t\n", from) + 1;
    text.erase(start, text.find_first_of(" \t\n", from) - start);
    from = start;
  }
  size_t from = 0;
  for (std::string_view id; !(id = next_id(text, from)).empty();) {
    from = id.data() - text.data();
    text.erase(from, end_of_reference(text, from + id.size()) - from);
  }
  for (size_t open = 0; (open = text.find('"', open)) != kNone;) {
    // A revert's subject holds quotation marks of its own, so it runs to the line's last one.
    const bool is_revert = std::string_view(text).substr(0, open).ends_with("evert ");
    const size_t close = is_revert ? std::max(text.rfind('"', text.find('\n', open)), text.find('"', open + 1))
                                   : text.find('"', open + 1);
    if (close == kNone) break;
    if (close - open <= kLongestQuotation && text.find(' ', open) < close) {
      text.erase(open, close + 1 - open);
    } else {
      open = close + 1;
    }
  }
}

/// Drops Change-Ids and the numbers of pull requests.
void drop_other_names(std::string& text) {
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t size = at > 0 && is_word_letter(text[at - 1]) && text[at] != '#'
                            ? 0
                            : reference_size(std::string_view(text).substr(at));
    if (size == 0) continue;
    // "PR" stays as a word. Only its number names anything.
    const size_t start = text[at] == 'I' ? at : std::min(text.find_first_of("0123456789", at), at + size);
    text.erase(start, at + size - start);
  }
}

lang::Token word_token(std::string_view part) {
  std::string word = to_lower(part);
  for (const std::string_view ending : {"ing", "ed", "es", "e", "s"}) {
    if (word.size() < ending.size() + 3 || !word.ends_with(ending)) continue;
    word.resize(word.size() - ending.size());
    break;
  }
  return lang::name_token(word);
}

bool starts_part(std::string_view name, size_t at) {
  return std::isupper(static_cast<unsigned char>(name[at])) != 0 &&
         std::islower(static_cast<unsigned char>(name[at - 1])) != 0;
}

}  // namespace

std::string blind(std::string_view message) {
  std::string kept;
  bool in_trailer = false;
  for (std::string_view line : split(message, '\n')) {
    const bool continues = in_trailer && !trim(line).empty();
    // A subject such as "e-mail: fix x" is no trailer. All that follows a trailer in its paragraph goes with it.
    in_trailer = continues || (kept.empty() ? starts_with_fixes(to_lower(line)) : is_trailer(line));
    if (!in_trailer && !trim(line).empty() && kept.size() < kLongestMessage) kept.append(trim(line)).append("\n");
  }
  kept.resize(std::min(kept.size(), kLongestMessage));
  drop_references(kept);
  drop_other_names(kept);
  return kept;
}

std::vector<Trailer> trailers_in(std::string_view message) {
  std::vector<Trailer> trailers;
  for (const std::string_view whole : split(message, '\n')) {
    const std::string_view line = trim(whole);
    if (!starts_with_fixes(to_lower(line))) continue;
    for (size_t at = 5; at < line.size();) {
      const std::string_view id = next_id(line, at);
      // Ids may be listed or linked, but one that follows any other word is only mentioned.
      if (id.empty() || !leads_to_id(line.substr(at, id.data() - line.data() - at))) break;
      const size_t id_end = id.data() + id.size() - message.data();
      const std::string_view subject = quoted_after(message, id_end);
      trailers.push_back({std::string(id), on_one_line(without_date(subject))});
      at = (subject.empty() ? id.data() + id.size() : subject.data() + subject.size()) - line.data();
    }
  }
  return trailers;
}

std::vector<git::ObjectId> declared_commits(git::Repository& repository, std::string_view message, Declarations which) {
  constexpr std::array<std::string_view, 7> kCues{"reverts commit", "introduced",   "regress",     "broke",
                                                  "caused by",      "follow-up to", "fixes commit"};
  constexpr size_t kMostLookups = 64;
  std::vector<git::ObjectId> declared;
  size_t lookups = 0;
  const auto add = [&](std::string_view id) {
    const std::optional<git::ObjectId> commit = lookups++ < kMostLookups ? repository.try_resolve(id) : std::nullopt;
    if (commit && commit->hex().starts_with(to_lower(id)) && std::ranges::count(declared, *commit) == 0)
      declared.push_back(*commit);
  };
  bool cue_is_open = false;  // The line before ended in a cue, and its id may have wrapped.
  for (const std::string_view raw : split(message, '\n')) {
    for (const Trailer& trailer : trailers_in(raw)) add(trailer.id);
    if (which == Declarations::kTrailers) continue;
    const std::string line = to_lower(trim(raw));
    size_t cue = kNone;
    const size_t subject = starts_with_fixes(line) ? line.find_first_of("(\"") : kNone;
    for (const std::string_view text : kCues) cue = std::min(cue, std::string_view(line).substr(0, subject).find(text));
    size_t from = cue_is_open ? 0 : cue;
    cue_is_open = cue != kNone && next_id(line, cue).empty() && !line.ends_with('.');
    for (std::string_view id; !(id = next_id(line, from)).empty();) {
      add(id);
      from = id.data() + id.size() - line.data();
      if (line.find_first_of("(\"", from) < static_cast<size_t>(next_id(line, from).data() - line.data()))
        break;  // Its subject.
    }
  }
  for (const Cause& cause : which == Declarations::kAll ? causes_in(message) : std::vector<Cause>()) {
    if (cause.kind == Cause::Kind::kCommit) add(cause.name);
  }
  return declared;
}

std::vector<lang::Token> words_of(std::string_view text) {
  std::vector<lang::Token> words;
  for (const std::string_view name : lang::names_in(text)) {
    for (size_t start = 0, at = 1; start < name.size(); ++at) {
      if (at < name.size() && name[at] != '_' && !starts_part(name, at)) continue;
      if (at - start > 1) words.push_back(word_token(name.substr(start, at - start)));
      start = at < name.size() && name[at] == '_' ? at + 1 : at;
    }
  }
  return words;
}

TokenSet::TokenSet(std::vector<lang::Token> tokens) : tokens_(std::move(tokens)) {
  std::ranges::sort(tokens_);
  tokens_.erase(std::unique(tokens_.begin(), tokens_.end()), tokens_.end());
}

bool TokenSet::meets(const TokenSet& other) const {
  return std::ranges::any_of(other, [&](lang::Token token) { return contains(token); });
}

Wording::Wording(std::string_view blinded) {
  const std::string_view first_line = blinded.substr(0, blinded.find('\n'));
  subject_words = words_of(first_line);
  subject = TokenSet(subject_words);
  words = TokenSet(words_of(blinded));
  const size_t colon = first_line.rfind(": ");
  if (colon != kNone) topic = TokenSet(words_of(first_line.substr(0, colon)));
  std::vector<lang::Token> all;
  std::vector<lang::Token> code;
  for (const std::string_view name : lang::names_in(blinded)) {
    all.push_back(lang::name_token(name));
    bool is_code =
        name.find('_') != kNone || blinded.substr(name.data() + name.size() - blinded.data()).starts_with('(');
    for (size_t at = 1; at < name.size(); ++at) is_code |= starts_part(name, at);
    if (is_code) code.push_back(all.back());
  }
  names = TokenSet(std::move(all));
  code_names = TokenSet(std::move(code));
}

}  // namespace tracevic::change
