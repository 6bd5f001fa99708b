#pragma once

// This folder finds the inducing commit for certain, with a command that reproduces the flaw. The ranking only says
// where to look first: search.h picks the revision that best splits the remaining probability, scratch.h checks it out
// beside the user's repository and remembers each result, and bisect.cpp runs the command and reads its status. If the
// ranker gives a commit 80%, testing it and its parent usually ends the search.
//
//   const Outcome outcome = run(history, ranking, {.command = {{"./reproduce.sh"}}, .folder = "/tmp/scratch"});
//   if (outcome.is_confirmed) show(outcome.suspects.front());

#include "base/command.h"
#include "rank/ranking.h"

namespace tracevic::bisect {

struct Options {
  Program command;
  std::filesystem::path folder;  // For the scratch copy and the results so far.
  bool keeps_folder = true;      // Otherwise it is removed once the search ends.
  int most_untestable = 20;
  std::function<void(std::string_view)> say;  // Hears of each result.
};

struct Outcome {
  std::vector<git::ObjectId> suspects;  // Likeliest first. There is one, unless untestable revisions hide the answer.
  bool is_confirmed = false;            // The first has the flaw, and its parents were seen to lack it.
  int runs = 0;                         // With the two that check the command, and those before an interruption.
  std::vector<std::string> notes;
};

/// Throws Error unless the command finds the flaw just before the fix, and not after it.
Outcome run(history::History& history, const rank::Ranking& ranking, const Options& options);

}  // namespace tracevic::bisect
