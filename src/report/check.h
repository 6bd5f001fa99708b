#pragma once

#include "report/json.h"
#include "report/text.h"
#include "tracevic/check.h"

namespace tracevic::report {

/// The verdict, and each site with the lines that decide it.
std::string to_text(const TreeCheck& check, const Style& style);
/// The members "fix", "tree" and "notes".
Json to_json(const TreeCheck& check);
/// A SARIF 2.1.0 log with a result for each site that is vulnerable or unknown.
Json to_sarif(const TreeCheck& check);

}  // namespace tracevic::report
