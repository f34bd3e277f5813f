#pragma once

#include <cairn/cairn.hpp>

#include "tools/cli/command.hpp"
#include "tools/cli/option_parameters.hpp"
#include "tools/cli/results.hpp"

// Parameters that commands share, each group beside the functions that read it.

namespace cairn::cli {

/// STORE, --json, --threads and --cache-mb: every command has them.
Parameters store_parameters();
/// Includes --scale, where the command has it.
OpenOptions open_options(const Arguments& arguments, OpenMode mode);
/// A store that is opened to read is a snapshot, so all that a command prints is from one state.
Store open_store(const Arguments& arguments, OpenMode mode);
Style style_of(const Arguments& arguments);
/// Prints a result that is one number.
void print_count(const Arguments& arguments, std::string_view key, std::uint64_t count);

Parameter scale_parameter(Parameter::Kind kind);

/// The options of every command that reads a file, and those whose `applies_to` is among `uses`.
Parameters format_parameters(std::initializer_list<std::string_view> uses = {});
/// Includes those, where the command has them.
FileFormat format_of(const Arguments& arguments);
/// Says how a file was read, and which rows --skip-bad left out.
void note_reading(const FileSummary& file);
/// Says only the latter.
void note_bad_rows(const FileSummary& file);

Parameters page_parameters();
/// Absent if none of those was given.
std::optional<PageOptions> page_options_of(const Arguments& arguments);
/// Says how to get the following page, if there is one.
void note_next_page(const std::optional<std::string>& next);

Parameters rule_parameters();
Rule rule_of(const Arguments& arguments);
/// What to type for a rule; "(default)" if that is nothing.
std::string flags_of(const Rule& rule);

/// Includes the rule's.
Parameters list_parameters();
ListOptions list_options_of(const Arguments& arguments);

}  // namespace cairn::cli
