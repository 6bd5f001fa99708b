#include "change/markers.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"

namespace tracevic::change {
namespace {

constexpr size_t kShortestId = 7;
constexpr size_t kShortestCve = 9;
constexpr std::array kCopyCues{"(cherry picked from commit", "(cherry-picked from commit", "(backported from commit",
                               "\nmaster commit:", "\nupstream commit:"};
constexpr std::string_view kSpace = " \t\r\n";

/// Takes the id that `rest` starts with, after any white space; empty if there is none.
std::string_view take_id(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(kSpace)));
  const std::string_view id = rest.substr(0, rest.find_first_not_of("0123456789abcdef"));
  rest.remove_prefix(id.size());
  const bool ends_word = rest.empty() || std::isalnum(static_cast<unsigned char>(rest.front())) == 0;
  return id.size() >= kShortestId && ends_word ? id : std::string_view();
}

void add_ids_after(std::string_view cue, std::string_view text, std::vector<std::string>& ids) {
  for (size_t at = 0; (at = text.find(cue)) != std::string_view::npos;) {
    text.remove_prefix(at + cue.size());
    if (const std::string_view id = take_id(text); !id.empty()) ids.emplace_back(id);
  }
}

/// "commit X upstream." or "[ Upstream commit X ]", and nothing before it on the line.
std::string_view upstream_id(std::string_view line) {
  if (line.starts_with('[')) line = trim(line.substr(1));
  const bool said_upstream = line.starts_with("upstream ");
  if (said_upstream) take_until(line, ' ');
  if (take_until(line, ' ') != "commit") return {};
  const std::string_view id = take_id(line);
  line = trim(line);
  return (said_upstream ? line.starts_with(']') : line.starts_with("upstream")) ? id : std::string_view();
}

}  // namespace

Markers::Markers(std::string_view message) {
  const std::string text = to_lower(message);
  for (const std::string_view cue : kCopyCues) add_ids_after(cue, text, copies);
  add_ids_after("this reverts commit", text, reverts);

  for (size_t at = 0; (at = text.find("cve-", at)) != std::string::npos;) {
    at += 4;
    const size_t end = std::min(text.size(), text.find_first_not_of("-0123456789", at));
    if (end - at >= kShortestCve) cves.push_back(text.substr(at, end - at));
  }

  std::string_view body = std::string_view(text).substr(std::min(text.size(), text.find("\n\n")));
  while (!body.empty()) {
    const std::string_view line = trim(take_until(body, '\n'));
    if (line.empty()) continue;
    const std::string_view id = upstream_id(line);
    if (id.empty()) break;
    copies.emplace_back(id);
  }
}

}  // namespace tracevic::change
