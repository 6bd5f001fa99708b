#pragma once

// The output of pyszz, for the scripts that read it.

#include <span>

#include "dataset/case_file.h"
#include "git/object_id.h"

namespace tracevic {

constexpr const char* kPyszzAnswer = "inducing_commit_hash";
constexpr const char* kPyszzFix = "fix_commit_hash";

/// The case's own fields, behind its id and with pyszz's names for the repository and the fix, and then the answer.
Record::Fields to_pyszz(const Case& one, std::span<const ObjectId> selected);

}  // namespace tracevic
