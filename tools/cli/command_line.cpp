// The only file that includes CLI11, which is slow to compile.

#include "tools/cli/command_line.hpp"

#include "tools/cli/advice.hpp"
#include "tools/cli/console.hpp"

#include <cairn/cancel.hpp>
#include <cairn/options.hpp>

#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <sstream>

namespace cairn::cli {
namespace {

void declare(const Parameter& parameter, CLI::App& parser) {
  using enum Parameter::Kind;
  const auto& [name, help, kind, value_name] = parameter;
  if (parameter.is_flag()) {
    parser.add_flag(kind == flag ? name : fmt::format("{},!--no-{}", name, name.substr(2)), help);
    return;
  }
  CLI::Option* option = parser.add_option(name)->description(help)->type_name(value_name);
  option->required(kind == required || kind == repeated);
  if (kind == multiple) option->take_all();
  if (kind == repeated) option->expected(1, -1)->allow_extra_args();
}

Arguments collect(const Command& command, const CLI::App& parser) {
  Arguments arguments;
  for (const Parameter& parameter : command.parameters) {
    const auto& texts = parser.get_option(parameter.name)->results();
    if (!texts.empty()) arguments.set(parameter.name, texts);
  }
  return arguments;
}

std::string explain(const CLI::ParseError& error, const CLI::App& app) {
  if (!app.get_subcommands().empty()) return error.what();
  if (app.remaining().empty()) return "a command is required";
  return fmt::format("\"{}\" is not a command", app.remaining().front());
}

}  // namespace

void dispatch(std::span<const Command> commands, int argc, const char* const* argv) {
  CLI::App app("Cairn keeps ratings and recommends from them.", "cairn");
  app.set_version_flag("--version", "cairn " CAIRN_VERSION);
  app.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary)->group("Commands");
    for (const Parameter& parameter : command.parameters) declare(parameter, *parser);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    // CLI11 shows the value of each --no- flag, which is not something to type.
    print(boost::erase_all_copy(answer.str(), "{false}"));
    return;
  } catch (const CLI::ParseError& error) {
    throw UsageError(explain(error, app));
  }

  const CLI::App& parser = *app.get_subcommands().front();
  const Command& command = *std::ranges::find(commands, parser.get_name(), &Command::name);
  const Arguments arguments = collect(command, parser);
  CancelOptions cancel;
  arguments.read("--timeout", [&](auto text) {
    const double seconds = options::parse_number(text);
    if (seconds < 0) options::refuse(text, "a number, 0 or more");
    cancel.timeout = std::chrono::duration<double>(seconds);
  });
  const CancelScope scope(cancel);
  try {
    command.run(arguments);
  } catch (const Error& error) {
    throw Error(error.kind(), error.message([&](const Remedy& remedy) {
      return command_for(remedy, command, arguments);
    }));
  }
}

}  // namespace cairn::cli
