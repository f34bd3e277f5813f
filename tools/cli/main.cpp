#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/signals.hpp"

#include <exception>
#include <new>
#include <vector>

namespace cairn::cli {
namespace {

constexpr int exit_success = 0;
constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

// Only commands that query can be cut short.
std::vector<Command> with_timeout(std::vector<Command> commands) {
  for (Command& command : commands) {
    if (command.name == "settings") continue;
    command.parameters.push_back(
        {"--timeout", "Give up after this many seconds", Parameter::Kind::optional, "X"});
  }
  return commands;
}

std::vector<Command> all_commands() {
  std::vector<Command> all;
  for (const auto& group : {store_commands(), file_commands(), ingest_commands(),
                            identity_commands(), catalog_commands(), saved_commands(),
                            with_timeout(list_commands()), with_timeout(predict_commands()),
                            with_timeout(precompute_commands()), with_timeout(accuracy_commands()),
                            with_timeout(trace_commands()), time_commands(), upkeep_commands()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
#ifdef CAIRN_SERVER
  all.push_back(serve_command());
#endif
  return all;
}

int run(int argc, const char* const* argv) {
  try {
    prepare_console();
    dispatch(all_commands(), argc, argv);
    return exit_success;
  } catch (const UsageError& error) {
    note(error.what());
    note("run with --help for usage");
    return exit_usage;
  } catch (const Interrupted& stop) {
    return exit_signal_base + stop.signal();
  } catch (const ReaderGone&) {
    return exit_failure;
  } catch (const std::bad_alloc&) {
    note("out of memory");
  } catch (const std::exception& error) {
    note(error.what());
  }
  return exit_failure;
}

}  // namespace
}  // namespace cairn::cli

int main(int argc, char** argv) { return cairn::cli::run(argc, argv); }
