#pragma once

#include "change/patch.h"
#include "flaw/site.h"
#include "history/history.h"

namespace tracevic::releases {

/// Files and changes as tokens. The fix and each candidate look at much the same ones. Any thread may use it.
class Digests {
 public:
  explicit Digests(history::History& history) : history_(history) {}

  /// Empty for a file that is missing or binary.
  std::shared_ptr<const flaw::Code> code(const git::ObjectId& blob);
  std::shared_ptr<const change::Patch> patch(std::span<const history::DeltaKey> changes);

 private:
  history::History& history_;
  Cache<flaw::Code> code_{48U << 20U};
  Cache<change::Patch> patches_{16U << 20U};
};

}  // namespace tracevic::releases
