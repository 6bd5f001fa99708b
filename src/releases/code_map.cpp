#include "releases/code_map.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "flaw/check.h"
#include "git/path.h"
#include "history/predecessor.h"

namespace tracevic::releases {
namespace {

using history::CommitNumber;

constexpr float kGoodFit = flaw::RevisionReader::kGoodFit;
constexpr float kRivalFit = 0.2F;
constexpr size_t kMostHeirs = 12;     // The files of a commit in which moved code is looked for.
constexpr size_t kMostOrigins = 200;  // The same for where it came from, which its name shows cheaply.
constexpr size_t kBlobsInJob = 48;

float merit_of(const flaw::Finding& finding) {
  return finding.state == flaw::State::kAbsent ? -1 : finding.fit + (finding.is_named ? kGoodFit : 0);
}

/// Code that has the site's name is the site. Of two likenesses without it, either may be, so the worse one counts.
bool is_better(const flaw::Finding& finding, const flaw::Finding& other) {
  const bool are_rivals = !finding.is_named && !other.is_named && std::min(finding.fit, other.fit) >= kGoodFit &&
                          std::abs(finding.fit - other.fit) < kRivalFit && finding.state != other.state;
  return are_rivals ? finding.state > other.state : merit_of(finding) > merit_of(other);
}

}  // namespace

CodeMap::CodeMap(history::History& history, const history::Ancestry& ancestry, const flaw::Flaw& flaw)
    : history_(history),
      ancestry_(ancestry),
      flaw_(flaw),
      atlas_(history, ancestry),
      before_fix_(ancestry.graph().size()),
      related_(ancestry.graph().size()),
      traces_(flaw.sites.size()) {
  for (size_t site = 0; site < traces_.size(); ++site) {
    related_.add(ancestry.number(flaw.sites[site].base));
    for (const std::string& path : flaw.sites[site].paths) {
      // A file that an earlier part of an uncommitted fix made is in no commit.
      if (path != flaw.sites[site].path || history.repository().file(flaw.sites[site].base, path))
        add_path(site, path, SIZE_MAX);
    }
  }
  related_ = before_fix_ = ancestry.ancestors(std::move(related_));
  for (CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
    if (traces_.empty() ||
        std::ranges::any_of(ancestry.graph().parents(commit), [&](CommitNumber parent) { return related_[parent]; }))
      related_.add(commit);
  }
  add_unrelated_copies();
  index_paths();
  hide_older_paths();
  add_newer_names();
}

void CodeMap::add_path(size_t site, const std::string& path, size_t rank) {
  std::vector<Place>& places = traces_[site].places;
  if (std::ranges::count(places, path, &Place::path) == 0)
    places.insert(places.begin() + std::min(rank, places.size()), {path});
  if (known_paths_.insert(path).second) paths_.push_back(path);
}

void CodeMap::index_paths() {
  atlas_.add(paths_);
}

/// A file that the code came from says nothing from the fix on. If it kept a copy, it says nothing once ours exists.
void CodeMap::hide_older_paths() {
  for (size_t site = 0; site < traces_.size(); ++site) {
    const flaw::Site& own = flaw_.sites[site];
    const CommitNumber base = ancestry_.number(own.base);
    for (Place& place : traces_[site].places) {
      if (place.path == own.path || std::ranges::count(own.paths, place.path) == 0) continue;
      const git::ObjectId blob = atlas_.blob(base, place.path);
      place.has_twin = blob && finding_in(site, blob, place.path).state != flaw::State::kAbsent;
      place.hidden = ancestry_.descendants(base);
      for (const history::PathAtlas::Edit& edit :
           place.has_twin ? atlas_.edits(own.path) : std::vector<history::PathAtlas::Edit>()) {
        if (!edit.key.before) place.hidden->add(ancestry_.descendants(edit.commit));
      }
    }
  }
}

/// Each new name goes before the older names, whose files may live on as twins.
void CodeMap::add_newer_names() {
  BitSet renamers = related_;
  for (const flaw::Site& site : flaw_.sites) {
    if (renamers[ancestry_.number(site.base)]) renamers.remove(ancestry_.ancestors(ancestry_.number(site.base)));
  }
  for (size_t next = 0; next < paths_.size(); index_paths()) {
    for (const size_t end = paths_.size(); next < end; ++next) {
      const std::string path = paths_[next];
      for (const std::string& name : atlas_.next_names(path, renamers)) {
        for (size_t site = 0; site < traces_.size(); ++site) {
          const std::vector<Place>& places = traces_[site].places;
          const auto old = std::ranges::find(places, path, &Place::path);
          if (old != places.end() && !old->has_twin) add_path(site, name, old - places.begin() + 1);
        }
      }
    }
  }
}

/// In a history of its own the code may be anywhere: under the same file name in any release, or in any file of the
/// last.
void CodeMap::add_unrelated_copies() {
  std::vector<CommitNumber> tips;
  for (size_t ref = 0; ref < ancestry_.refs().size(); ++ref) {
    if (is_unrelated(ancestry_.tip(ref))) tips.push_back(ancestry_.tip(ref));
  }
  if (tips.empty()) return;
  ancestry_.sort(tips);
  BitSet older(ancestry_.graph().size());
  for (const CommitNumber tip : tips) {
    for (const CommitNumber parent : ancestry_.graph().parents(tip)) older.add(parent);
  }
  older = ancestry_.ancestors(std::move(older));

  const flaw::Scanner scanner({&flaw_, 1});
  std::set<std::string_view> names;
  for (const std::string& path : paths_) names.insert(git::name_of(path));
  std::set<std::pair<std::string, git::ObjectId>> chosen;
  std::mutex mutex;
  parallel_for(tips.size(), [&](size_t i) {
    for (git::Change& file : flaw::files_in(history_.repository(), ancestry_.graph().id(tips[i]))) {
      if (!names.contains(git::name_of(file.path)) &&
          (older[tips[i]] || lang::kind_of(file.path) != lang::FileKind::kSource || !scanner.wants(file.path)))
        continue;
      const std::lock_guard lock(mutex);
      chosen.emplace(std::move(file.path), file.after);
    }
  });
  const std::vector files(chosen.begin(), chosen.end());
  std::vector<git::ObjectId> blobs(files.size());
  std::ranges::copy(std::views::values(files), blobs.begin());
  history_.repository().prefetch(blobs);
  std::vector<std::vector<flaw::Copy>> copies(files.size());
  parallel_for(files.size(), [&](size_t i) {
    if (const git::BlobPtr text = history_.repository().blob(blobs[i])) copies[i] = scanner.scan(files[i].first, text);
  });
  for (const flaw::Copy& copy : std::views::join(copies)) {
    // A path that the fix's own history has too is a twin there.
    const git::ObjectId& base = flaw_.sites[copy.site].base;
    if (!history_.repository().file(base, copy.path)) add_path(copy.site, copy.path, SIZE_MAX);
  }
}

const flaw::Finding& CodeMap::finding_in(size_t site, const git::ObjectId& blob, const std::string& path) {
  const auto [known, is_new] = traces_[site].findings.try_emplace(blob);
  if (!is_new) return known->second;
  if (std::exchange(open_blob_, blob) != blob) reader_.open(blob, history_.repository().blob(blob), path);
  return known->second = reader_.read(flaw_.sites[site]);
}

std::optional<git::Change> CodeMap::try_read(size_t site, CommitNumber commit, Reading& reading) const {
  reading = {};
  for (const Place& place : traces_[site].places) {
    const git::ObjectId blob =
        place.hidden && (*place.hidden)[commit] ? git::ObjectId() : atlas_.blob(commit, place.path);
    if (!blob) continue;
    const auto known = traces_[site].findings.find(blob);
    if (known == traces_[site].findings.end()) return git::Change{.path = place.path, .after = blob};
    if (is_better(known->second, reading.finding)) reading = {known->second, place.path};
    if (merit_of(reading.finding) >= 2 * kGoodFit) break;
  }
  return std::nullopt;
}

CodeMap::Reading CodeMap::read(size_t site, CommitNumber commit) {
  Reading reading;
  while (const std::optional<git::Change> file = try_read(site, commit, reading))
    finding_in(site, file->after, file->path);
  return reading;
}

void CodeMap::read_ahead(const std::vector<CommitNumber>& commits) {
  struct Wanted {
    std::string path;
    std::map<size_t, flaw::Finding> findings;  // By site.
  };
  for (Reading reading;;) {
    std::vector<git::ObjectId> blobs;
    std::unordered_map<git::ObjectId, Wanted> wanted;
    // One file after another and newest first, which suits the way that git packs them.
    for (size_t site = 0; site < traces_.size(); ++site) {
      for (const CommitNumber commit : std::views::reverse(commits)) {
        const std::optional<git::Change> file = try_read(site, commit, reading);
        if (!file) continue;
        const auto [entry, is_new] = wanted.try_emplace(file->after, Wanted{file->path});
        entry->second.findings[site];
        if (is_new) blobs.push_back(file->after);
      }
    }
    if (blobs.empty()) return;
    history_.repository().prefetch(blobs);
    parallel_for((blobs.size() + kBlobsInJob - 1) / kBlobsInJob, [&](size_t job) {
      const auto own =
          std::span(blobs).subspan(job * kBlobsInJob, std::min(kBlobsInJob, blobs.size() - job * kBlobsInJob));
      flaw::RevisionReader reader;
      history_.repository().read_blobs(own, [&](size_t i, const git::BlobPtr& source) {
        Wanted& entry = wanted.at(own[i]);
        reader.open(own[i], source, entry.path);
        for (auto& [site, finding] : entry.findings) finding = reader.read(flaw_.sites[site]);
      });
    });
    for (auto& [blob, entry] : wanted) {
      for (auto& [site, finding] : entry.findings) traces_[site].findings[blob] = std::move(finding);
    }
  }
}

/// Between two commits that are mapped, only the sites in which those differ are read.
const std::vector<State>* CodeMap::read_states(CommitNumber commit, const std::vector<State>* newer,
                                               const std::vector<State>* older) {
  std::vector<State> states(traces_.size());
  for (size_t site = 0; site < states.size(); ++site)
    states[site] = newer != nullptr && (*newer)[site] == (*older)[site] ? (*newer)[site] : read(site, commit).state();
  return &*distinct_.insert(std::move(states)).first;
}

/// Maps the first parents of `tip`, down to a commit that is already mapped.
void CodeMap::map_line(CommitNumber tip, std::vector<CommitNumber>& turns) {
  const history::CommitGraph& graph = ancestry_.graph();
  std::vector<CommitNumber> line{tip};
  while (states_[line.back()] == nullptr && !graph.parents(line.back()).empty())
    line.push_back(graph.parents(line.back())[0]);
  for (const CommitNumber end : {line.front(), line.back()}) {
    if (states_[end] == nullptr) states_[end] = read_states(end);
  }
  for (std::vector<std::pair<size_t, size_t>> open{{0, line.size() - 1}}; !open.empty();) {
    const auto [newer, older] = open.back();
    open.pop_back();
    if (states_[line[newer]] == states_[line[older]]) {
      for (size_t i = newer; i < older; ++i) states_[line[i]] = states_[line[older]];
    } else if (newer + 1 == older) {
      turns.push_back(line[newer]);
    } else {
      const size_t middle = (newer + older) / 2;
      states_[line[middle]] = read_states(line[middle], states_[line[newer]], states_[line[older]]);
      open.insert(open.end(), {{newer, middle}, {middle, older}});
    }
  }
}

/// Returns whether a site that this commit takes out of its file turns up in another.
bool CodeMap::follow_moves(CommitNumber turn) {
  const std::span<const CommitNumber> parents = ancestry_.graph().parents(turn);
  bool has_moved = false;
  for (size_t site = 0; site < traces_.size(); ++site) {
    if (states(turn)[site] == states(parents.front())[site]) continue;
    const Reading before = read(site, parents.front());
    const float left = merit_of(read(site, turn).finding);
    if (before.finding.state == flaw::State::kAbsent || left >= std::min(2 * kGoodFit, merit_of(before.finding)))
      continue;
    const history::ChangesPtr changes = history_.changes(*history_.repository().commit(ancestry_.graph().id(turn)));
    const auto source = std::ranges::find(changes->files, before.path, &git::Change::path);
    if (source == changes->files.end()) continue;
    for (const git::Change* heir : history::likely_heirs(*changes, *source, kMostHeirs)) {
      std::vector<Place>& places = traces_[site].places;
      const auto known = std::ranges::find(places, heir->path, &Place::path);
      if (known != places.end() && !(known->hidden && (*known->hidden)[turn])) continue;
      const float merit = merit_of(finding_in(site, heir->after, heir->path));
      if (merit <= std::max(left, heir->before ? merit_of(finding_in(site, heir->before, heir->path)) : -1)) continue;
      if (known != places.end()) known->hidden->remove(ancestry_.descendants(turn));
      add_path(site, heir->path, std::ranges::find(places, before.path, &Place::path) - places.begin() + 1);
      index_paths();
      has_moved = true;
      break;
    }
  }
  return has_moved;
}

/// Returns whether a site that this commit brings in, on the way to the fix, left another file at the same time.
bool CodeMap::follow_origins(CommitNumber turn) {
  const CommitNumber parent = ancestry_.graph().parents(turn).front();
  bool has_moved = false;
  for (size_t site = 0; site < traces_.size() && before_fix_[turn]; ++site) {
    if (states(parent)[site] != State::kAbsent || states(turn)[site] == State::kAbsent) continue;
    const Reading now = read(site, turn);
    if (!now.finding.is_named) continue;
    git::Repository& repository = history_.repository();
    const history::ChangesPtr changes = history_.changes(*repository.commit(ancestry_.graph().id(turn)));
    std::vector<Place>& places = traces_[site].places;
    for (const git::Change& file : changes->files | std::views::take(kMostOrigins)) {
      if (!file.before || lang::kind_of(file.path) != lang::FileKind::kSource ||
          std::ranges::count(places, file.path, &Place::path) > 0)
        continue;
      const git::BlobPtr text = repository.blob(file.before);
      if (!text || text->find(now.finding.function) == std::string::npos) continue;
      const flaw::Finding& old = finding_in(site, file.before, file.path);
      if (!old.is_named || (file.after && finding_in(site, file.after, file.path).is_named)) continue;
      add_path(site, file.path, SIZE_MAX);
      places.back().hidden = ancestry_.descendants(turn);
      index_paths();
      has_moved = true;
      break;
    }
  }
  return has_moved;
}

void CodeMap::map(std::vector<CommitNumber> commits) {
  const history::CommitGraph& graph = ancestry_.graph();
  ancestry_.sort(commits);
  // The fix's own line goes first, so that a branch is compared with the code that it forked from.
  std::ranges::stable_partition(commits, [&](CommitNumber commit) { return before_fix_[commit]; });
  for (bool has_moved = true; has_moved;) {
    read_ahead(commits);
    states_.assign(graph.size(), nullptr);
    std::vector<CommitNumber> turns;
    for (const CommitNumber commit : commits) map_line(commit, turns);
    has_moved = false;
    for (size_t i = 0; i < turns.size(); ++i) {
      // What a merge brings in turned on the branch that it merges.
      for (const CommitNumber parent : graph.parents(turns[i]).subspan(1)) map_line(parent, turns);
      has_moved |= follow_moves(turns[i]);
      has_moved |= follow_origins(turns[i]);
    }
  }
  const std::vector<State>* nothing = &*distinct_.emplace(traces_.size(), State::kAbsent).first;
  for (CommitNumber commit = 0; commit < graph.size(); ++commit) {
    if (states_[commit] == nullptr)
      states_[commit] = graph.parents(commit).empty() ? nothing : states_[graph.parents(commit)[0]];
  }
}

float CodeMap::vulnerable_share(CommitNumber commit) const {
  return std::ranges::count(states(commit), State::kVulnerable) / std::max<float>(1, traces_.size());
}

bool CodeMap::has_same_files(CommitNumber a, CommitNumber b) const {
  return std::ranges::all_of(paths_,
                             [&](const std::string& path) { return atlas_.blob(a, path) == atlas_.blob(b, path); });
}

BitSet CodeMap::leading_to(const std::vector<CommitNumber>& commits) const {
  BitSet found(ancestry_.graph().size());
  for (const CommitNumber commit : commits) found.add(commit);
  for (CommitNumber commit = ancestry_.graph().size(); commit-- > 0;) {
    if (!found[commit]) continue;
    std::span<const CommitNumber> parents = ancestry_.graph().parents(commit);
    if (parents.size() > 1 && has_same_files(commit, parents.front())) parents = parents.first(1);
    for (const CommitNumber parent : parents) found.add(parent);
  }
  return found;
}

std::map<CommitNumber, std::vector<history::DeltaKey>> CodeMap::edits() const {
  std::map<CommitNumber, std::vector<history::DeltaKey>> all;
  for (const std::string& path : paths_) {
    for (const history::PathAtlas::Edit& edit : atlas_.edits(path)) all[edit.commit].push_back(edit.key);
  }
  return all;
}

}  // namespace tracevic::releases
