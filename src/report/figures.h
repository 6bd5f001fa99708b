#pragma once

#include <map>

#include "dataset/metrics.h"
#include "report/json.h"
#include "report/text.h"

namespace tracevic::report {

/// The figures of one file of results.
struct Column {
  std::string name;
  std::vector<dataset::Figure> figures;
};

/// By repository, or under an empty name for all cases together.
using Comparisons = std::map<std::string, std::vector<Column>>;

/// Figures nest by their names, and their intervals likewise under "intervals". Several columns are keyed by name, and
/// then repositories by theirs.
Json figures_to_json(const Comparisons& comparisons);

/// A table for each repository, with a row for each figure.
std::string figures_to_text(const Comparisons& comparisons, const Style& style);

}  // namespace tracevic::report
