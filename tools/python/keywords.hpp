#pragma once

#include "tools/python/handle.hpp"

#include <cairn/files.hpp>

// Keyword arguments as the library's options. None leaves an option unset, and a keyword that is
// not an option raises TypeError. The results borrow the keywords' callables.

namespace cairn::python {

Rule rule_of(const py::dict& keywords);
/// The keywords that give this rule.
py::dict keywords_of(const Rule& rule);
ListOptions list_options_of(const py::dict& keywords, Callbacks& callbacks);
FileFormat format_of(const py::dict& keywords, Callbacks& callbacks);
/// Removes the options that it reads, and leaves any others.
OpenOptions take_open_options(const py::dict& keywords);
void refuse_leftovers(const py::dict& keywords);

/// For "rule" and "list": each keyword of the shared tables, with the name of its value.
py::dict option_tables();

}  // namespace cairn::python
