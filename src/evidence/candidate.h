#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "evidence/flaw_history.h"
#include "evidence/traced_line.h"
#include "history/tracer.h"

namespace tracevic::evidence {

/// A commit's part in the chains of the lines that have one role, as shares of those lines' weight.
struct RoleShares {
  float last = 0;     // It made the newest real change.
  float origin = 0;   // It wrote the line, which is certainly no older.
  float earlier = 0;  // It changed or wrote a line that this one may have replaced.
  float edited = 0;   // It changed the line after the origin.
  float carried = 0;  // It only moved or reformatted the line.
  float born = 0;     // It brought in the line's tokens, weighted by what they mean to the fix.
};

/// What a commit did to the number of uses of the terms that the fix uses in one way. Rare terms count most.
struct TermShares {
  float raised = 0;     // Its share of all the uses that were ever added.
  float first = 0;      // It added the first use.
  float newest = 0;     // It added the newest use.
  float lowered = 0;    // Its share of all the uses that were ever removed.
  float touched = 0;    // It changed lines that hold them.
  float best = 0;       // `raised` for the one term where that says most.
  float existed = 0;    // The first use is older than it.
  float completes = 0;  // 1 if it added the first use of the name that came last.
  float unborn = 0;     // The number of these names that were first used after it.
  float local = 0;      // It brought the term into the changed definitions.
};

/// A commit that may be the inducing commit, and the evidence on it.
struct Candidate {
  /// One of its revisions in a history that was opened.
  struct Touch {
    const history::FileHistory* file;
    int revision;
    bool in_changed_file;

    const Revision& at() const { return file->revisions[revision]; }
    const std::string& path() const { return file->path_of(revision); }
  };
  struct ChainStep {
    int line;  // An index into Evidence::lines.
    int step;
  };
  /// A version of a region that it made.
  struct Change {
    const FlawHistory* past;
    int version;

    const FlawHistory::Entry& entry() const { return past->entries[version]; }
  };
  /// What it was the first to bring into the opened files. All but `names` are shares.
  struct FirstUses {
    float expression_first = 0;    // Of the operations' runs of tokens.
    float expression_written = 0;  // It added more of them than it removed.
    float expression_carried = 0;  // It removed them too, here or in another file.
    float expression_existed = 0;  // They are older than it.
    float subject_words = 0;       // Of the words of the fix's subject, as parts of new names.
    float message_words = 0;
    float code_words = 0;  // Of the words of the code at the sites.
    int names = 0;
  };

  git::ObjectId id;
  int64_t time = 0;
  std::vector<Touch> touches;
  std::vector<ChainStep> steps;
  std::vector<Change> changes;
  FirstUses first_uses;

  std::array<RoleShares, kRoles> roles{};
  std::array<TermShares, kTermUseNames.size()> terms{};
  float wrote_dropped = 0;   // The share of the tokens that the fix takes out of lines which it brought in.
  float edited_dropped = 0;  // The part of that which it brought into lines that already stood, other than by renaming.
  float took_restored = 0;   // The share of the tokens that the fix puts into lines which it had taken out of them.
  float reverted_lines = 0;  // The share of deleted lines that the fix returns to their text before it.
  float mirrored = 0;        // How nearly the fix's hunks are the reverse of its hunks at the same places.
  float put_back = 0;        // The share of the tokens that the fix adds which it had taken out at the same places.
  float hunks_written = 0;   // The share of the fix's hunks with a key line that it wrote or changed.
  float removed_added = 0;   // The share of the fix's added code that it had removed.
  float wrote_added = 0;     // The share of the fix's added code that it also added, somewhere.
  float wrote_removed = 0;   // The share of the fix's removed code that it added, somewhere.
  float cut_beside = 0;      // It removed code right beside a key line.
  float cut_inside = 0;      // It removed code inside a changed definition.
  float cut_likeness = 0;    // How much such code resembles what the fix adds.
  float cut_terms = 0;       // How relevant the terms are that such code held.
  float added_beside = 0;    // It added code right beside a key line.
  float cut_in_callee = 0;   // It removed code from a function that the flawed code calls.

  float recency = 0;  // 1 for the commit just before the fix, 1/2 for the one before that, and 0 if it is not recent.

  /// Read from the commit itself, and so only for the shortlist.
  struct Details;
  std::shared_ptr<const Details> details;

  /// From 0 to 1: how plainly the fix undoes what it did to code that already stood.
  float undone() const { return std::max({mirrored, put_back, took_restored, reverted_lines, edited_dropped}); }

  RoleShares& role(Role which) { return roles[static_cast<size_t>(which)]; }
  const RoleShares& role(Role which) const { return roles[static_cast<size_t>(which)]; }
  const TermShares& term(TermUse use) const { return terms[static_cast<size_t>(use)]; }
};

/// The candidates by commit, in the order first asked for.
class CandidateTable {
 public:
  Candidate& operator[](const Revision& revision) {
    const auto [place, is_new] = places_.try_emplace(revision.commit, candidates_.size());
    if (is_new) candidates_.push_back({revision.commit, revision.time});
    return candidates_[place->second];
  }
  std::vector<Candidate>& all() { return candidates_; }

 private:
  std::vector<Candidate> candidates_;
  std::unordered_map<git::ObjectId, size_t> places_;
};

/// The index of the step that brought `token` into a chain's line; -1 for an empty chain.
int birth_of(const history::Chain& chain, Token token);
/// The index of the last step that certainly concerns the traced line; -1 for an empty chain.
int origin_of(const history::Chain& chain);

/// How often a token stands in all the lines that a delta removes, or in all that it adds.
int64_t count_in(const Side& side, Token token);

/// 1 if the step only exchanged names, for ones that the commit put in the old ones' place throughout the file.
double renaming_of(const Step& step);

/// The tokens that the fix takes out of a deleted line, and those that it puts in.
std::vector<Token> dropped_tokens(const TracedLine& line);
std::vector<Token> gained_tokens(const TracedLine& line);

/// Credits each commit with what it did to the traced lines.
void add_chain_evidence(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates);

/// Credits each candidate with what its changes to the opened files did to the fix's terms and to the fix's own lines,
/// as `git log -S` would for each of them.
void add_pickaxe_evidence(const FixedCode& fix, const Terms& terms, std::vector<Candidate>& candidates);

/// Credits each candidate with the expressions and the words that it was the first to bring into the opened files.
void add_first_uses(const FixedCode& fix, const Terms& terms, history::Tracer& tracer,
                    std::vector<Candidate>& candidates);

/// Credits each commit with what it took out at and beside the traced lines, and with how far the fix undoes that.
void add_removal_evidence(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates);

/// The evidence that needs the commit's message and its list of files.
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
  float first_on_topic = 0;    // The weight of the fix's words that no older candidate's subject has, and its own does.
  float path_affinity = 0;     // Of the nearest file that it changed to the fix's main file, from 0 to 1.
};

/// Gives each of the shortlist its details.
void add_details(history::History& history, const FixedCode& fix, const Terms& terms, std::span<Candidate> shortlist);

}  // namespace tracevic::evidence
