#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"

namespace tracevic::cli {

// Each gives the text that takes the place of %COMMANDS% in its template.
std::string man_page_commands(const Usage& program);
std::string bash_commands(const Usage& program);
std::string zsh_commands(const Usage& program);

/// What a shell can offer for a parameter's value.
enum class Values { kNothing, kChoices, kFiles, kFolders, kRevisions };
Values values_of(const Usage::Parameter& parameter);

}  // namespace tracevic::cli
