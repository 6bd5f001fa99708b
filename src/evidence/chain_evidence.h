#pragma once

#include <vector>

#include "change/patch.h"
#include "evidence/candidate.h"

namespace tracevic::evidence {

/// The index of the step that brought `token` into a chain's line; -1 for an empty chain.
int birth_of(const history::Chain& chain, lang::Token token);
/// The index of the last step that certainly concerns the traced line; -1 for an empty chain.
int origin_of(const history::Chain& chain);

/// 1 if the step only exchanged names, for ones that the commit put in the old ones' place throughout the file.
double renaming_of(const history::Step& step);

/// The tokens that the fix takes out of a deleted line, and those that it puts in.
std::vector<lang::Token> dropped_tokens(const TracedLine& line);
std::vector<lang::Token> gained_tokens(const TracedLine& line);

/// Credits each commit with what it did to the traced lines.
void add_chain_evidence(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates);

}  // namespace tracevic::evidence
