#include "releases/path_atlas.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

namespace tracevic {

PathAtlas::PathAtlas(History& history, const Ancestry& ancestry) : history_(history), ancestry_(ancestry) {
  for (size_t ref = 0; ref < ancestry.refs().size(); ++ref) {
    if (places_.emplace(ancestry.tip(ref), tips_.size()).second) tips_.push_back(ancestry.tip(ref));
  }
}

void PathAtlas::add(const std::vector<std::string>& paths) {
  const CommitGraph& graph = ancestry_.graph();
  std::map<std::string, std::vector<ObjectId>*> added;
  for (const std::string& path : paths) {
    if (!entries_.contains(path)) added[path] = &entries_[path].blobs;
  }
  if (added.empty() || tips_.empty()) return;

  std::vector<std::string> arguments = diff_tree_arguments();
  arguments.emplace_back("--");
  for (const auto& [path, blobs] : added) {
    arguments.push_back(path);
    blobs->push_back(history_.repository().file(graph.id(tips_.front()), path));
  }
  std::string requests;
  for (size_t i = 1; i < tips_.size(); ++i) requests += changes_request({graph.id(tips_[i]), graph.id(tips_[i - 1])});
  GitProcess diff_tree(history_.repository().command(arguments), requests);
  for (size_t i = 1; i < tips_.size(); ++i) {
    for (const auto& [path, blobs] : added) blobs->push_back(ObjectId(blobs->back()));
    for (const Change& change : read_changes_reply(diff_tree)) {
      if (const auto found = added.find(change.path); found != added.end()) found->second->back() = change.after;
    }
  }
}

ObjectId PathAtlas::blob(CommitNumber commit, const std::string& path) const {
  const auto place = places_.find(commit);
  return place != places_.end() ? entries_.at(path).blobs[place->second]
                                : history_.repository().file(ancestry_.graph().id(commit), path);
}

const std::vector<PathAtlas::Edit>& PathAtlas::edits(const std::string& path) {
  std::optional<std::vector<Edit>>& edits = entries_.at(path).edits;
  if (!edits) edits = find_edits(path);
  return *edits;
}

std::vector<PathAtlas::Edit> PathAtlas::find_edits(const std::string& path) const {
  std::vector<Edit> edits;
  std::unordered_set<ObjectId> seen;
  std::unordered_map<ObjectId, std::vector<CommitNumber>> writers;    // By blob.
  std::unordered_map<CommitNumber, std::vector<CommitNumber>> later;  // The edits made directly on a revision.
  const auto read_log = [&](size_t ref) {
    const std::shared_ptr<const PathLog> log = history_.path_log(ancestry_.refs()[ref].commit, path);
    for (const PathRevision& revision : log->revisions) {
      if (!seen.insert(revision.commit).second) continue;
      const CommitNumber commit = ancestry_.number(revision.commit);
      writers[revision.blob].push_back(commit);
      if (revision.is_merge) continue;
      const PathRevision* before = revision.parents.empty() ? nullptr : &log->revisions[revision.parents.front()];
      edits.push_back({revision.commit, {before != nullptr ? before->blob : ObjectId(), revision.blob}});
      if (before != nullptr) later[ancestry_.number(before->commit)].push_back(commit);
    }
  };
  // Most refs need no log of their own: they hold a known commit that wrote their blob, and no known edit of that.
  const auto is_explained = [&](size_t ref) {
    const ObjectId held = blob(ancestry_.tip(ref), path);
    const auto holds = [&](CommitNumber commit) { return ancestry_.ref_holds(ref, commit); };
    return !held || std::ranges::any_of(writers[held], [&](CommitNumber writer) {
      return holds(writer) && std::ranges::none_of(later[writer], holds);
    });
  };

  std::vector<size_t> refs(ancestry_.refs().size());
  std::iota(refs.begin(), refs.end(), 0);
  std::ranges::stable_sort(
      refs, [&](size_t a, size_t b) { return ancestry_.comes_before(ancestry_.tip(b), ancestry_.tip(a)); });
  // An older tag's log can show an edit that a newer ref has undone, so the refs are passed twice.
  for (int pass = 0; pass < 2; ++pass) {
    for (const size_t ref : std::exchange(refs, {})) {
      if (is_explained(ref)) {
        refs.push_back(ref);
      } else {
        read_log(ref);
      }
    }
  }
  return edits;
}

}  // namespace tracevic
