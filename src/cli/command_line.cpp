#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <sstream>

#include "base/text.h"
#include "cli/console.h"
#include "tracevic/investigation.h"

namespace tracevic::cli {
namespace {

Usage::Parameter parameter_of(const CLI::Option& option) {
  Usage::Parameter parameter{.help = option.get_description(),
                             .is_required = option.get_required(),
                             .repeats = option.get_items_expected_max() > 1};
  for (const std::string& name : option.get_snames()) parameter.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.flags.push_back("--" + name);
  if (parameter.flags.empty()) {
    parameter.value = option.get_name(true);
  } else if (option.get_items_expected_max() > 0) {
    parameter.value = option.get_option_text().empty() ? option.get_type_name() : option.get_option_text();
  }
  const std::vector<std::string_view> choices = split(parameter.value, '|');
  if (choices.size() > 1) parameter.choices = {choices.begin(), choices.end()};
  return parameter;
}

Usage usage_of(const CLI::App& app) {
  Usage usage{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) usage.parameters.push_back(parameter_of(*option));
  const std::string footer = app.get_footer();
  for (const std::string_view line : split(footer, '\n')) {
    if (line.starts_with(' ')) usage.examples.emplace_back(trim(line));
  }
  for (const CLI::App* command : app.get_subcommands({})) usage.commands.push_back(usage_of(*command));
  return usage;
}

}  // namespace

Command& Command::text(const std::string& name, const std::string& hint, std::string& value, const std::string& help,
                       Need need) {
  app_.add_option(name, value, help)->type_name(hint)->required(need == Need::kRequired);
  return *this;
}

Command& Command::texts(const std::string& name, const std::string& hint, std::vector<std::string>& values,
                        const std::string& help, Need need) {
  app_.add_option(name, values, help)
      ->type_name(hint)
      ->required(need == Need::kRequired)
      ->allow_extra_args(name[0] != '-');
  return *this;
}

Command& Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                         const std::string& help) {
  app_.add_option(name, value, help)->check(CLI::IsMember(choices))->option_text(CLI::detail::join(choices, "|"));
  return *this;
}

Command& Command::number(const std::string& name, int& value, int least, int most, const std::string& help) {
  app_.add_option(name, value, help)->check(CLI::Range(least, most))->option_text("N");
  return *this;
}

Command& Command::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
  return *this;
}

Command& Command::words_after_dashes(std::vector<std::string>& words) {
  declared_.last_words = &words;
  return *this;
}

Command& Command::examples(const std::vector<std::string>& commands) {
  app_.footer("Examples:\n  " + CLI::detail::join(commands, "\n  "));
  return *this;
}

CommandLine::CommandLine()
    : app_(std::make_unique<CLI::App>(
          "Finds the commit that introduced a flaw, and the releases affected, from the commit that fixed it.",
          "tracevic")) {
  app_->require_subcommand(0, 1);
  app_->set_version_flag("--version", [] { return "tracevic " TRACEVIC_VERSION " (model " + built_in_model() + ")"; });
  Command::Declared program{app_.get()};
  Command(program).examples({"tracevic find HEAD", "tracevic affected HEAD --format osv", "tracevic find --help"});
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const std::string& name, const std::string& summary, std::function<int()> run) {
  return Command(commands_.emplace_back(Command::Declared{app_->add_subcommand(name, summary), std::move(run)}));
}

Usage CommandLine::usage() const {
  return usage_of(*app_);
}

int CommandLine::run(int count, const char* const* arguments) {
  for (const Command::Declared& command : commands_) {
    if (command.last_words == nullptr || count < 2 || command.app->get_name() != arguments[1]) continue;
    const char* const* dashes = std::find(arguments, arguments + count, std::string_view("--"));
    command.last_words->assign(std::min(dashes + 1, arguments + count), arguments + count);
    count = static_cast<int>(dashes - arguments);
  }
  try {
    app_->parse(count, arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app_->exit(request, text, text);
    print(text.str());
    return 0;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app_->get_subcommands();
    throw InvalidRequest(error.what(),
                         "see `tracevic " + (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help`");
  }
  for (const auto& [command, action, last_words] : commands_) {
    if (command->parsed()) return action();
  }
  throw InvalidRequest("no command was given", "try `tracevic find FIX`, or see `tracevic --help`");
}

}  // namespace tracevic::cli
