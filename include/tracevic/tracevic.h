#pragma once

// Finds the commit that introduced a flaw, and the releases affected, from the commit that fixed it.
//
// The library runs `git` from PATH. It never changes the repository, prints or exits. Commits in results are full
// hexadecimal ids. Texts are the repository's bytes, which need not be UTF-8 and may hold control characters.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace tracevic {
inline namespace v1 {

/// Every error but std::bad_alloc. `what()` is one line that names the cause.
class Failure : public std::runtime_error {
 public:
  Failure(const std::string& message, std::string hint) : std::runtime_error(message), hint_(std::move(hint)) {}

  /// What to do about it, in the terms of the command line; may be empty.
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

struct Query {
  std::filesystem::path repository;  // The repository, or a folder in it.
  std::vector<std::string> fix;      // Revisions; several are one fix in parts.
  bool is_vulnerability = true;      // False for an ordinary bug.
  std::size_t top = 5;               // How many candidates to list; 0 lists all.
};

struct Findings {
  struct Candidate {
    std::string commit;
    double probability = 0;
    std::string subject;
    std::string date;                   // The author date, in ISO 8601.
    std::vector<std::string> evidence;  // Sentences for people, strongest first.
  };

  /// A traced line as it was just before the fix.
  struct Line {
    std::string path;
    int number = 0;  // From 1.
    std::string text;
    double score = 0;  // From 0 to 1.
  };

  std::vector<Candidate> ranking;      // Likeliest first.
  std::vector<std::string> selected;   // The ranker's answer: usually one commit.
  std::vector<std::string> declared;   // The commits that the fix's message names.
  std::vector<Line> root_cause_lines;  // Best first.
  std::vector<std::string> notes;      // Anything that limited the analysis.
};

/// What has the flaw and lacks the fix.
struct Impact {
  std::vector<std::string> introduced;  // The inducing commits that this rests on.
  std::vector<std::string> tags;        // In version order.
  std::vector<std::string> branches;
  std::vector<std::string> notes;  // Anything that limited the analysis.
};

/// Answers queries, and keeps repositories and caches open between them. Copies share all that, and any number of
/// threads may use them at once.
class Analyzer {
 public:
  struct Settings {
    std::filesystem::path model;      // A trained model; empty for the built-in one.
    std::filesystem::path cache_dir;  // Where indexes are kept; if empty, none is read or written.
  };

  explicit Analyzer(const Settings& settings = {});

  /// Ranks the commits that may have introduced what the fix repairs.
  Findings find(const Query& query) const;

  /// Judges every tag and branch. The inducing commits are the revisions in `introduced`, else those that the fix's
  /// `Fixes:` trailers name, else the ranker's answer, with an older candidate where that is in doubt. Throws Failure
  /// if none of these names one.
  Impact affected(const Query& query, const std::vector<std::string>& introduced = {}) const;

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace v1
}  // namespace tracevic
