#include "releases/families.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <set>

#include "git/path.h"
#include "lang/language.h"

namespace tracevic::releases {
namespace {

constexpr int64_t kDay = 86400;
constexpr uint64_t kLeastDate = 1'000'000;
// A family is no longer in use if the main one has had this many releases since, over more than a year.
constexpr int kReleasesSince = 10;

/// The files that tell which module is flawed: one in each folder, of the kind that shows a flaw best.
std::vector<std::string> telling_files(const change::Fix& fix) {
  std::map<lang::FileKind, std::map<std::string_view, std::string>> by_kind;
  for (const change::Part& part : fix.parts) {
    for (const git::Change& file : part.changes->files)
      by_kind[lang::kind_of(file.path)].emplace(git::folder_of(file.path), file.path);
  }
  if (by_kind.empty()) return {""};
  std::vector<std::string> files;
  for (const auto& [folder, file] : by_kind.begin()->second) {
    if (files.size() < change::kMostComparedFiles) files.push_back(file);
  }
  return files;
}

class Families {
 public:
  Families(git::Repository& repository, const git::ObjectId& base, const std::vector<history::Ref>& tags)
      : repository_(repository), base_(base), tags_(tags), times_(tags.size()) {
    std::vector<git::ObjectId> commits;
    for (const history::Ref& tag : tags) {
      const Version& version = versions_.emplace_back(tag.name);
      // Beside 1.2.3, a tag such as 20220215 is of another sequence.
      if (version.is_release())
        families_[version.prefix() + (version.first_number() >= kLeastDate ? "#" : "")].push_back(commits.size());
      commits.push_back(tag.commit);
    }
    if (families_.size() > 1)
      std::ranges::transform(repository.commits(commits), times_.begin(), &git::Commit::commit_time);
  }

  std::vector<Series> series_for(const std::vector<std::string>& files) {
    std::map<std::string, Series> by_prefix;
    std::set<std::string> of_folders;
    for (const std::string& file : files) {
      std::optional<Manifest> manifest;
      std::optional<std::string> own = family_above(file, manifest);
      const std::string prefix = own.value_or(main_family(file));
      if (own) of_folders.insert(prefix);
      Series& series = by_prefix.try_emplace(prefix, Series{families_[prefix], {}, base_}).first->second;
      const auto is_known = [&](const auto& other) { return other.first.package == manifest->package; };
      if (manifest && (own || shares_versions(*manifest, file, series)) &&
          std::ranges::none_of(series.manifests, is_known))
        series.manifests.emplace_back(*manifest, file);
    }
    for (const auto& entry : by_prefix) families_.erase(entry.first);
    std::vector<Series> all;
    all.reserve(by_prefix.size());
    for (auto& [prefix, series] : by_prefix) {
      add_related(series, of_folders.contains(prefix));
      all.push_back(std::move(series));
    }
    return all;
  }

 private:
  using Family = std::vector<size_t>;

  bool has(const std::string& prefix) const { return families_.contains(prefix) && !families_.at(prefix).empty(); }
  bool is_module(const Family& family) const { return versions_[family.front()].names_module(); }
  size_t newest(const Family& family) const {
    return *std::ranges::max_element(family, {}, [&](size_t tag) { return times_[tag]; });
  }

  /// The family of the project as a whole: the one named for its package, the one without a prefix if that is still in
  /// use, or else the largest.
  std::string main_family(const std::string& file) const {
    const std::optional<Manifest> top = read_manifest(repository_, base_, "", file);
    if (top && has(Version::as_prefix(top->package.name))) return Version::as_prefix(top->package.name);
    const auto weight = [&](const auto& entry) {
      return std::pair(!entry.second.empty() && !is_module(entry.second), entry.second.size());
    };
    const auto largest = std::ranges::max_element(families_, {}, weight);
    if (largest == families_.end() || (has("") && !has_given_way(families_.at(""), largest->second))) return "";
    return largest->first;
  }

  bool has_given_way(const Family& old, const Family& other) const {
    const int64_t last = times_[newest(old)];
    return times_[newest(other)] > last + 365 * kDay &&
           std::ranges::count_if(other, [&](size_t tag) { return times_[tag] > last; }) >= kReleasesSince;
  }

  /// The family that is named for the nearest folder or package above a file. Sets `manifest` to the nearest one.
  std::optional<std::string> family_above(const std::string& file, std::optional<Manifest>& manifest) const {
    const std::optional<Manifest> top = read_manifest(repository_, base_, "", file);
    for (std::string_view folder = git::folder_of(file); !folder.empty(); folder = git::folder_of(folder)) {
      const std::optional<Manifest> here = read_manifest(repository_, base_, folder, file);
      if (!manifest) manifest = here;
      const std::string package = here ? here->package.name : "";
      for (const std::string_view name :
           {folder, std::string_view(package), git::name_of(package), git::name_of(folder)}) {
        const std::string prefix = Version::as_prefix(name);
        if (prefix.empty() || !has(prefix)) continue;
        // A part of a project may once have had its own releases, and since been released with the rest.
        const Family& family = families_.at(prefix);
        const bool is_current = here && Version(here->version) == versions_[newest(family)];
        if (!is_module(family) && !is_current && has_given_way(family, families_.at(main_family(file)))) continue;
        if (!manifest && top && Version::as_prefix(top->package.name) == prefix) manifest = top;
        return prefix;
      }
    }
    if (!manifest) manifest = top;
    return std::nullopt;
  }

  /// Whether a package that has no tags of its own goes by the numbers of these.
  bool shares_versions(const Manifest& manifest, const std::string& file, const Series& series) const {
    if (manifest.folder.empty() || series.tags.empty()) return true;
    if (manifest.package.ecosystem == "Go") return false;
    const size_t last = *std::ranges::max_element(series.tags, {}, [&](size_t tag) { return versions_[tag]; });
    const std::optional<Manifest> then = read_manifest(repository_, tags_[last].commit, manifest.folder, file);
    return !then || then->version.empty() || Version(then->version) == versions_[last];
  }

  /// Whether a prefix is the name of a part of the project. A folder in src/ or include/ is often named for the whole.
  bool names_a_part(const std::string& prefix) const {
    const auto is_named = [&](const git::TreeEntry& entry) {
      return entry.is_folder && Version::as_prefix(entry.name) == prefix;
    };
    const std::shared_ptr<const git::Tree> top = repository_.folder(base_, "");
    return !prefix.empty() && std::ranges::any_of(top->entries, [&](const git::TreeEntry& entry) {
      if (!entry.is_folder || entry.name == "src" || entry.name == "include") return false;
      return is_named(entry) || std::ranges::any_of(repository_.folder(base_, entry.name)->entries, is_named);
    });
  }

  /// Whether a family has second names for the releases of `own`, or carries on its numbers in the order of time. The
  /// family of a folder takes none whose numbers fall between its own, since those are the rest of the project's.
  bool belongs_with(const Family& family, const Family& own, bool is_of_folder) const {
    std::map<Version, int64_t> known;
    for (const size_t tag : own) known.emplace(versions_[tag], times_[tag]);
    const auto fits = [&](size_t tag) {
      const auto above = known.lower_bound(versions_[tag]);
      const bool is_same = above != known.end() && above->first == versions_[tag];
      const bool is_before = above == known.begin(), is_after = above == known.end();
      if (is_of_folder && is_module(own) && (is_same || !is_before)) return false;
      if (is_same) return std::abs(above->second - times_[tag]) < kDay;
      return (is_after || times_[tag] <= above->second) && (is_before || times_[tag] >= std::prev(above)->second) &&
             (!is_of_folder || is_before || is_after);
    };
    const size_t fitting = std::ranges::count_if(family, fits);
    const Version& lowest =
        versions_[*std::ranges::min_element(family, {}, [&](size_t tag) { return versions_[tag]; })];
    const std::string& own_prefix = versions_[own.front()].prefix();
    // Projects drop their name from their tags, or add it. Two different names are two things.
    const bool is_renaming = (lowest.prefix().empty() || own_prefix.empty()) && !is_module(family) &&
                             lowest.first_number() <= known.rbegin()->first.first_number() + 1;
    return (is_of_folder ? fitting == family.size() : 2 * fitting > family.size()) &&
           (lowest.prefix() == own_prefix || (is_renaming && !names_a_part(lowest.prefix())));
  }

  /// Larger families are tried first, since each one that joins is a measure for the next.
  void add_related(Series& series, bool is_of_folder) {
    std::vector<Family*> others;
    for (auto& [prefix, family] : families_) {
      if (!family.empty() && !series.tags.empty()) others.push_back(&family);
    }
    std::ranges::stable_sort(others, [](const Family* a, const Family* b) { return a->size() > b->size(); });
    for (Family* family : others) {
      if (!belongs_with(*family, series.tags, is_of_folder)) continue;
      series.tags.insert(series.tags.end(), family->begin(), family->end());
      family->clear();
    }
  }

  git::Repository& repository_;
  git::ObjectId base_;
  const std::vector<history::Ref>& tags_;
  std::vector<Version> versions_;
  std::vector<int64_t> times_;              // All 0 if there is only one family.
  std::map<std::string, Family> families_;  // The releases, by prefix.
};

}  // namespace

std::vector<Series> find_series(git::Repository& repository, const change::Fix& fix,
                                const std::vector<history::Ref>& tags) {
  const change::Part& part = fix.parts.front();
  return Families(repository, part.base() ? part.base() : part.commit->id, tags).series_for(telling_files(fix));
}

}  // namespace tracevic::releases
