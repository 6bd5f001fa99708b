#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>
#include <optional>
#include <string>

#include "tracevic/tracevic.h"

namespace tracevic::python {

enum class Command { kFind, kAffected, kCheck, kDossier, kBatch };

/// The arguments of one Python call, as the library takes them.
struct Request {
  Command command = Command::kFind;
  Analyzer::Settings settings;
  Query query;
  ImpactOptions impact;
  DossierOptions dossier;
  BatchOptions batch;                     // But for its query and its tree.
  std::optional<std::string> case_lines;  // The text of a case file, where the cases were given as values.
  std::filesystem::path tree;
};

/// Reads the keywords of the Python function `name`, where None stands for the default. Throws TypeError for one that
/// the function lacks or that has the wrong type, and InvalidRequest for an impossible value.
Request read_request(const std::string& name, const nanobind::dict& keywords);

}  // namespace tracevic::python
