#include "tools/server/advice.hpp"

#include "tools/wire/rules.hpp"

namespace cairn::server {
namespace {

/// The remedy's options as a JSON object. A null leaves an option out, as it does in a request.
std::string members_of(const Remedy& remedy) {
  std::string text;
  wire::JsonWriter json(text);
  json.object([&] {
    for (const auto& [name, value] : remedy.options) {
      const options::Description* option = options::find(options::rule_options(), name);
      if (option == nullptr) option = options::find(options::list_options(), name);
      if (option != nullptr && value) {
        wire::write_option(*option, {*value}, json);
      } else {
        json.member(name, value);
      }
    }
  });
  return text;
}

}  // namespace

std::string advice_for(const Remedy& remedy) {
  switch (remedy.operation) {
    case Remedy::Operation::same_call:
      return "send it again with " + members_of(remedy);
    case Remedy::Operation::precompute:
      return "POST /v1/precompute with " + members_of(remedy);
    case Remedy::Operation::rescale:
      return "have the store's operator rescale it to " + remedy.options.at(0).value.value_or("");
    case Remedy::Operation::repair:
      return "have the store's operator stop the server and repair the store";
    case Remedy::Operation::create:
      break;
  }
  return {};
}

}  // namespace cairn::server
