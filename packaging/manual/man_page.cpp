#include <fmt/format.h>

#include "manual.h"

namespace tracevic::cli {
namespace {

/// `text` with nothing left that roff would take as a request or set as a typographic character.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    escaped += letter == '\\'   ? "\\e"
               : letter == '-'  ? "\\-"
               : letter == '~'  ? "\\(ti"
               : letter == '\'' ? "\\(aq"
                                : std::string(1, letter);
  }
  return escaped;
}

std::string heading_of(const Usage::Parameter& parameter) {
  std::string heading;
  if (!parameter.flags.empty()) heading = "\\fB" + roff(fmt::format("{}", fmt::join(parameter.flags, ", "))) + "\\fR";
  if (parameter.value.empty()) return heading;
  return fmt::format("{}{}\\fI{}\\fR{}", heading, heading.empty() ? "" : " ", roff(parameter.value),
                     parameter.repeats && parameter.flags.empty() ? "..." : "");
}

std::string synopsis_of(const Usage& command) {
  std::string synopsis = "\\fBtracevic " + roff(command.name) + "\\fR";
  for (const Usage::Parameter& parameter : command.parameters) {
    if (parameter.is_required) {
      synopsis += " " + heading_of(parameter);
    } else if (parameter.flags.empty()) {
      synopsis += " [" + heading_of(parameter) + "]";
    }
  }
  return synopsis + " [\\fIOPTION\\fR...]";
}

std::string details_of(const Usage& command) {
  std::string text;
  for (const Usage::Parameter& parameter : command.parameters)
    text += fmt::format(".TP\n{}\n{}\n", heading_of(parameter), roff(parameter.help));
  if (command.examples.empty()) return text;
  text += ".PP\nExamples:\n.RS 4\n.EX\n";
  for (const std::string& example : command.examples) text += roff(example) + '\n';
  return text + ".EE\n.RE\n";
}

}  // namespace

std::string man_page_commands(const Usage& program) {
  std::string text = ".SH OPTIONS\n" + details_of(program) + ".SH COMMANDS\n";
  for (const Usage& command : program.commands)
    text += fmt::format(".SS {}\n{}.\n{}", synopsis_of(command), roff(command.summary), details_of(command));
  return text;
}

}  // namespace tracevic::cli
