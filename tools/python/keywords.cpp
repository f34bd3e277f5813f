#include "tools/python/keywords.hpp"

#include "tools/options/parse.hpp"
#include "tools/options/query_options.hpp"
#include "tools/python/arguments.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <utility>

namespace cairn::python {
namespace {

template <class Settings>
using Table = std::span<const options::Option<Settings>>;

char underscored(char letter) { return letter == '-' ? '_' : letter; }

py::str keyword_for(std::string_view option) {
  std::string keyword(option);
  std::ranges::transform(keyword, keyword.begin(), underscored);
  return keyword;
}

[[noreturn]] void refuse_keyword(std::string_view name) {
  throw py::type_error("unexpected keyword argument '" + std::string(name) + "'");
}

/// The value as the tables read it, which is as the command line gives it.
std::string option_text(py::handle value, std::string_view name, bool is_flag) {
  if (is_flag) return flag_of(value, name) ? "true" : "false";
  if (is_bool(value)) refuse_type(name, "a str or a number", value);
  if (PyUnicode_Check(value.ptr()) || PyIndex_Check(value.ptr()) != 0) return id_of(value, name);
  if (PyNumber_Check(value.ptr()) == 0) refuse_type(name, "a str or a number", value);
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number_of(value, name)).ptr};
}

/// Returns whether the table has such an option.
template <class Settings>
bool set_option(Table<Settings> table, Settings& settings, std::string_view name,
                py::handle value) {
  const auto option = std::ranges::find_if(table, [&](const auto& candidate) {
    return std::ranges::equal(candidate.name, name, {}, underscored);
  });
  if (option == table.end()) return false;
  if (value.is_none()) return true;
  const std::string text = option_text(value, name, option->value_name.empty());
  blaming([&] { return name; }, [&] { option->set(settings, text); });
  return true;
}

void set_rule_option(Rule& rule, std::string_view name, py::handle value) {
  if (!set_option(options::rule_options(), rule, name, value)) refuse_keyword(name);
  rule.explain = rule.explain || rule.name_users;
}

std::function<bool(std::string_view)> predicate_of(py::handle where, Callbacks& callbacks) {
  if (!callable_or_none(where, "where")) return {};
  return [where, &callbacks](std::string_view id) {
    return callbacks.enter([&] { return static_cast<bool>(py::bool_(where(id))); });
  };
}

/// Removes a keyword, and hands its value to read(value, name) unless that is None.
template <class Read>
void take(const py::dict& keywords, const char* name, Read read) {
  const py::object value = keywords.attr("pop")(name, py::none());
  if (!value.is_none()) read(value, name);
}

template <class Enum>
Enum choice_of(py::handle value, std::string_view name,
               std::initializer_list<std::pair<std::string_view, Enum>> choices) {
  const std::string_view given = text_of(value, name);
  std::string names;
  for (const auto& [text, choice] : choices) {
    if (text == given) return choice;
    names.append(names.empty() ? "" : "|").append(text);
  }
  return blaming([&] { return name; }, [&]() -> Enum { options::refuse(given, names); });
}

std::vector<Column> columns_of(py::handle value, std::string_view name) {
  if (PyUnicode_Check(value.ptr())) return parse_columns(text_of(value, name));
  std::string names;
  for (const auto& column : ids_of(value, name)) names += (names.empty() ? "" : ",") + column;
  return parse_columns(names);
}

Weights weights_of(py::handle value, std::string_view name) {
  if (!py::isinstance<py::dict>(value)) refuse_type(name, "a dict", value);
  Weights weights;
  for (const auto& [event, weight] : py::reinterpret_borrow<py::dict>(value)) {
    const std::uint64_t whole = whole_of(weight, "a weight");
    if (!std::in_range<std::uint32_t>(whole)) refuse("a weight must be less than 2^32");
    weights[id_of(event, "an event")] = static_cast<std::uint32_t>(whole);
  }
  return weights;
}

template <class Settings>
py::dict value_names(Table<Settings> table) {
  py::dict names;
  for (const auto& option : table) names[keyword_for(option.name)] = option.value_name;
  return names;
}

}  // namespace

Rule rule_of(const py::dict& keywords) {
  Rule rule;
  for (const auto& [name, value] : keywords) {
    set_rule_option(rule, text_of(name, "an option's name"), value);
  }
  return rule;
}

py::dict keywords_of(const Rule& rule) {
  py::dict keywords;
  for (const auto& option : options::rule_options()) {
    const std::string text = option.text(rule);
    if (text.empty()) continue;
    py::object value = py::str(text);
    if (option.value_name.empty()) {
      value = py::bool_(options::parse_flag(text));
    } else if (option.value_name == "N") {
      value = py::int_(value);
    } else if (option.value_name.find('|') == std::string::npos) {
      value = py::float_(value);
    }
    keywords[keyword_for(option.name)] = value;
  }
  return keywords;
}

ListOptions list_options_of(const py::dict& keywords, Callbacks& callbacks) {
  ListOptions list;
  for (const auto& [key, value] : keywords) {
    const std::string_view name = text_of(key, "an option's name");
    if (name == "exclude") {
      if (!value.is_none()) list.exclude = ids_of(value, name);
    } else if (name == "only") {
      if (!value.is_none()) list.only = ids_of(value, name);
    } else if (name == "where") {
      list.where = predicate_of(value, callbacks);
    } else if (!set_option(options::list_options(), list, name, value)) {
      set_rule_option(list.rule, name, value);
    }
  }
  return list;
}

FileFormat format_of(const py::dict& keywords, Callbacks& callbacks) {
  FileFormat format;
  const auto into = [](auto& field, auto read) {
    return [&field, read](py::handle value, const char* name) { field = read(value, name); };
  };
  // A copy, since `keywords` must keep the callable alive.
  const py::dict rest = keywords.attr("copy")();
  take(rest, "columns", into(format.columns, columns_of));
  take(rest, "separator", into(format.separator, text_of));
  take(rest, "header", into(format.header, flag_of));
  take(rest, "encoding", into(format.encoding, text_of));
  take(rest, "add", into(format.add, flag_of));
  take(rest, "weights", into(format.weights, weights_of));
  take(rest, "matrix", into(format.matrix, flag_of));
  take(rest, "missing", into(format.missing, ids_of));
  take(rest, "decimal_comma", into(format.decimal_comma, flag_of));
  take(rest, "skip_bad", into(format.skip_bad, flag_of));
  take(rest, "dates", [&](py::handle value, const char* name) {
    format.date_order = choice_of<DateOrder>(
        value, name,
        {{"day-first", DateOrder::day_first}, {"month-first", DateOrder::month_first}});
  });
  format.on_progress = [&callbacks](std::uint64_t, std::optional<double>) { callbacks.poll(); };
  take(rest, "progress", [&](py::handle callback, const char* name) {
    callable_or_none(callback, name);
    format.on_progress = [&callbacks, callback](std::uint64_t rows, std::optional<double> share) {
      callbacks.enter([&] { callback(rows, share ? py::cast(*share) : py::none()); });
    };
  });
  refuse_leftovers(rest);
  return format;
}

OpenOptions take_open_options(const py::dict& keywords) {
  OpenOptions open;
  const auto into = [](std::size_t& field) {
    return [&field](py::handle value, const char* name) { field = whole_of(value, name); };
  };
  take(keywords, "cache_bytes", into(open.cache_bytes));
  take(keywords, "threads", into(open.threads));
  take(keywords, "queue_changes", into(open.queue_changes));
  take(keywords, "mode", [&](py::handle value, const char* name) {
    open.mode = choice_of<OpenMode>(value, name,
                                    {{"create_if_missing", OpenMode::create_if_missing},
                                     {"must_exist", OpenMode::must_exist},
                                     {"read_only", OpenMode::read_only}});
  });
  take(keywords, "durability", [&](py::handle value, const char* name) {
    open.durability = choice_of<Durability>(
        value, name, {{"synced", Durability::synced}, {"unsynced", Durability::unsynced}});
  });
  return open;
}

void refuse_leftovers(const py::dict& keywords) {
  if (!keywords.empty()) refuse_keyword(text_of(keywords.begin()->first, "an option's name"));
}

py::dict option_tables() {
  return py::dict(py::arg("rule") = value_names(options::rule_options()),
                  py::arg("list") = value_names(options::list_options()));
}

}  // namespace cairn::python
