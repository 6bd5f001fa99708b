#pragma once

#include <vector>

#include "graph/candidate.h"

namespace tracevic {

/// The tokens of `a` that `b` lacks, counting repeats.
std::vector<Token> tokens_missing(std::span<const Token> a, std::span<const Token> b);

/// The index of the step that brought `token` into a chain's line; -1 for an empty chain.
int birth_of(const Chain& chain, Token token);
/// The index of the last step that certainly concerns the traced line; -1 for an empty chain.
int origin_of(const Chain& chain);

/// 1 if the step only exchanged names, for ones that the commit put in the old ones' place throughout the file.
double renaming_of(const Step& step);

/// The tokens that the fix takes out of a deleted line, and those that it puts in.
std::vector<Token> dropped_tokens(const TracedLine& line);
std::vector<Token> gained_tokens(const TracedLine& line);

/// Credits each commit with what it did to the traced lines.
void add_chain_evidence(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates);

}  // namespace tracevic
