#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tracevic {
inline namespace v1 {

struct Commit {
  std::string id;  // Empty for a fix that is not committed.
  std::string subject;
  std::string date;  // The author date, in ISO 8601.
  std::string author;
  std::string message;
  std::int64_t time = 0;  // When it was committed, in seconds since 1970.
};

/// The answer for one fix. Line numbers count from 1.
struct Findings {
  /// Below this probability an answer is called a guess.
  static constexpr double kGuess = 0.5;

  /// One thing that speaks for a candidate.
  struct Reason {
    std::string kind;  // A step's kind, or one of the others that docs/find.md lists.
    std::string text;
    std::string path;  // With `line`, the traced line that it concerns; may be empty.
    int line = 0;
    std::string before{}, after{};  // The code that shows it, as the commit found it and left it; may be empty.
  };

  /// A commit that some of the flaw's sites come from, in the ranker's view.
  struct Origin {
    struct Site {
      std::string path;
      int line = 0;
      std::string function;
    };

    Commit commit;
    /// "inducing"; or "latent" if it wrote code that was harmless then, and "trigger" for the commit that made it
    /// wrong.
    std::string role;
    std::vector<Site> sites;
  };

  struct Candidate {
    std::string commit;
    double probability = 0;  // Meaningless unless `none` is set.
    std::string subject;
    std::string date;                   // The author date, in ISO 8601.
    std::vector<std::string> evidence;  // Sentences for people, strongest first.
    std::vector<Reason> reasons;        // The same in detail.
  };

  /// What one commit did to a traced line.
  struct Step {
    Commit commit;
    std::string kind;  // Such as "created", "edited" or "moved".
    std::string path;  // With `line`, where the commit left the line.
    int line = 0;
    std::string before, after;
    bool only_carries = false;  // It left the line's tokens as they were.
    bool is_sure = true;        // That this is still the traced line.
  };

  /// A traced line as it was just before the fix.
  struct Line {
    std::string path;
    int number = 0;
    std::string text;
    double score = 0;         // From 0 to 1.
    std::string role;         // Why it was traced, such as "deleted", "anchor" or "frame".
    std::vector<Step> chain;  // Newest first.
    bool is_complete = true;  // The chain reaches the line's origin.
  };

  /// What `RankOptions::reviewer` said. It changes `selected`, and never the ranking or its probabilities.
  struct Review {
    std::string status;  // "answered"; or "skipped" or "failed", and the ranker's answer stands.
    Commit commit;
    std::optional<double> confidence;
    std::string reason;  // The reviewer's, or why it was skipped or how it failed.
    int runs = 0;
    std::vector<std::string> ranker_selected;
  };

  /// What a reproducer showed. `selected` is the first suspect.
  struct Bisection {
    int runs = 0;                  // With the two that check the command.
    bool is_confirmed = false;     // The first suspect has the flaw, and its parents do not.
    std::vector<Commit> suspects;  // The likeliest few. There is one, unless untestable revisions hide the answer.
    std::size_t suspect_count = 0;
  };

  std::vector<Candidate> ranking;      // Likeliest first.
  std::vector<std::string> selected;   // The answer: usually one commit.
  std::vector<std::string> declared;   // The commits that the fix's message names.
  std::vector<Line> root_cause_lines;  // Best first.
  std::vector<std::string> notes;      // Anything that limited the analysis.
  std::vector<Commit> fix;             // Its parts.
  std::optional<double> none;          // That the cause is no candidate. Only the network gives probabilities.
  std::optional<Review> review;
  std::optional<Bisection> bisection;
  std::vector<Origin> origins{};  // The answer's first.
};

/// The statements around one traced line, in each revision of its chain. docs/report.md explains the members.
struct Subgraph {
  struct Node {
    int position = 0;
    std::string commit;
    int line = 0;
    std::string text;
    bool is_replaced = false, corresponds = false;
  };
  struct Edge {
    int from = 0, to = 0;
    std::string type;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

}  // namespace v1
}  // namespace tracevic
