#pragma once

#include <string>
#include <vector>

#include "git/repository.h"

namespace tracevic {

/// A tag or a branch.
struct Ref {
  std::string name;  // Without refs/tags/, refs/heads/ or refs/remotes/.
  ObjectId commit;
  bool is_tag = false;
};

/// The tags that lead to a commit and the branches, in version order. A remote's branch is left out if a local one has
/// its name and its commit.
std::vector<Ref> list_refs(const Repository& repository);

}  // namespace tracevic
