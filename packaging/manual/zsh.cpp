#include <fmt/format.h>

#include "manual.h"

namespace tracevic::cli {
namespace {

/// `text` as it must be written inside single quotes in a specification for `_arguments`.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == ':' || letter == '\\') result += '\\';
    result += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return result;
}

std::string action_for(const Usage::Parameter& parameter) {
  switch (values_of(parameter)) {
    case Values::kChoices:
      return fmt::format("({})", fmt::join(parameter.choices, " "));
    case Values::kFiles:
      return "_files";
    case Values::kFolders:
      return "_files -/";
    case Values::kRevisions:
      return "_tracevic_revisions";
    case Values::kNothing:
      break;
  }
  return " ";
}

std::string specifications_of(const Usage& command) {
  std::string text;
  const auto add = [&](const std::string& specification) { text += "        '" + specification + "'\n"; };
  for (const Usage::Parameter& parameter : command.parameters) {
    const char* repeats = parameter.repeats ? "*" : "";
    const std::string value =
        parameter.value.empty() ? "" : ":" + escaped(parameter.value) + ":" + action_for(parameter);
    if (parameter.flags.empty()) add(repeats + value);
    for (const std::string& flag : parameter.flags) {
      const char* joiner = !value.empty() && flag.starts_with("--") ? "=" : "";
      add(fmt::format("{}{}{}[{}]{}", repeats, flag, joiner, escaped(parameter.help), value));
    }
  }
  return "      specifications=(\n" + text + "      )\n";
}

}  // namespace

std::string zsh_commands(const Usage& program) {
  std::string text;
  std::string summaries;
  for (const Usage& command : program.commands) {
    text += fmt::format("    {})\n{}      ;;\n", command.name, specifications_of(command));
    summaries += fmt::format("        '{}:{}'\n", command.name, escaped(command.summary));
  }
  return text +
         fmt::format("    '')\n{}      summaries=(\n{}      )\n      ;;\n", specifications_of(program), summaries);
}

}  // namespace tracevic::cli
