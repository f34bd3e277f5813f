#pragma once

#include "tools/python/arguments.hpp"
#include "tools/python/handle.hpp"

#include <cairn/options.hpp>

// Keyword arguments as the library's options. None leaves an option unset, and a keyword that is
// not an option raises TypeError. The results borrow the keywords' callables.

namespace cairn::python {

/// A Python value as the text that an option takes, and the reverse.
options::Texts texts_of(const options::Description& option, std::string_view keyword,
                        py::handle value);
py::object value_of(const options::Description& option, const options::Texts& texts);
/// "half_life" for "half-life".
py::str keyword_for(std::string_view option);

/// Sets the option that a keyword names. Returns false if the table has no such option.
template <class Owner>
bool set_option(options::Table<Owner> table, Owner& owner, std::string_view keyword,
                py::handle value) {
  const options::Option<Owner>* const option = options::find(table, keyword);
  if (option == nullptr || keyword.find('-') != std::string_view::npos) return false;
  if (value.is_none()) return true;
  const options::Texts texts = texts_of(*option, keyword, value);
  with_place([&] { return keyword; }, [&] { option->set(owner, texts); });
  return true;
}

/// Removes the keywords that are options of the table, and leaves any others.
template <class Owner>
Owner take_options(options::Table<Owner> table, const py::dict& keywords) {
  Owner owner;
  for (const py::handle key : py::list(keywords)) {
    if (set_option(table, owner, text_of(key, "an option's name"), keywords[key])) {
      keywords.attr("pop")(key);
    }
  }
  return owner;
}

/// The keywords for the options that are not at their defaults.
template <class Owner>
py::dict keywords_of(options::Table<Owner> table, const Owner& owner) {
  py::dict keywords;
  for (const auto& option : table) {
    if (const auto texts = option.get(owner)) {
      keywords[keyword_for(option.name)] = value_of(option, *texts);
    }
  }
  return keywords;
}

Rule rule_of(const py::dict& keywords);
inline py::dict keywords_of(const Rule& rule) { return keywords_of(options::rule_options(), rule); }
ListOptions list_options_of(const py::dict& keywords, Callbacks& callbacks);
FileFormat format_of(const py::dict& keywords, Callbacks& callbacks);
inline OpenOptions take_open_options(const py::dict& keywords) {
  return take_options(options::open_options(), keywords);
}
void refuse_leftovers(const py::dict& keywords);

/// Keywords as they are written in a call: k=40, method='item'.
std::string as_keywords(const py::dict& keywords);

}  // namespace cairn::python
