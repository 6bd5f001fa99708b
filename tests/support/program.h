#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tracevic {

struct ProgramRun {
  int status = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

using Environment = std::map<std::string, std::string>;

/// Runs `command` to its end with no input, in `folder` if one is given, and with `extra` over this environment.
/// Unless `extra` sets TRACEVIC_CACHE_DIR, that is an empty folder of the run's own.
ProgramRun run_program(const std::vector<std::string>& command, const Environment& extra = {},
                       const std::filesystem::path& folder = {});

#ifdef TRACEVIC_PROGRAM
inline ProgramRun run_tracevic(std::vector<std::string> arguments, const Environment& extra = {},
                               const std::filesystem::path& folder = {}) {
  arguments.insert(arguments.begin(), TRACEVIC_PROGRAM);
  return run_program(arguments, extra, folder);
}
#endif

}  // namespace tracevic
