#pragma once

#include "history/history.h"
#include "releases/patch.h"
#include "releases/site.h"

namespace tracevic {

/// Files and changes as tokens. The fix and each candidate look at much the same ones. Any thread may use it.
class Digests {
 public:
  explicit Digests(History& history) : history_(history) {}

  /// Empty for a file that is missing or binary.
  std::shared_ptr<const Code> code(const ObjectId& blob);
  std::shared_ptr<const Patch> patch(std::span<const DeltaKey> changes);

 private:
  History& history_;
  Cache<Code> code_{48U << 20U};
  Cache<Patch> patches_{16U << 20U};
};

}  // namespace tracevic
