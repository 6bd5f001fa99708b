#pragma once

#include <span>

#include "evidence/candidate.h"

namespace tracevic::evidence {

/// What it takes a read of the commit to know.
struct Candidate::Details {
  git::CommitPtr commit;
  change::Wording wording;

  // The whole commit.
  int files = 0;
  int new_files = 0;
  int deleted_files = 0;
  int folders = 0;
  float fix_files = 0;  // The share of the fix's paths that it changed.

  // Its changes to the opened files.
  int added_lines = 0;
  int removed_lines = 0;
  int hunks = 0;
  float novelty = 0;  // The share of its added names that the lines it removed lack.

  // Words in common with the fix's message, the rare ones counting most.
  float subject_overlap = 0;
  float message_overlap = 0;
  float subject_in_message = 0;  // The share of its subject that the fix's message has.
  float rarest_shared_word = 0;
  float message_in_code = 0;   // The share of the fix's subject that its added code has.
  float terms_in_message = 0;  // The weight of the fix's terms that its message names.
  float code_in_subject = 0;   // The share of its subject that the fix's changed lines and definitions' names have.
  float code_in_code = 0;      // The share of the words of the fix's changed lines that its added code has.
  float path_affinity = 0;     // Of the nearest file that it changed to the fix's main file, from 0 to 1.
};

/// Gives each of the shortlist its details.
void add_details(history::History& history, const FixedCode& fix, const Terms& terms, std::span<Candidate> shortlist);

}  // namespace tracevic::evidence
