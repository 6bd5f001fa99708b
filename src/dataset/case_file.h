#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/model.h"

namespace tracevic {

struct Case {
  std::string id;
  std::string repo;
  std::vector<std::string> fix;  // Its parts.
  std::optional<Kind> kind;
  std::vector<std::string> introduced;  // Given by the user, as with --introduced.
  std::vector<std::string> inducing;    // The label. Only training and evaluation read it.
  std::string error;                    // Why its line could not be read; the other fields may then be empty.
};

/// One case for each line that is not blank.
std::vector<Case> read_cases(const std::filesystem::path& path);

}  // namespace tracevic
