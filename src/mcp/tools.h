#pragma once

#include <list>
#include <nlohmann/json.hpp>

#include "mcp/server.h"

namespace tracevic::mcp {

using Json = nlohmann::ordered_json;

class Tools {
 public:
  /// Throws Failure if one of the folders does not exist.
  Tools(Analyzer analyzer, const Folders& folders);

  /// Each tool's name, description and schema.
  static Json list();
  static bool has(const std::string& name);
  /// The result, cut to a bounded length. Throws Failure for bad arguments too.
  std::string call(const std::string& name, const Json& arguments);

 private:
  /// The real path. Throws Failure if it lies outside the folders.
  std::filesystem::path allowed(const std::filesystem::path& path) const;
  std::filesystem::path repository_in(const Json& arguments) const;
  Investigation investigate(const Json& arguments);
  std::string run(const std::string& name, const Json& given);

  Analyzer analyzer_;
  std::vector<std::filesystem::path> folders_;               // The default repository is first.
  std::list<std::pair<std::string, Investigation>> recent_;  // The most recent is first.
};

}  // namespace tracevic::mcp
