#include "tools/python/advice.hpp"

#include "tools/python/keywords.hpp"

#include <boost/algorithm/string/split.hpp>

namespace cairn::python {
namespace {

const options::Description* described(std::string_view name) {
  if (const auto* option = options::find(options::rule_options(), name)) return option;
  if (const auto* option = options::find(options::list_options(), name)) return option;
  if (const auto* option = options::find(options::file_options(), name)) return option;
  return options::find(options::open_options(), name);
}

py::object python_value(const Remedy::Setting& setting) {
  if (!setting.value) return py::none();
  const std::string& text = *setting.value;
  const options::Description* const option = described(setting.option);
  if (option == nullptr) {
    // It is a parameter of one call, such as `scale` or `source`.
    if (text == "true" || text == "false") return py::bool_(text == "true");
    return py::str(text);
  }
  options::Texts texts(1, text);
  if (option->type == options::Type::list || option->type == options::Type::pairs) {
    boost::split(texts, text, [](char byte) { return byte == ','; });
  }
  return value_of(*option, texts);
}

std::string keywords_for(const Remedy& remedy) {
  py::dict keywords;
  try {
    for (const auto& setting : remedy.options) {
      keywords[keyword_for(setting.option)] = python_value(setting);
    }
  } catch (const py::error_already_set&) {
    // A value taken from a file may not be UTF-8. That must not hide the error being reported.
    return {};
  }
  return as_keywords(keywords);
}

}  // namespace

std::string advice_for(const Remedy& remedy) {
  const std::string keywords = keywords_for(remedy);
  switch (remedy.operation) {
    case Remedy::Operation::same_call:
      break;
    case Remedy::Operation::create:
      return "cairn.open(path, scale='1:5'), or cairn.import_files(path, files)";
    case Remedy::Operation::rescale:
      return "store.rescale(" + keywords + "), or give a new store that scale";
    case Remedy::Operation::repair:
      return "cairn.repair(path" + (keywords.empty() ? "" : ", " + keywords) + ")";
    case Remedy::Operation::precompute:
      return "store.precompute(" + keywords + ")";
  }
  return keywords.empty() ? "" : "pass " + keywords;
}

}  // namespace cairn::python
