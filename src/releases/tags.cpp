#include "releases/tags.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "releases/families.h"
#include "releases/manifest.h"
#include "releases/remote.h"

namespace tracevic::releases {
namespace {

using history::Ref;

bool matches(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

bool matches_any(const std::vector<std::string>& globs, const std::string& name) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, name); });
}

struct Listing {
  std::vector<Ref> tags, branches;
};

Listing list_refs(const git::Repository& repository, const RefChoice& choice) {
  const std::string listing =
      repository.run({"for-each-ref", "--sort=version:refname", "--format=%(objectname) %(refname) %(symref)",
                      "refs/heads", "refs/remotes", "refs/tags"});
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

  const std::string remote = choice.published_at ? remote_at(repository, *choice.published_at) + '/' : "";
  Listing found;
  std::map<std::string_view, git::ObjectId> local;
  std::string_view replies = peeled;
  for (std::string_view name : names) {
    std::string_view reply = take_until(replies, '\n');
    if (!reply.ends_with(" commit")) continue;
    take_until(name, '/');
    const std::string_view kind = take_until(name, '/');
    Ref ref{std::string(name), git::ObjectId::from_git(take_until(reply, ' ')), kind == "tags"};
    if (ref.is_tag) {
      if (choice.tags.empty() || matches_any(choice.tags, ref.name)) found.tags.push_back(std::move(ref));
    } else if (choice.published_at && kind == "remotes" && name.starts_with(remote)) {
      found.branches.push_back({ref.name.substr(remote.size()), ref.commit});
    } else if (choice.published_at ? matches_any(choice.branches, ref.name)
                                   : kind == "heads" || local[name.substr(name.find('/') + 1)] != ref.commit) {
      if (kind == "heads") local[name] = ref.commit;
      found.branches.push_back(std::move(ref));
    }
  }
  return found;
}

/// Those of the user's tags that have a version. A suffix that is not known counts where a glob spells it out, or where
/// all have one.
std::vector<size_t> releases_as_given(const std::vector<Ref>& tags, const std::vector<std::string>& globs) {
  if (tags.empty()) throw Error(fmt::format("--tags {} matches no tag", fmt::join(globs, " ")), "see `git tag --list`");
  const bool has_plain = std::ranges::any_of(tags, [](const Ref& tag) { return Version(tag.name).is_release(); });
  std::vector<size_t> chosen;
  for (size_t i = 0; i < tags.size(); ++i) {
    const Version version(tags[i].name);
    const auto spells_suffix = [&](const std::string& glob) {
      return !glob.ends_with('*') && matches(glob, tags[i].name);
    };
    if (!version.text().empty() && (version.is_release() || !has_plain || std::ranges::any_of(globs, spells_suffix)))
      chosen.push_back(i);
  }
  return chosen;
}

/// Each major version of a Go module from 2 on is a package of its own, with a name that ends in "/v2".
std::vector<Package> packages_at(git::Repository& repository, const Series& series, const git::ObjectId& commit) {
  std::vector<Package> packages;
  for (const auto& [manifest, file] : series.manifests) {
    const bool is_go = manifest.package.ecosystem == "Go";
    const std::optional<Manifest> then =
        is_go ? read_manifest(repository, commit, manifest.folder, file) : std::nullopt;
    packages.push_back(then ? then->package : manifest.package);
  }
  return packages;
}

/// Adds a series' releases in version order, as one module or as one for each name that its packages have had.
void add_releases(git::Repository& repository, const Series& series, const std::vector<Ref>& tags,
                  const std::optional<Package>& given, Refs& refs) {
  const Package* first = given ? &*given : series.manifests.empty() ? nullptr : &series.manifests.front().first.package;
  std::vector<std::pair<Version, const Ref*>> sorted;
  sorted.reserve(series.tags.size());
  for (const size_t tag : series.tags)
    sorted.emplace_back(Version(tags[tag].name, first != nullptr ? scheme_of(*first) : Scheme::kPlain), &tags[tag]);
  std::ranges::stable_sort(sorted, [](const auto& a, const auto& b) { return a.first < b.first; });

  const size_t known = refs.modules.size();
  const auto open_module = [&](const git::ObjectId& commit) {
    std::vector<Package> packages = given ? std::vector{*given} : packages_at(repository, series, commit);
    if (refs.modules.size() == known || refs.modules.back().packages != packages)
      refs.modules.push_back({std::move(packages)});
  };
  if (sorted.empty()) open_module(series.base);
  for (auto begin = sorted.begin(); begin != sorted.end();) {
    const uint64_t major = begin->first.first_number();
    const auto end =
        std::find_if(begin, sorted.end(), [&](const auto& one) { return one.first.first_number() != major; });
    open_module(end[-1].second->commit);
    for (; begin != end; ++begin) {
      refs.all.push_back(*begin->second);
      refs.releases.push_back({refs.modules.size() - 1, begin->first});
    }
  }
}

}  // namespace

Refs choose_refs(git::Repository& repository, const change::Fix& fix, const RefChoice& choice) {
  const auto [tags, branches] = list_refs(repository, choice);
  std::vector<Series> all = find_series(repository, fix, tags);
  if (!choice.tags.empty()) {
    all.resize(1);
    all.front().tags = releases_as_given(tags, choice.tags);
  }
  Refs refs;
  std::vector<bool> is_release(tags.size());
  for (const Series& series : all) {
    add_releases(repository, series, tags, choice.package, refs);
    for (const size_t tag : series.tags) is_release[tag] = true;
  }
  if (!tags.empty() && refs.releases.empty())
    refs.notes.emplace_back("no tag looks like a release; name those that are with --tags");
  for (size_t tag = 0; tag < tags.size(); ++tag) {
    if (!is_release[tag] && !choice.published_at) refs.all.push_back(tags[tag]);
  }
  refs.all.insert(refs.all.end(), branches.begin(), branches.end());
  return refs;
}

}  // namespace tracevic::releases
