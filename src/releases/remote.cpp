#include "releases/remote.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/address.h"
#include "base/text.h"
#include "git/layout.h"

namespace tracevic::releases {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_plain(unsigned char letter, std::string_view also) {
  return (letter < 0x80 && std::isalnum(letter) != 0) || also.find(static_cast<char>(letter)) != kNone;
}

bool is_made_of(std::string_view text, std::string_view also) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) { return is_plain(letter, also); });
}

/// Whether a URL's host is a name on the internet, and no short name from the user's settings.
bool has_public_host(std::string_view url) {
  url.remove_prefix(std::min(url.find("://") + 3, url.size()));
  return take_until(url, '/').find_first_of(".[") != kNone;
}

/// An address that is public as it is written stays so, because `insteadOf` often leads to a private mirror.
std::string url_of_remote(const git::Layout& layout, const std::string& address) {
  if (std::string url = public_url(address); has_public_host(url)) return url;
  constexpr std::string_view kSection = "url.";
  std::string expanded;
  size_t longest = 0;
  for (const auto& [key, value, is_own] : layout.settings) {
    if (!key.starts_with(kSection) || !key.ends_with(".insteadof") || !address.starts_with(value) ||
        value.size() <= longest)
      continue;
    longest = value.size();
    expanded = key.substr(kSection.size(), key.rfind('.') - kSection.size()).append(address, longest);
  }
  std::string url = public_url(expanded);
  return has_public_host(url) ? url : "";
}

/// The name and the public URL of each remote that has one: "upstream", then "origin", then the others.
std::vector<std::pair<std::string, std::string>> public_remotes(const git::Layout& layout) {
  constexpr std::string_view kSection = "remote.";
  std::vector<std::pair<std::string, std::string>> remotes;
  for (const auto& [key, value, is_own] : layout.settings) {
    if (!is_own || !key.starts_with(kSection) || !key.ends_with(".url")) continue;
    if (std::string url = url_of_remote(layout, value); !url.empty())
      remotes.emplace_back(key.substr(kSection.size(), key.rfind('.') - kSection.size()), std::move(url));
  }
  std::ranges::stable_sort(
      remotes, {}, [](const auto& remote) { return std::pair(remote.first != "upstream", remote.first != "origin"); });
  return remotes;
}

}  // namespace

std::string public_url(std::string_view address) {
  const size_t scheme_end = address.find("://");
  const bool is_url = scheme_end != kNone;
  const std::string scheme = is_url ? to_lower(address.substr(0, scheme_end)) : "ssh";
  std::string_view rest = address.substr(is_url ? scheme_end + 3 : 0);
  if (!is_made_of(scheme, "+") || scheme == "file" || (!is_url && rest.find(':') > rest.find('/'))) return {};

  // A password may hold any letter unescaped, so an "@" anywhere past the host leaves the address in doubt.
  if (const size_t at = rest.rfind('@'); at != kNone) {
    if (rest.find_first_of("/?#") < at) return {};
    rest.remove_prefix(at + 1);
  }
  rest = rest.substr(0, rest.find_first_of("?#"));
  if (!is_url && (rest.find(':') == kNone || rest.find("::") != kNone)) return {};
  std::string_view host = take_until(rest, is_url ? '/' : ':');
  if (!is_made_of(host, ".-_:[]")) return {};
  const bool is_ssh = scheme.find("ssh") != kNone;
  // The port is ssh's own, and "github.com-work" is a name from the user's ssh settings.
  if (is_ssh && !host.starts_with('['))
    host = host.substr(0, std::min(host.find(':'), host.find('-', host.rfind('.'))));
  std::string url = fmt::format("{}://{}/", is_ssh ? "https" : scheme, host);
  for (const unsigned char letter : rest.substr(rest.starts_with('/') ? 1 : 0))
    url += is_plain(letter, "/.-_~+%:") ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  return url;
}

std::string public_url(const git::Repository& repository) {
  const auto remotes = public_remotes(repository.layout());
  return remotes.empty() ? "" : remotes.front().second;
}

std::string remote_at(const git::Repository& repository, std::string_view url) {
  for (const auto& [name, own] : public_remotes(repository.layout())) {
    if (repository_page(own) == repository_page(url)) return name;
  }
  return "";
}

}  // namespace tracevic::releases
