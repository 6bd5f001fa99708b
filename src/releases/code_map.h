#pragma once

// The state of each site in the code of every commit.
//
// Reading every commit would take too long. So the code is read at each tag and branch, and where two neighbours
// differ, a binary search finds the commit at which it turns. Other commits are taken to be as their first parents are.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "flaw/revision_reader.h"
#include "history/path_atlas.h"

namespace tracevic::releases {

/// As flaw::State, with "unknown" split in two: see Finding::seems_reworded.
enum class State : uint8_t { kAbsent, kFixed, kUnknown, kVulnerable, kReworded };

class CodeMap {
 public:
  /// Where one site is in one commit.
  struct Reading {
    flaw::Finding finding;
    std::string path;

    State state() const {
      return finding.state == flaw::State::kUnknown && finding.seems_reworded ? State::kReworded
                                                                              : static_cast<State>(finding.state);
    }
  };

  /// Learns the names that the sites' files have on other branches.
  CodeMap(history::History& history, const history::Ancestry& ancestry, const flaw::Flaw& flaw);

  /// Reads the code at these commits and wherever it turns between them. It follows code that moves to another file.
  void map(std::vector<history::CommitNumber> commits);

  /// One for each site. Commits with equal states give the same object.
  const std::vector<State>& states(history::CommitNumber commit) const { return *states_[commit]; }
  /// From 0 to 1: the share of the sites that are vulnerable.
  float vulnerable_share(history::CommitNumber commit) const;
  Reading read(size_t site, history::CommitNumber commit);

  /// Whether the commit shares no history with the fix.
  bool is_unrelated(history::CommitNumber commit) const { return !related_[commit]; }
  bool has_same_files(history::CommitNumber a, history::CommitNumber b) const;
  /// The ancestors of these commits, but for those behind a merge that left the sites' files as they were.
  BitSet leading_to(const std::vector<history::CommitNumber>& commits) const;
  /// The changes to the sites' files, by commit.
  std::map<history::CommitNumber, std::vector<history::DeltaKey>> edits() const;
  const std::vector<std::string>& paths() const { return paths_; }
  bool has_path(const std::string& path) const { return known_paths_.contains(path); }

 private:
  struct Place {
    std::string path;
    std::optional<BitSet> hidden;  // The commits in which this file is not read.
    bool has_twin = false;
  };
  struct Trace {
    std::vector<Place> places;                                  // Likeliest first.
    std::unordered_map<git::ObjectId, flaw::Finding> findings;  // By blob.
  };

  void add_path(size_t site, const std::string& path, size_t rank);
  void index_paths();
  void add_newer_names();
  void add_unrelated_copies();
  void hide_older_paths();
  const flaw::Finding& finding_in(size_t site, const git::ObjectId& blob, const std::string& path);
  /// Gives the first file that must still be read, if there is one.
  std::optional<git::Change> try_read(size_t site, history::CommitNumber commit, Reading& reading) const;
  void read_ahead(const std::vector<history::CommitNumber>& commits);
  const std::vector<State>* read_states(history::CommitNumber commit, const std::vector<State>* newer = nullptr,
                                        const std::vector<State>* older = nullptr);
  void map_line(history::CommitNumber tip, std::vector<history::CommitNumber>& turns);
  bool follow_moves(history::CommitNumber turn);
  bool follow_origins(history::CommitNumber turn);

  history::History& history_;
  const history::Ancestry& ancestry_;
  const flaw::Flaw& flaw_;
  history::PathAtlas atlas_;
  BitSet before_fix_, related_;
  flaw::RevisionReader reader_;
  git::ObjectId open_blob_;
  std::vector<Trace> traces_;       // For each site.
  std::vector<std::string> paths_;  // In the order in which they were found.
  std::set<std::string> known_paths_;
  std::set<std::vector<State>> distinct_;
  std::vector<const std::vector<State>*> states_;
};

}  // namespace tracevic::releases
