#include "releases/refs.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "releases/version.h"

namespace tracevic {

std::vector<Ref> list_refs(const Repository& repository) {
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

  std::vector<std::pair<Version, Ref>> found;
  std::map<std::string_view, ObjectId> local;
  std::string_view replies = peeled;
  for (std::string_view name : names) {
    std::string_view reply = take_until(replies, '\n');
    if (!reply.ends_with(" commit")) continue;
    const ObjectId commit = ObjectId::from_git(take_until(reply, ' '));
    take_until(name, '/');
    const std::string_view kind = take_until(name, '/');
    if (kind == "heads") local[name] = commit;
    if (kind == "remotes" && local[name.substr(name.find('/') + 1)] == commit) continue;
    found.emplace_back(Version(name), Ref{std::string(name), commit, kind == "tags"});
  }
  std::ranges::stable_sort(found, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Ref> refs;
  refs.reserve(found.size());
  for (auto& [version, ref] : found) refs.push_back(std::move(ref));
  return refs;
}

}  // namespace tracevic
