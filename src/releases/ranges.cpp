#include "releases/ranges.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "releases/manifest.h"

namespace tracevic::releases {
namespace {

// An urgent release may come this much later than a candidate for the next one.
constexpr int64_t kSiblingGrace = int64_t{45} * 86400;
// Below this probability, a record does not say that a version is affected.
constexpr double kLikely = 0.5;

/// One version with all its tags, which are next to each other.
struct Entry : Refs::Release {
  size_t tags = 1;
  std::optional<size_t> ref;  // Its first tag; none for a version that is not tagged yet.
  Status status = Status::kFixed;
  std::optional<double> probability;
  size_t begin = 0;  // In Releases::tags.
};

int gravity(Status status) {
  return status == Status::kAffected ? 3 : status == Status::kUnknown ? 2 : status == Status::kFixed ? 1 : 0;
}

/// Where two tags of one version differ, the graver verdict stands.
std::vector<Entry> entries_of(const Refs& refs, const std::vector<Verdict>& tags) {
  std::vector<Entry> entries;
  for (size_t ref = 0; ref < refs.releases.size(); ++ref) {
    const Refs::Release& release = refs.releases[ref];
    if (entries.empty() || entries.back().module != release.module || entries.back().version != release.version)
      entries.push_back({release, 0, ref, Status::kUnaffected, tags[ref].probability});
    Entry& entry = entries.back();
    ++entry.tags;
    if (gravity(tags[ref].status) <= gravity(entry.status)) continue;
    entry.status = tags[ref].status;
    entry.probability = tags[ref].probability;
  }
  return entries;
}

void add_untagged(const std::string& name, const Refs& refs, std::vector<Entry>& entries) {
  const std::vector<Package>& packages = refs.modules.front().packages;
  const Version version(name, packages.empty() ? Scheme::kPlain : scheme_of(packages.front()));
  if (!version.is_release()) throw Misuse(fmt::format("--fixed-in takes a version such as 1.2.3, not '{}'", name));
  if (!std::ranges::is_sorted(entries, {}, &Entry::version))
    throw Misuse("--fixed-in needs one sequence of versions, and this fix changes several modules",
                 "choose one with --path");
  const auto place = std::ranges::lower_bound(entries, version, {}, &Entry::version);
  if (place == entries.end() || place->version != version) {
    entries.insert(place, Entry{{place == entries.begin() ? 0 : place[-1].module, version}});
  } else if (place->status != Status::kFixed) {
    throw Misuse(fmt::format("--fixed-in names {}, which is tagged already and is not seen to have the fix", name));
  }
}

/// A new line starts at a tag that is older than the last and does not descend from it, as where a stable branch lives
/// on beside the next version.
bool follows(const history::Ancestry& ancestry, const Entry& entry, const Entry& last) {
  const int64_t later_by =
      ancestry.graph().time(ancestry.tip(*entry.ref)) - ancestry.graph().time(ancestry.tip(*last.ref));
  return ancestry.ref_holds(*entry.ref, ancestry.tip(*last.ref)) ||
         later_by > (entry.version.is_sibling_of(last.version) ? -kSiblingGrace : 0);
}

/// Cuts versions into runs of one status.
std::vector<Range> runs_of(std::span<const Entry> entries, const std::function<Status(const Entry&)>& status_of) {
  std::vector<Range> runs;
  for (const Entry& entry : entries) {
    const Status status = status_of(entry);
    if (runs.empty() || runs.back().status != status) {
      if (!runs.empty() && gravity(status) < gravity(Status::kUnknown)) runs.back().next = entry.version.text();
      runs.push_back({.begin = entry.begin, .status = status, .first = entry.version.text()});
    }
    Range& run = runs.back();
    run.end = entry.begin + entry.tags;
    run.last = entry.version.text();
    if (entry.probability) run.probability = std::min(*entry.probability, run.probability.value_or(1));
  }
  return runs;
}

void add_lines(const history::Ancestry& ancestry, std::span<const Entry> entries, Releases& releases) {
  for (size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    for (const Entry* last = nullptr; end < entries.size(); ++end) {
      if (entries[end].ref && last != nullptr && !follows(ancestry, entries[end], *last)) break;
      if (entries[end].ref) last = &entries[end];
    }
    ReleaseLine& line = releases.lines.emplace_back(
        ReleaseLine{entries[begin].begin, entries[end - 1].begin + entries[end - 1].tags, entries[begin].module});
    for (Range& run : runs_of(entries.subspan(begin, end - begin), &Entry::status)) {
      if (gravity(run.status) >= gravity(Status::kUnknown))
        (run.status == Status::kAffected ? line.ranges : line.unknown).push_back(std::move(run));
    }
  }
}

void describe_module(std::span<const Entry> entries, Module& module) {
  const auto published = [](const Entry& entry) {
    return entry.status == Status::kAffected && entry.probability.value_or(1) < kLikely ? Status::kUnknown
                                                                                        : entry.status;
  };
  module.runs = runs_of(entries, published);
  const Scheme scheme = module.packages.empty() ? Scheme::kPlain : scheme_of(module.packages.front());
  // Only the ends of the ranges stand in a record. The very first version is written as "0".
  bool is_semver = true;
  for (size_t i = 1; i < entries.size(); ++i) {
    if (published(entries[i]) == published(entries[i - 1])) continue;
    is_semver = is_semver && entries[i].version.is_semver() && entries[i - 1].version.is_semver();
  }
  if (!entries.empty() && !entries.back().version.is_semver()) is_semver = false;
  module.version_type = scheme == Scheme::kMaven    ? "maven"
                        : scheme == Scheme::kPython ? "python"
                        : is_semver                 ? "semver"
                                                    : "custom";
}

}  // namespace

void add_ranges(const history::Ancestry& ancestry, const Refs& refs, const RefChoice& choice, Releases& releases) {
  std::vector<Entry> entries = entries_of(refs, releases.tags);
  for (const std::string& name : choice.fixed_in) add_untagged(name, refs, entries);
  size_t tag = 0;
  for (Entry& entry : entries) {
    entry.begin = tag;
    if (!entry.ref)
      releases.tags.insert(releases.tags.begin() + tag, {entry.version.text(), Status::kFixed, "--fixed-in says so"});
    for (; tag < entry.begin + entry.tags; ++tag) releases.tags[tag].version = entry.version.text();
  }
  releases.modules = refs.modules;
  for (size_t module = 0; module < refs.modules.size(); ++module) {
    const auto own = std::ranges::equal_range(entries, module, {}, &Entry::module);
    add_lines(ancestry, {own.begin(), own.end()}, releases);
    describe_module({own.begin(), own.end()}, releases.modules[module]);
  }
  releases.notes.insert(releases.notes.end(), refs.notes.begin(), refs.notes.end());
  if (choice.published_at) add_record_spans(ancestry, releases);
}

}  // namespace tracevic::releases
