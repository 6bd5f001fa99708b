#pragma once

// The command line's declarations as plain values, from which the man page and the shell completions are written.

#include <string>
#include <vector>

namespace tracevic::cli {

struct Usage {
  struct Parameter {
    std::vector<std::string> flags;    // Such as "-o" and "--output"; none if it is positional.
    std::string value;                 // How the help names its value, such as "FILE"; empty if it takes none.
    std::vector<std::string> choices;  // All the values that it accepts, if they can be listed.
    std::string help;
    bool is_required = false;
    bool repeats = false;
  };

  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> examples;
  std::vector<Usage> commands;
};

}  // namespace tracevic::cli
