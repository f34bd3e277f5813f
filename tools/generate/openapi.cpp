#include "tools/generate/generate.hpp"
#include "tools/server/call.hpp"
#include "tools/wire/escape.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace cairn::generate {
namespace {

using options::Description;
using options::Type;

std::string json_string(std::string_view text) {
  std::string json;
  wire::append_json(text, json);
  return json;
}

std::string bounds_of(const Description& option) {
  // The server puts a lower limit than the library on the options that decide a query's cost.
  const bool is_capped = option.name == "k" || option.name == "n" || option.name == "offset";
  const double high = is_capped ? server::max_count : option.range.high;
  return fmt::format(R"(, "minimum": {})", option.range.low) +
         (high < options::Range::unbounded ? fmt::format(R"(, "maximum": {})", high) : "");
}

std::string schema_type_of(const Description& option) {
  std::vector<std::string> words;
  switch (option.type) {
    case Type::flag:
      return R"("type": "boolean")";
    case Type::count:
      return R"("type": "integer")" + bounds_of(option);
    case Type::number:
      return R"("type": "number")" + bounds_of(option);
    case Type::choice:
      for (const options::Choice& choice : option.choices)
        words.push_back(json_string(choice.name));
      return fmt::format(R"("type": "string", "enum": [{}])", fmt::join(words, ", "));
    case Type::text:
      return R"("type": "string")";
    case Type::repeated:
      return R"("type": ["string", "array"], "items": {"type": "string"})";
    case Type::list:
    case Type::pairs:
      break;
  }
  return R"("type": "array", "items": {"$ref": "#/components/schemas/Id"})";
}

template <class Owner>
void replace_schema(std::string& openapi, std::string_view name, options::Table<Owner> table) {
  std::vector<std::string> properties;
  for (const Description& option : table) {
    const std::string help =
        std::string(option.help) + (option.applies_to.empty() ? "" : ". For " + option.applies_to);
    properties.push_back(fmt::format(R"(          "{}": {{{}, "description": {}}})", option.name,
                                     schema_type_of(option), json_string(help)));
  }
  // A schema runs from its name to the next closing brace at the same indentation.
  const std::string opening = fmt::format("\n      \"{}\": {{", name);
  const std::size_t start = openapi.find(opening);
  if (start == std::string::npos) throw std::runtime_error("openapi.json lacks" + opening);
  openapi.replace(
      start, openapi.find("\n      }", start) - start,
      fmt::format("{}\n        \"type\": \"object\",\n        \"properties\": {{\n{}\n        }}",
                  opening, fmt::join(properties, ",\n")));
}

}  // namespace

std::string with_option_schemas(std::string openapi) {
  replace_schema(openapi, "Rule", options::rule_options());
  replace_schema(openapi, "ListOptions", options::list_options());
  return openapi;
}

}  // namespace cairn::generate
