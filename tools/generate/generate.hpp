#pragma once

#include <string>

// The parts of the manual, the OpenAPI file and the Python package that follow from the library's
// tables and the description of its results. Each function returns the whole new text of one file.

namespace cairn::generate {

std::string options_page();
std::string python_options();
std::string python_records();
/// Replaces the schemas `Rule` and `ListOptions`, and keeps the rest as it was written.
std::string with_option_schemas(std::string openapi);

}  // namespace cairn::generate
