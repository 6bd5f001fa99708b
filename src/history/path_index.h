#pragma once

// Keeps the commit graph, and for each path the commits that changed it. They are worked out a folder at a time. The
// record of `lib/` names the few commits in which that folder's tree changed, and comparing those trees gives the
// records of all that is in `lib/`. So one pass serves every file of a folder, no other folder is read, the pass can
// use all cores, and when the graph grows only the new commits are looked at.
//
// A folder's *listing* says which graph its records were made for, and has a hash of each. A listing that is not for
// this graph or for an earlier state of it, or a record that does not match its hash, is worked out again. So no mix of
// rows from different processes can mislead.

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "history/index_file.h"
#include "history/path_record.h"
#include "history/work.h"

namespace tracevic::history {

using GraphPtr = std::shared_ptr<const CommitGraph>;

/// A folder's path ends in a slash, and the top folder's is empty. Any thread may use it.
class PathIndex {
 public:
  using Records = std::map<std::string, PathRecord, std::less<>>;

  PathIndex(git::Repository& repository, IndexFile& file, Work& work)
      : repository_(repository), file_(file), work_(work) {}

  /// A graph that holds these commits.
  GraphPtr graph_with(std::span<const git::ObjectId> commits);
  /// The graph as it is now, which may be empty.
  GraphPtr latest_graph();
  /// Starts again from an empty graph. That is needed when it holds a commit that can no longer be read.
  void forget_graph();
  /// Hands the graph to the file, if the file lacks it.
  void put_graph();

  /// These may also name commits that were added after `graph` was given out.
  PathRecord record(const CommitGraph& graph, std::string_view path);
  Records records_in(const CommitGraph& graph, std::string_view folder);

 private:
  struct Listing;

  GraphPtr current_graph();
  void load_graph();
  std::mutex& mutex_of(std::string_view folder);
  /// The records of `only`, or of all that is in the folder.
  Records look_up(const CommitGraph& given, std::string_view folder, std::optional<std::string_view> only);
  std::optional<Records> try_look_up(const CommitGraph& graph, std::string_view folder,
                                     std::optional<std::string_view> only, Listing listing);
  Records compare_folder(const CommitGraph& graph, std::string_view folder, CommitNumber first);

  git::Repository& repository_;
  IndexFile& file_;
  Work& work_;
  std::mutex growing_;  // Held while the graph is loaded or extended.
  std::mutex mutex_;    // Guards all below.
  GraphPtr graph_ = std::make_shared<const CommitGraph>();
  bool is_graph_unsaved_ = false;
  std::map<std::string, std::mutex, std::less<>> folder_mutexes_;  // One may be held while its parent's is taken.
};

}  // namespace tracevic::history
