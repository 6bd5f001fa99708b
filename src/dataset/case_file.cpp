#include "dataset/case_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"

namespace tracevic {

std::vector<Case> read_cases(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  std::vector<Case> cases;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trim(line).empty()) continue;
    Case& read = cases.emplace_back();
    try {
      const nlohmann::json object = nlohmann::json::parse(line);
      read.id = object.at("id");
      read.repo = object.at("repo");
      read.fix = {object.at("fix").get<std::string>()};
      if (object.contains("kind")) read.kind = object["kind"] == "bug" ? Kind::kBug : Kind::kVulnerability;
      read.introduced = object.value("introduced", std::vector<std::string>());
      read.inducing = object.value("inducing", std::vector<std::string>());
    } catch (const nlohmann::json::exception& error) {
      read.error = fmt::format("line {}: {}", number, error.what());
    }
  }
  return cases;
}

}  // namespace tracevic
