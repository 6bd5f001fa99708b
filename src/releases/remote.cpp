#include "releases/remote.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace tracevic::releases {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_plain(unsigned char letter, std::string_view also) {
  return (letter < 0x80 && std::isalnum(letter) != 0) || also.find(static_cast<char>(letter)) != kNone;
}

bool is_made_of(std::string_view text, std::string_view also) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) { return is_plain(letter, also); });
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
  const std::string_view host = take_until(rest, is_url ? '/' : ':');
  if (!is_made_of(host, ".-_:[]")) return {};
  std::string url = fmt::format("{}://{}/", scheme, host);
  for (const unsigned char letter : rest.substr(rest.starts_with('/') ? 1 : 0))
    url += is_plain(letter, "/.-_~+%:") ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  return url;
}

std::string public_url(const git::Repository& repository) {
  if (!std::filesystem::exists(repository.common_dir() / "config")) return {};
  std::string best;
  int best_rank = 0;
  const std::string settings = repository.run({"config", "--local", "--list", "-z"});
  for (std::string_view setting : split(settings, '\0')) {
    const std::string_view key = take_until(setting, '\n');
    if (!key.starts_with("remote.") || !key.ends_with(".url")) continue;
    const int rank = key == "remote.upstream.url" ? 3 : key == "remote.origin.url" ? 2 : 1;
    if (std::string url = public_url(setting); !url.empty() && rank > best_rank) {
      best = std::move(url);
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace tracevic::releases
