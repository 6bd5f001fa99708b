#pragma once

#include "evidence/evidence.h"
#include "flaw/flaw.h"
#include "tracevic/dossier.h"

namespace tracevic::dossier {

/// The first few sites of the flaw, and the frames of the trace.
class Sites {
 public:
  Sites(git::Repository& repository, const flaw::Flaw& flaw, const evidence::Evidence& evidence);

  const std::vector<Dossier::Site>& shown() const { return shown_; }
  size_t cut() const { return cut_; }
  /// For each site of the flaw; a frame has no state. Any thread may call it.
  std::vector<Dossier::States> states_at(const git::ObjectId& commit) const;

 private:
  git::Repository& repository_;
  std::span<const flaw::Site> sites_;
  size_t cut_;
  std::vector<Dossier::Site> shown_;
};

}  // namespace tracevic::dossier
