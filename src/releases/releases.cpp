#include "releases/releases.h"

#include <fmt/core.h>

namespace tracevic::releases {

std::vector<std::string> affected_names(const std::vector<Verdict>& verdicts) {
  std::vector<std::string> names;
  for (const Verdict& verdict : verdicts) {
    if (verdict.status == Status::kAffected) names.push_back(verdict.name);
  }
  return names;
}

std::string describe(const Turn& turn) {
  if (turn.is_doubtful) {
    return turn.basis == Basis::kCode ? "rewrites the code, which then shows neither the fix nor the flaw for certain"
                                      : "seems to copy the fix, but the code does not show all of it";
  }
  const char* change = turn.of_fix ? "the fix" : "the flaw";
  const auto because = [&](std::string_view copying, std::string_view undoing) {
    return turn.adds ? fmt::format("copies {} ({})", change, copying) : fmt::format("undoes {} ({})", change, undoing);
  };
  switch (turn.basis) {
    case Basis::kOriginal:
      return turn.of_fix ? "is the fix" : "introduces the flaw";
    case Basis::kMarker:
      return because("a message says so", "a message says so");
    case Basis::kAuthorship:
      return because("same author and date", "same author and date as a revert");
    case Basis::kPatch:
      return because("same patch", "inverse patch");
    case Basis::kSimilarity:
      return because("similar patch", "nearly the inverse patch");
    case Basis::kCode:
      return because("the code has it from here on", "the code is as before it from here on");
    case Basis::kRemoval:
      break;
  }
  return "removes the flawed code";
}

}  // namespace tracevic::releases
