#include "releases/probe.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "base/parallel.h"
#include "flaw/site.h"
#include "history/predecessor.h"

namespace tracevic::releases {
namespace {

constexpr size_t kMostMoveTargets = 12;
constexpr float kLeastFit = 0.45F;
constexpr float kFairShare = 0.5F;  // Of the tokens that a change adds.

}  // namespace

Probe::Probe(history::History& history, const history::Ancestry& ancestry, history::PathAtlas& atlas, Digests& digests,
             Subject subject)
    : history_(history),
      atlas_(atlas),
      digests_(digests),
      subject_(std::move(subject)),
      earlier_(ancestry.graph().size()) {
  atlas.add(subject_.paths());
  if (!subject_.commit->parents.empty()) earlier_.add(ancestry.number(subject_.commit->first_parent()));
  for (history::CommitNumber commit = ancestry.graph().size(); commit-- > 0;) {
    if (!earlier_[commit]) continue;
    std::span<const history::CommitNumber> parents = ancestry.graph().parents(commit);
    if (parents.size() > 1 && has_same_files(commit, parents.front())) parents = parents.first(1);
    for (const history::CommitNumber parent : parents) earlier_.add(parent);
  }

  for (const Subject::File& file : subject_.files) {
    const history::DeltaPtr delta = history.delta(history::DeltaKey(file.change));
    patch_.add(*delta);
    files_.push_back({flaw::find_sites(*digests.code(file.change.before), *digests.code(file.change.after),
                                       delta->hunks(), file.focus),
                      size_of(history.repository(), file.change), file.paths.size()});
  }
}

std::vector<flaw::Site::Match> Probe::match_all(const FileSites& file, const git::ObjectId& blob) const {
  if (file.sites.empty()) return {};
  const std::shared_ptr<const flaw::Code> code = digests_.code(blob);
  std::vector<flaw::Site::Match> matches;
  matches.reserve(file.sites.size());
  for (const flaw::Site& site : file.sites) matches.push_back(site.match(*code));
  return matches;
}

const std::vector<flaw::Site::Match>& Probe::matches_in(FileSites& file, const git::ObjectId& blob) {
  const auto [place, is_new] = file.matches.try_emplace(blob);
  if (is_new) place->second = match_all(file, blob);
  return place->second;
}

std::vector<history::CommitNumber> Probe::prepare(const std::vector<history::CommitNumber>& commits,
                                                  size_t most_bytes) {
  const auto blob_at = [&](history::CommitNumber commit, size_t file) {
    git::ObjectId blob;
    for (const std::string& path : subject_.files[file].paths) blob = blob ? blob : atlas_.blob(commit, path);
    return files_[file].sites.empty() ? git::ObjectId() : blob;
  };
  size_t bytes = 0;
  for (size_t i = 0; i < files_.size(); ++i) {
    std::unordered_set<git::ObjectId> blobs{git::ObjectId()};
    for (const history::CommitNumber commit : commits)
      bytes += blobs.insert(blob_at(commit, i)).second ? files_[i].bytes : 0;
  }

  // Commits with the same files are taken or left together.
  const size_t stride = bytes / most_bytes + 1;
  std::map<std::vector<git::ObjectId>, size_t> states;
  std::vector<history::CommitNumber> sample;
  for (const history::CommitNumber commit : commits) {
    std::vector<git::ObjectId> blobs(files_.size());
    for (size_t i = 0; i < files_.size(); ++i) blobs[i] = blob_at(commit, i);
    if (states.emplace(std::move(blobs), states.size()).first->second % stride == 0) sample.push_back(commit);
  }
  std::vector<std::pair<FileSites*, git::ObjectId>> unread;
  for (size_t i = 0; i < files_.size(); ++i) {
    for (const history::CommitNumber commit : sample) {
      const git::ObjectId blob = blob_at(commit, i);
      if (blob && files_[i].matches.try_emplace(blob).second) unread.emplace_back(&files_[i], blob);
    }
  }
  std::vector<git::ObjectId> blobs(unread.size());
  std::ranges::transform(unread, blobs.begin(), [](const auto& item) { return item.second; });
  history_.repository().prefetch(blobs);
  parallel_for(unread.size(), [&](size_t i) {
    const auto& [file, blob] = unread[i];
    file->matches.at(blob) = match_all(*file, blob);
  });
  return sample;
}

std::vector<flaw::Site::Match> Probe::best_matches(size_t file, history::CommitNumber commit) {
  std::vector<flaw::Site::Match> best;
  const auto is_settled = [](const flaw::Site::Match& match) { return match.fit >= kLeastFit; };

  for (size_t rank = 0; const std::string& path : subject_.files[file].paths) {
    // Where code has moved out of a file, what is left there may still resemble it.
    const bool is_destination = rank++ >= files_[file].named_paths;
    if (!is_destination && !best.empty() && std::ranges::all_of(best, is_settled)) continue;
    const git::ObjectId blob = atlas_.blob(commit, path);
    if (!blob) continue;
    const std::vector<flaw::Site::Match>& matches = matches_in(files_[file], blob);
    if (best.empty()) best = matches;
    for (size_t site = 0; site < best.size(); ++site) {
      const bool is_better = is_destination ? matches[site].fit >= best[site].fit
                                            : !is_settled(best[site]) && matches[site].fit > best[site].fit;
      if (is_better) best[site] = matches[site];
    }
  }
  return best;
}

Reading Probe::read(history::CommitNumber commit) {
  Reading sum;
  float total = 0;
  float least_applied = 1;
  for (size_t i = 0; i < files_.size(); ++i) {
    const std::vector<flaw::Site>& sites = files_[i].sites;
    const std::vector<flaw::Site::Match> best = best_matches(i, commit);
    for (size_t site = 0; site < sites.size(); ++site) {
      if (!required_.empty() && !required_.contains(&sites[site])) continue;
      const float weight = std::sqrt(sites[site].contrast());
      total += weight;
      if (best.empty()) continue;
      const flaw::Site::Match& match = best[site];
      sum.best_fit = std::max(sum.best_fit, match.fit);
      if (match.fit < kLeastFit && !sites[site].is_slice()) continue;
      sum.found += weight;
      sum.applied += weight * match.applied;
      sum.fit += weight * match.fit;
      sum.intact += match.is_intact || match.fit >= Reading::kCloseFit ? weight : 0;
      sum.misfit += match.misfit;
      if (match.is_intact) least_applied = std::min(least_applied, match.applied);
    }
  }
  if (sum.found == 0) return sum;
  const float applied = std::min(sum.applied / sum.found, required_.empty() ? 1 : least_applied);
  return {sum.found / total, applied, sum.fit / sum.found, sum.best_fit, sum.intact / sum.found, sum.misfit};
}

void Probe::require_sites_of(const history::Ancestry& ancestry, std::span<const history::CommitNumber> inducing) {
  std::unordered_set<const flaw::Site*> all;
  required_.clear();
  for (size_t i = 0; i < files_.size(); ++i) {
    for (const flaw::Site& site : files_[i].sites) all.insert(&site);
    for (const history::CommitNumber commit : inducing) {
      const std::span<const history::CommitNumber> parents = ancestry.graph().parents(commit);
      const std::vector<flaw::Site::Match> before =
          parents.empty() ? std::vector<flaw::Site::Match>() : best_matches(i, parents.front());
      const std::vector<flaw::Site::Match> after = best_matches(i, commit);
      for (size_t site = 0; site < after.size(); ++site) {
        if (after[site].is_intact && (before.empty() || after[site].fit > before[site].fit))
          required_.insert(&files_[i].sites[site]);
      }
    }
  }
  if (required_.empty()) required_ = std::move(all);
}

bool Probe::has_a_file(history::CommitNumber commit) const {
  return std::ranges::any_of(subject_.paths(),
                             [&](const std::string& path) { return bool(atlas_.blob(commit, path)); });
}

bool Probe::has_same_files(history::CommitNumber commit, history::CommitNumber other) const {
  const auto is_same = [&](const std::string& path) { return atlas_.blob(commit, path) == atlas_.blob(other, path); };
  return std::ranges::all_of(subject_.files,
                             [&](const Subject::File& file) { return std::ranges::all_of(file.paths, is_same); });
}

bool Probe::differs_at_sites(history::CommitNumber commit, history::CommitNumber parent) {
  for (size_t i = 0; i < files_.size(); ++i) {
    for (const std::string& path : subject_.files[i].paths) {
      const git::ObjectId blob = atlas_.blob(commit, path);
      const git::ObjectId older = atlas_.blob(parent, path);
      if (!blob || blob == older) continue;
      const std::shared_ptr<const flaw::Code> code = digests_.code(blob);
      const std::shared_ptr<const flaw::Code> old_code = digests_.code(older);
      const std::vector<flaw::Site::Match>& matches = matches_in(files_[i], blob);
      for (size_t site = 0; site < matches.size(); ++site) {
        if (matches[site].fit >= kLeastFit && !files_[i].sites[site].is_also_in(*code, *old_code)) return true;
      }
    }
  }
  return false;
}

bool Probe::may_replace(const git::Commit& commit) {
  const float fair_amount = kFairShare * patch_.gained_weight();
  if (patch_.lost_weight() - patch_.moved_weight() >= fair_amount) return false;
  change::Patch whole;
  for (const history::ChangesPtr changes = history_.changes(commit); const git::Change& change : changes->files) {
    if (lang::language_for(change.path).is_known()) whole.add(*history_.delta(history::DeltaKey(change)));
    if (whole.gained_weight() > patch_.lost_weight() + fair_amount) return true;
  }
  return false;
}

bool Probe::follow_move(const git::Commit& commit) {
  if (dead_ends_.contains(commit.id)) return false;
  const history::ChangesPtr changes = history_.changes(commit);
  bool moved = false;
  for (size_t i = 0; i < files_.size(); ++i) {
    std::vector<std::string>& paths = subject_.files[i].paths;
    const auto source = std::ranges::find_if(changes->files, [&](const git::Change& change) {
      return change.before && std::ranges::count(paths, change.path) > 0;
    });
    if (source == changes->files.end()) continue;
    for (const git::Change* target : history::likely_heirs(*changes, *source, kMostMoveTargets)) {
      if (std::ranges::count(paths, target->path) > 0) continue;
      const auto arrives = [&](size_t site) {
        const auto fit_in = [&](const git::ObjectId& blob) { return matches_in(files_[i], blob)[site].fit; };
        return fit_in(target->after) >= std::max(kLeastFit, fit_in(source->after)) &&
               fit_in(target->after) > fit_in(target->before);
      };
      if (std::ranges::none_of(std::views::iota(size_t{0}, files_[i].sites.size()), arrives)) continue;
      paths.push_back(target->path);
      moved = true;
      break;
    }
  }
  atlas_.add(subject_.paths());
  if (!moved) dead_ends_.insert(commit.id);
  return moved;
}

}  // namespace tracevic::releases
