#include <cairn/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace cairn {
namespace {

std::string_view operation_in_words(Remedy::Operation operation) {
  switch (operation) {
    case Remedy::Operation::same_call:
      return "try again";
    case Remedy::Operation::create:
      return "open it with a scale, or import a file into it";
    case Remedy::Operation::rescale:
      return "rescale the store";
    case Remedy::Operation::repair:
      return "repair the store";
    case Remedy::Operation::precompute:
      break;
  }
  return "precompute";
}

std::string in_words(const Remedy& remedy) {
  std::vector<std::string> settings;
  settings.reserve(remedy.options.size());
  for (const auto& [option, value] : remedy.options) {
    settings.push_back(value ? fmt::format("with {} set to {}", option, *value)
                             : "without " + option);
  }
  return fmt::format("{}{}{}", operation_in_words(remedy.operation), settings.empty() ? "" : " ",
                     fmt::join(settings, " and "));
}

std::string compose(std::string text, const std::vector<Remedy>& remedies,
                    const std::function<std::string(const Remedy&)>& spell) {
  for (const Remedy& remedy : remedies) {
    const std::string step = spell(remedy);
    if (!step.empty()) text += fmt::format("; {}: {}", remedy.purpose, step);
  }
  return text;
}

}  // namespace

Error::Error(ErrorKind kind, const std::string& cause, std::vector<Remedy> remedies)
    : std::runtime_error(compose(cause, remedies, in_words)),
      kind_(kind),
      details_(std::make_shared<Details>(Details{cause, std::move(remedies)})) {}

std::string Error::message(const std::function<std::string(const Remedy&)>& spell) const {
  return compose(cause(), remedies(), spell);
}

Error Error::at(std::string_view place) const {
  return {kind_, fmt::format("{}: {}", place, cause()), remedies()};
}

}  // namespace cairn
