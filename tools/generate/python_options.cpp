#include "tools/generate/generate.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

namespace cairn::generate {
namespace {

using options::Type;

std::string type_of(const options::Description& option) {
  switch (option.type) {
    case Type::flag:
      return "bool";
    case Type::count:
      return "int";
    case Type::number:
      return "float";
    case Type::text:
      return "str";
    case Type::list:
      return "Iterable[str | SupportsIndex]";
    case Type::repeated:
      return "str | Iterable[str]";
    case Type::pairs:
      return "dict[str, int]";
    case Type::choice:
      break;
  }
  std::string literal = "Literal[\n";
  for (const auto& choice : option.choices)
    literal += fmt::format("        \"{}\",\n", choice.name);
  return literal + "    ]";
}

template <class Owner>
std::string fields_of(options::Table<Owner> table) {
  std::string fields;
  for (const options::Description& option : table) {
    fields +=
        fmt::format("    {}: {} | None\n",
                    boost::replace_all_copy(std::string(option.name), "-", "_"), type_of(option));
  }
  return fields;
}

}  // namespace

std::string python_options() {
  return fmt::format(
      R"("""The types of the keyword arguments. None leaves an option unset."""

# Generated from the tables in query/rules/. CONTRIBUTING.md says how to change it.

from collections.abc import Callable, Iterable
from typing import Literal, SupportsIndex, TypedDict

__all__ = ["FileFormat", "ListOptions", "OpenOptions", "Rule"]


class Rule(TypedDict, total=False):
    """How an answer is computed."""

{}

class ListOptions(Rule, total=False):
    """A rule, and which results a list holds."""

{}    where: Callable[[str], object] | None


class OpenOptions(TypedDict, total=False):
    """How a store is opened."""

{}

class FileFormat(TypedDict, total=False):
    """How a file is read. Whatever is left unset is recognised from its first rows."""

{}    progress: Callable[[int, float | None], object] | None


class ImportOptions(OpenOptions, FileFormat, total=False):
    pass
)",
      fields_of(options::rule_options()), fields_of(options::list_options()),
      fields_of(options::open_options()), fields_of(options::file_options()));
}

}  // namespace cairn::generate
