#pragma once

#include "report/json.h"
#include "report/text.h"
#include "tracevic/cases.h"

namespace tracevic::report {

/// Figures nest by their names, and their intervals likewise under "intervals". Several columns are keyed by name, and
/// then repositories by theirs.
Json to_json(const Comparisons& comparisons);

/// A table for each repository, with a row for each figure.
std::string to_text(const Comparisons& comparisons, const Style& style);

}  // namespace tracevic::report
