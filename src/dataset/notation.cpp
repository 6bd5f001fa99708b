#include "dataset/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cstring>
#include <ctime>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace tracevic::dataset {
namespace {

constexpr size_t kShortestId = 4;
constexpr size_t kShortestLinkedId = 7;
constexpr size_t kLongestQuotation = 200;

// What stands between the repository and the id in the links of GitHub, GitLab, Gitea, Bitbucket, gitweb, Gitiles,
// SourceForge and kernel.org.
constexpr std::array<std::string_view, 10> kPathMarks{
    "/commit/", "/commits/", "/commitdiff/", "/commitdiff_plain/", "/+/", "/ci/", "/c/", "/linus/", "/tip/", "/patch/"};
// The pages of cgit that take the id in their query. Bug trackers have such queries too.
constexpr std::array<std::string_view, 3> kCgitPages{"/commit", "/patch", "/diff"};

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const std::string_view digits = text.substr(i + 1, 2);
    const bool is_code = text[i] == '%' && digits.size() == 2 &&
                         std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    decoded += is_code ? static_cast<char>(byte) : text[i];
    if (is_code) i += 2;
  }
  return decoded;
}

/// The commit id that `text` starts with, in lower case; empty if it starts with another word.
std::string leading_id(std::string_view text) {
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, [](unsigned char c) { return isalnum(c); }));
  return word.size() >= kShortestLinkedId && is_commit_id(word) ? to_lower(word) : "";
}

/// The address to clone, given the page of a repository.
std::string clone_address(std::string_view site, std::string_view path) {
  path = path.substr(0, std::min({path.find("/-/"), path.find("/pull/"), path.find("/pulls/")}));
  for (const std::string_view ending : {"/", "/-"}) {
    if (path.ends_with(ending)) path.remove_suffix(ending.size());
  }
  if (site.ends_with("//git.kernel.org") && !path.starts_with("/pub/")) {
    return fmt::format("{}/pub/scm/linux/kernel/git/{}/linux.git", site,
                       path.find("stable") != std::string_view::npos ? "stable" : "torvalds");
  }
  if (site.ends_with("//sourceforge.net")) site = "https://git.code.sf.net";
  return path.empty() ? "" : fmt::format("{}{}", site, path);
}

std::optional<Link> link_by_query(std::string_view site, std::string_view path, std::string query) {
  std::ranges::replace(query, ';', '&');
  std::map<std::string, std::string_view> values;
  for (std::string_view pair : split(query, '&')) {
    const std::string name = to_lower(take_until(pair, '='));
    values[name] = pair;
  }
  std::string id;
  for (const char* name : {"h", "id", "commit_id"}) {
    if (std::string found = leading_id(values[name]); !found.empty()) id = std::move(found);
  }
  if (id.empty()) return std::nullopt;
  // gitweb names its page with `a`, and shows the commit if there is none.
  const std::string_view page = values["a"];
  if (!values["p"].empty() && (page.empty() || page.starts_with("commit") || page == "patch")) {
    const std::string_view folder = path.substr(0, std::min(path.find("/gitweb"), path.rfind('/')));
    return Link{id, clone_address(site, fmt::format("{}/{}", folder, values["p"]))};
  }
  for (const std::string_view name : kCgitPages) {
    if (const size_t at = path.rfind(name); at != std::string_view::npos)
      return Link{id, clone_address(site, path.substr(0, at))};
  }
  if (page.starts_with("commit") || page == "patch" || !values["commit_id"].empty())
    return Link{id, clone_address(site, path)};
  return std::nullopt;
}

std::optional<Link> link_by_path(std::string_view site, std::string_view path) {
  for (const std::string_view mark : kPathMarks) {
    const size_t at = path.rfind(mark);
    if (at == std::string_view::npos) continue;
    if (std::string id = leading_id(path.substr(at + mark.size())); !id.empty())
      return Link{std::move(id), clone_address(site, path.substr(0, at))};
  }
  if (path.ends_with('/')) path.remove_suffix(1);
  if (const size_t at = path.rfind(kPathMarks.front()); at != std::string_view::npos)
    return Link{std::string(path.substr(at + kPathMarks.front().size())), clone_address(site, path.substr(0, at))};
  // A short link is the host and the id. A number alone is more likely a bug's.
  const std::string id = leading_id(path.substr(std::min<size_t>(1, path.size())));
  if (id.size() + 1 == path.size() && id.find_first_of("abcdef") != std::string::npos)
    return Link{id, clone_address(site, "")};
  return std::nullopt;
}

}  // namespace

bool is_commit_id(std::string_view text) {
  return text.size() >= kShortestId && std::ranges::all_of(text, [](unsigned char c) { return isxdigit(c); });
}

std::string trim_pasted(std::string_view text) {
  std::string plain(text);
  for (const std::string_view space : {"\u00a0", "\u200b", "\u202f", "\ufeff"}) {
    for (size_t at = 0; (at = plain.find(space, at)) != std::string::npos;) plain.replace(at, space.size(), 1, ' ');
  }
  return std::string(trim(plain));
}

std::optional<Link> parse_link(std::string_view text) {
  const std::string link = percent_decoded(text.substr(0, text.find('#')));
  const size_t scheme_end = link.find("://");
  if (scheme_end == std::string::npos) return std::nullopt;
  const std::string_view site = std::string_view(link).substr(0, link.find_first_of("/?", scheme_end + 3));
  std::string_view query = std::string_view(link).substr(site.size());
  const std::string_view path = take_until(query, '?');
  const std::optional<Link> found = link_by_query(site, path, std::string(query));
  return found ? found : link_by_path(site, path);
}

std::string revision_in(std::string_view text) {
  std::string word = trim_pasted(text);
  const std::string shown = word.substr(0, kLongestQuotation);
  if (word.find("E+") != std::string::npos && word.find_first_not_of("0123456789.,E+") == std::string::npos) {
    throw Error(fmt::format("'{}' is a commit id that a spreadsheet has turned into a number", shown),
                "its digits are lost: take it from the original again, into a column that is formatted as text");
  }
  if (word.find("://") == std::string::npos) return word;
  if (std::optional<Link> link = parse_link(word)) return std::move(link->revision);
  throw Error(fmt::format("the link {} holds no commit id", shown),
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
