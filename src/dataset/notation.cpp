#include "dataset/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <cstring>
#include <ctime>

#include "base/error.h"
#include "base/text.h"

namespace tracevic::dataset {
namespace {

constexpr size_t kShortestId = 4;
constexpr size_t kShortestLinkedId = 7;
constexpr size_t kLongestQuotation = 200;

// What stands before the id in the links of GitHub, GitLab, Gitea, Bitbucket, gitweb, Gitiles and kernel.org.
constexpr std::array<std::string_view, 7> kPathMarks{"/commit/", "/commits/", "/commitdiff/", "/+/",
                                                     "/c/",      "/linus/",   "/tip/"};
// The same for cgit and gitweb. Bug trackers have such queries too.
constexpr std::array<std::string_view, 8> kQueryMarks{
    "?id=", "&id=", ";id=", "?h=", "&h=", ";h=", "%3bh=", "commit_id="};

std::string_view id_after(std::string_view link, std::string_view mark) {
  const size_t at = link.rfind(mark);
  const std::string_view rest = at == std::string_view::npos ? "" : link.substr(at + mark.size());
  const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, [](unsigned char c) { return isalnum(c); }));
  return word.size() >= kShortestLinkedId && is_commit_id(word) ? word : "";
}

}  // namespace

bool is_commit_id(std::string_view text) {
  return text.size() >= kShortestId && std::ranges::all_of(text, [](unsigned char c) { return isxdigit(c); });
}

std::string revision_in(std::string_view text) {
  const std::string link = to_lower(trim(text));
  const auto holds = [&](std::string_view part) { return link.find(part) != std::string::npos; };
  if (!holds("://")) return std::string(trim(text));
  for (const std::string_view mark : kQueryMarks) {
    const std::string_view id = id_after(link, mark);
    if (!id.empty() && (holds("commit") || holds("/patch") || holds("=patch") || holds("/diff")))
      return std::string(id);
  }
  for (const std::string_view mark : kPathMarks) {
    if (const std::string_view id = id_after(link, mark); !id.empty()) return std::string(id);
  }
  throw Error(fmt::format("the link {} holds no commit id", trim(text).substr(0, kLongestQuotation)),
              "give the commit's id, or a link to the commit itself");
}

int64_t parse_date(std::string_view text) {
  const std::string whole(trim(text));
  std::tm time{};
  const char* rest = strptime(whole.c_str(), "%Y-%m-%d", &time);
  if (rest != nullptr && (*rest == 'T' || *rest == ' ')) {
    rest = strptime(rest + 1, "%H:%M", &time);
    if (rest != nullptr && *rest == ':') rest = strptime(rest, ":%S", &time);
    if (rest != nullptr && *rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
    if (rest != nullptr && *rest != '\0') rest = strptime(rest, trim(rest) == "UTC" ? " UTC" : "%z", &time);
  }
  const std::chrono::year_month_day day = std::chrono::year(time.tm_year + 1900) / (time.tm_mon + 1) / time.tm_mday;
  if (rest == nullptr || *rest != '\0' || whole.find('-') != 4 || !day.ok()) {
    throw Error(fmt::format("'{}' is not a date such as 2024-03-31 or 2024-03-31T14:05:00+02:00",
                            whole.substr(0, kLongestQuotation)));
  }
  const int64_t zone = time.tm_gmtoff;
  return timegm(&time) - zone;
}

}  // namespace tracevic::dataset
