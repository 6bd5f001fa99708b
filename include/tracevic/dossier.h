#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tracevic/findings.h"
#include "tracevic/investigation.h"

namespace tracevic {
inline namespace v1 {

struct DossierOptions {
  bool is_blind = false;        // Leaves out what the fix's message says about the answer.
  std::size_t candidates = 15;  // How many get their message and diff. Up to 40.
  std::size_t bytes = 40'000;   // About how long its Markdown may be. The default is about 12,000 tokens.
};

/// All that a person or a model needs to decide which commit introduced the flaw. Line numbers count from 1.
struct Dossier {
  /// A line of a diff. A side that lacks the line has the number 0.
  struct Row {
    char sign = ' ';
    int old_line = 0, new_line = 0;
    std::string text;
  };
  /// Rows that follow one another.
  struct Hunk {
    std::string function;  // The definition in which it lies; may be empty.
    std::vector<Row> rows;
    bool is_central = false;  // It is among the hunks of its commit that bear most on the flaw.
  };
  struct File {
    std::string path;
    std::string old_path;  // Where it was renamed or copied from, if it was.
    bool is_new = false;
    std::vector<Hunk> hunks;
    int lines_cut = 0;  // Added and removed lines that are not shown; for a function, any of its lines.
  };
  /// A commit, and the parts of its diff that matter here.
  struct Change {
    Commit commit;  // Its message lacks sign-off lines.
    bool is_message_cut = false;
    std::vector<File> files;
    std::vector<std::string> other_files;  // The first few of those that are not shown.
    std::size_t file_count = 0;
  };

  /// A place that the fix repairs, or a frame of the trace, in the code just before the fix.
  struct Site {
    std::string path;
    int line = 0;
    std::string function;
    std::string kind;                   // Of the repair, such as "guard"; or "frame".
    std::string operation;              // The text of the line.
    std::vector<std::string> operands;  // The statements that give the operation its values.
  };
  /// A site's state in a candidate's parent, and in the candidate: "vulnerable", "fixed", "absent" or "unknown".
  struct States {
    std::size_t site = 0;
    std::string before, after;
  };

  struct Candidate : Change {
    std::optional<double> probability;
    std::vector<std::string> evidence;  // Sentences for people.
    std::string summary;                // What it did to the lines at the fix.
    std::vector<States> states;
    /// The oldest tag that has this commit and lacks the fix, and the number of such tags. Backports are not counted.
    std::string first_release;
    std::size_t releases = 0;
  };
  /// A commit that gets only a line or two.
  struct Lead {
    Commit commit;  // Without its message.
    std::optional<double> probability;
    std::string why;
  };

  std::vector<Change> fix;  // Each with the functions that it changes, whole if there is room.
  std::vector<Site> sites;
  std::size_t sites_cut = 0;
  std::vector<Findings::Line> chains;  // Of a few telling lines, no two with the same commits.
  std::vector<Candidate> candidates;   // Likeliest first.
  std::vector<Lead> origins;           // Where the names and files that the fix is about first appeared.
  std::vector<Lead> further;           // The rest of the shortlist, and commits with subjects like the fix's.
  std::vector<Commit> declared;        // Empty if blind.
  std::optional<double> none;
  std::vector<std::string> notes;
};

/// A small question about a repository's history, such as a reviewer has after reading a dossier.
struct Lookup {
  /// "diff": what `commit` did, only in `path` and around the text `name` if they are given.
  /// "function": the definition `name` in `path`, or the one at `line`, as it is in `commit`.
  /// "line": every commit that touched that line of `path`, back from `commit`.
  /// "first": the commit that brought in the text `name`, which `commit` has, in `path` if that is given.
  std::string kind;
  std::string commit = "HEAD";
  std::string path{};
  std::string name{};
  int line = 0;
};

/// The answer in Markdown, in at most about 8,000 bytes.
std::string look_up(const Analyzer& analyzer, const std::filesystem::path& repository, const Lookup& lookup);

}  // namespace v1
}  // namespace tracevic
