#include "manual.h"

namespace tracevic::cli {

Values values_of(const Usage::Parameter& parameter) {
  const std::string& value = parameter.value;
  if (!parameter.choices.empty()) return Values::kChoices;
  if (value == "FIX" || value == "COMMIT" || value == "TIP") return Values::kRevisions;
  if (value == "REPO" || value == "DIR") return Values::kFolders;
  return value == "FILE" || parameter.flags.empty() ? Values::kFiles : Values::kNothing;
}

}  // namespace tracevic::cli
