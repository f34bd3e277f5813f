#pragma once

#include <cairn/error.hpp>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A signal stopped the command before it was done: exit status 128 plus its number.
class Interrupted : public std::exception {
 public:
  explicit Interrupted(int signal) : signal_(signal) {}

  [[nodiscard]] int signal() const { return signal_; }

 private:
  int signal_;
};

struct Parameter {
  enum class Kind : std::uint8_t {
    optional,
    required,
    repeated,  ///< One or more operands.
    multiple,  ///< An option that may be given any number of times.
    flag,      ///< Its text is "true".
    toggle,    ///< A flag with a --no- form, whose text is "false".
  };

  std::string name;  ///< As typed: "--scale", "-n", or "STORE" for a positional argument.
  std::string help;
  Kind kind = Kind::optional;
  std::string value_name = {};

  [[nodiscard]] bool is_flag() const { return kind == Kind::flag || kind == Kind::toggle; }
};
using Parameters = std::vector<Parameter>;

Parameters join(std::initializer_list<Parameters> groups);

/// What was typed for each parameter, by its name.
class Arguments {
 public:
  void set(const std::string& name, std::vector<std::string> texts);
  void remove(const std::string& name) { texts_.erase(name); }

  [[nodiscard]] bool has(std::string_view name) const { return texts_.contains(name); }
  [[nodiscard]] bool flag(std::string_view name) const;
  /// These two throw a UsageError if the argument is absent.
  [[nodiscard]] const std::string& text(std::string_view name) const { return texts(name).back(); }
  [[nodiscard]] const std::vector<std::string>& texts(std::string_view name) const;

  /// Calls `use` with the argument, if it is present. If `use` throws invalid_input, that becomes a
  /// UsageError that names the argument.
  void read(std::string_view name, const std::function<void(std::string_view)>& use) const;
  /// Throws a UsageError if more than one of these is present.
  void allow_one_of(std::initializer_list<std::string_view> names) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> texts_;
};

struct Command {
  std::string name;
  std::string summary;
  Parameters parameters;
  void (*run)(const Arguments& arguments);
};

// Each group of commands has a file of its own.
std::vector<Command> store_commands();
std::vector<Command> file_commands();
std::vector<Command> ingest_commands();
std::vector<Command> identity_commands();
std::vector<Command> catalog_commands();
std::vector<Command> saved_commands();
std::vector<Command> upkeep_commands();
std::vector<Command> time_commands();
std::vector<Command> list_commands();
std::vector<Command> predict_commands();
std::vector<Command> precompute_commands();
std::vector<Command> accuracy_commands();
std::vector<Command> trace_commands();
Command serve_command();

}  // namespace cairn::cli
