#include "releases/tags.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <tuple>

#include "base/text.h"

namespace tracevic::releases {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSeparators = "._-~+";

bool starts_with_one_of(std::string_view text, std::string_view letters) {
  return !text.empty() && letters.find(text.front()) != std::string_view::npos;
}

uint64_t take_number(std::string_view& rest) {
  uint64_t number = UINT64_MAX;
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr - rest.data());
  return number;
}

}  // namespace

Version::Version(std::string_view name) {
  const std::string lower = to_lower(name);
  prefix_ = lower.substr(0, lower.find_first_of(kDigits));
  std::string_view rest = std::string_view(lower).substr(prefix_.size());
  while (starts_with_one_of(rest, kDigits)) {
    numbers_.push_back(take_number(rest));
    if (starts_with_one_of(rest, kSeparators)) rest.remove_prefix(1);
  }

  constexpr std::array<std::string_view, 5> kStages{"dev", "alpha", "beta", "pre", "rc"};
  for (size_t i = 0; i < kStages.size(); ++i) {
    if (rest.starts_with(kStages[i])) stage_ = static_cast<Stage>(i);
  }
  // "1.2b1" comes before 1.2, and "1.2b" after it.
  if (starts_with_one_of(rest, "ab") && starts_with_one_of(rest.substr(1), kDigits))
    stage_ = rest.front() == 'a' ? Stage::kAlpha : Stage::kBeta;
  while (!rest.empty()) {
    if (starts_with_one_of(rest, kDigits)) {
      suffix_ += fmt::format("{:020}", take_number(rest));
    } else {
      suffix_ += rest.front();
      rest.remove_prefix(1);
    }
  }
}

bool Version::operator<(const Version& other) const {
  return std::tie(prefix_, numbers_, stage_, suffix_) <
         std::tie(other.prefix_, other.numbers_, other.stage_, other.suffix_);
}

bool Version::is_sibling_of(const Version& other) const {
  const size_t longest = std::max(numbers_.size(), other.numbers_.size());
  const size_t shared = std::ranges::mismatch(numbers_, other.numbers_).in1 - numbers_.begin();
  return is_named_like(other) && shared + 1 >= longest;
}

std::vector<history::Ref> list_refs(const git::Repository& repository) {
  const std::string listing =
      repository.run({"for-each-ref", "--sort=refname", "--format=%(objectname) %(refname) %(symref)", "refs/heads",
                      "refs/remotes", "refs/tags"});
  std::vector<std::string_view> names;
  std::string requests;
  for (std::string_view line : split(listing, '\n')) {
    const std::string_view id = take_until(line, ' ');
    const std::string_view name = take_until(line, ' ');
    if (!line.empty()) continue;
    names.push_back(name);
    requests.append(id).append("^{}\n");
  }
  const std::string peeled =
      repository.run({"cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)"}, requests);

  std::vector<std::pair<Version, history::Ref>> found;
  std::map<std::string_view, git::ObjectId> local;
  std::string_view replies = peeled;
  for (std::string_view name : names) {
    std::string_view reply = take_until(replies, '\n');
    if (!reply.ends_with(" commit")) continue;
    const git::ObjectId commit = git::ObjectId::from_git(take_until(reply, ' '));
    take_until(name, '/');
    const std::string_view kind = take_until(name, '/');
    if (kind == "heads") local[name] = commit;
    if (kind == "remotes" && local[name.substr(name.find('/') + 1)] == commit) continue;
    found.emplace_back(Version(name), history::Ref{std::string(name), commit, kind == "tags"});
  }
  std::ranges::stable_sort(found, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<history::Ref> refs;
  refs.reserve(found.size());
  for (auto& [version, ref] : found) refs.push_back(std::move(ref));
  return refs;
}

}  // namespace tracevic::releases
