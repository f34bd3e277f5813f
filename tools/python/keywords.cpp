#include "tools/python/keywords.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace cairn::python {
namespace {

using options::Texts;
using options::Type;

[[noreturn]] void refuse_keyword(std::string_view name) {
  throw py::type_error("unexpected keyword argument '" + std::string(name) + "'");
}

std::string number_text(py::handle value, std::string_view keyword, std::string_view expected) {
  if (is_bool(value) || PyNumber_Check(value.ptr()) == 0) refuse_type(keyword, expected, value);
  if (PyIndex_Check(value.ptr()) != 0) return id_of(value, keyword);
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number_of(value, keyword)).ptr};
}

Texts pair_texts(py::handle value, std::string_view keyword) {
  if (!py::isinstance<py::dict>(value)) refuse_type(keyword, "a dict", value);
  const std::string of = " of " + std::string(keyword);
  Texts entries;
  for (const auto& [name, count] : py::reinterpret_borrow<py::dict>(value)) {
    entries.push_back(id_of(name, "a key" + of) + "=" +
                      number_text(count, "a value" + of, "an int"));
  }
  return entries;
}

std::function<bool(std::string_view)> predicate_of(py::handle where, Callbacks& callbacks) {
  if (!callable_or_none(where, "where")) return {};
  return [where, &callbacks](std::string_view id) {
    return callbacks.enter([&] { return static_cast<bool>(py::bool_(where(id))); });
  };
}

}  // namespace

Texts texts_of(const options::Description& option, std::string_view keyword, py::handle value) {
  switch (option.type) {
    case Type::flag:
      return {flag_of(value, keyword) ? "true" : "false"};
    case Type::count:
      return {number_text(value, keyword, "an int")};
    case Type::number:
      return {number_text(value, keyword, "a number")};
    case Type::choice:
    case Type::text:
      return {id_of(value, keyword)};
    case Type::repeated:
      if (PyUnicode_Check(value.ptr()) || !py::isinstance<py::iterable>(value)) {
        return {id_of(value, keyword)};
      }
      break;
    case Type::pairs:
      return pair_texts(value, keyword);
    case Type::list:
      break;
  }
  return ids_of(value, keyword);
}

py::object value_of(const options::Description& option, const Texts& texts) {
  if (option.type == Type::pairs) {
    py::dict pairs;
    for (const std::string& entry : texts) {
      const std::size_t equals = entry.rfind('=');
      pairs[py::str(entry.substr(0, equals))] = py::int_(py::str(entry.substr(equals + 1)));
    }
    return pairs;
  }
  if (option.type == Type::list || texts.size() != 1) {
    py::list entries;
    for (const std::string& entry : texts) entries.append(entry);
    return entries;
  }
  py::object text = py::str(texts.front());
  if (option.type == Type::flag) return py::bool_(options::parse_flag(texts.front()));
  if (option.type == Type::count) return py::int_(text);
  if (option.type == Type::number) return py::float_(text);
  return text;
}

py::str keyword_for(std::string_view option) {
  std::string keyword(option);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

Rule rule_of(const py::dict& keywords) {
  Rule rule;
  for (const auto& [key, value] : keywords) {
    const std::string_view name = text_of(key, "an option's name");
    if (!set_option(options::rule_options(), rule, name, value)) refuse_keyword(name);
  }
  return rule;
}

ListOptions list_options_of(const py::dict& keywords, Callbacks& callbacks) {
  ListOptions list;
  for (const auto& [key, value] : keywords) {
    const std::string_view name = text_of(key, "an option's name");
    if (name == "where") {
      list.where = predicate_of(value, callbacks);
    } else if (!set_option(options::list_options(), list, name, value) &&
               !set_option(options::rule_options(), list.rule, name, value)) {
      refuse_keyword(name);
    }
  }
  return list;
}

FileFormat format_of(const py::dict& keywords, Callbacks& callbacks) {
  FileFormat format;
  format.on_progress = [&callbacks](std::uint64_t, std::optional<double>) { callbacks.poll(); };
  for (const auto& [key, value] : keywords) {
    const std::string_view name = text_of(key, "an option's name");
    if (name != "progress") {
      if (!set_option(options::file_options(), format, name, value)) refuse_keyword(name);
    } else if (callable_or_none(value, name)) {
      format.on_progress = [&callbacks, report = value](std::uint64_t rows,
                                                        std::optional<double> share) {
        callbacks.enter([&] { report(rows, share ? py::cast(*share) : py::none()); });
      };
    }
  }
  return format;
}

void refuse_leftovers(const py::dict& keywords) {
  if (!keywords.empty()) refuse_keyword(text_of(keywords.begin()->first, "an option's name"));
}

std::string as_keywords(const py::dict& keywords) {
  std::string text;
  for (const auto& [name, value] : keywords) {
    text += (text.empty() ? "" : ", ") + std::string(py::str("{}={!r}").format(name, value));
  }
  return text;
}

}  // namespace cairn::python
