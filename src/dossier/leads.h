#pragma once

// The ranker follows lines. When a fix adds what was always missing, the cause is often the commit that added the
// feature, which touched none of them. These functions find such commits by names and words.

#include <set>

#include "evidence/evidence.h"

namespace tracevic::dossier {

struct Lead {
  git::ObjectId commit;
  std::string why;
};

/// Where the names that the fix is about first appeared in the traced files, and where files were created: the fixed
/// ones, and those beside them that the fix's message names. The most telling come first.
std::vector<Lead> find_origins(history::History& history, const evidence::Evidence& evidence, size_t most);

/// The commits whose subjects share rare words with the fix, of the candidates and the newest ancestors. None is
/// among `known`.
std::vector<Lead> find_like_subjects(git::Repository& repository, const evidence::Evidence& evidence,
                                     const std::set<git::ObjectId>& known, size_t most);

}  // namespace tracevic::dossier
