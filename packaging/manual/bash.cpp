#include <fmt/format.h>

#include "manual.h"

namespace tracevic::cli {
namespace {

/// The statement that names what completes the parameter's value.
std::string offer(const Usage::Parameter& parameter) {
  switch (values_of(parameter)) {
    case Values::kChoices:
      return fmt::format("values=words words='{}'", fmt::join(parameter.choices, " "));
    case Values::kFiles:
      return "values=files";
    case Values::kFolders:
      return "values=folders";
    case Values::kRevisions:
      return "values=revisions";
    case Values::kNothing:
      break;
  }
  return "values=nothing";
}

std::string branch_for(const std::string& name, const Usage& command) {
  std::vector<std::string> flags;
  std::vector<std::string> commands;
  commands.reserve(command.commands.size());
  for (const Usage& inner : command.commands) commands.push_back(inner.name);
  std::string positional = fmt::format("values=words words='{}'", fmt::join(commands, " "));
  std::string after_flags;
  for (const Usage::Parameter& parameter : command.parameters) {
    flags.insert(flags.end(), parameter.flags.begin(), parameter.flags.end());
    if (parameter.flags.empty()) {
      positional = offer(parameter);
    } else if (!parameter.value.empty()) {
      after_flags += fmt::format("        {}) {} ;;\n", fmt::join(parameter.flags, " | "), offer(parameter));
    }
  }
  return fmt::format(
      "    '{}')\n"
      "      case $previous in\n{}"
      "        *) flags='{}' {} ;;\n"
      "      esac\n"
      "      ;;\n",
      name, after_flags, fmt::join(flags, " "), positional);
}

}  // namespace

std::string bash_commands(const Usage& program) {
  std::string text = branch_for("", program);
  for (const Usage& command : program.commands) text += branch_for(command.name, command);
  return text;
}

}  // namespace tracevic::cli
