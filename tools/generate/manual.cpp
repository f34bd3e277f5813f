#include "tools/generate/generate.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

namespace cairn::generate {
namespace {

using options::Description;
using options::Type;

std::string cell(std::string_view text) {
  return boost::replace_all_copy(std::string(text), "|", "\\|");
}

bool explains_choices(const Description& option) {
  return !option.choices.empty() && !option.choices.front().help.empty();
}

std::string values_of(const Description& option) {
  if (explains_choices(option)) return fmt::format("[see below](#{})", option.name);
  if (option.type == Type::choice) {
    return "`" + boost::replace_all_copy(option.placeholder(), "|", "`, `") + "`";
  }
  if (option.type == Type::flag) return "flag";
  if (option.type == Type::text) return "text";
  if (option.type == Type::repeated) return "text, once or more";
  return option.expected();
}

template <class Owner>
std::string section(std::string_view title, std::string_view lead, options::Table<Owner> table) {
  std::string text = fmt::format(
      "\n## {}\n\n{}\n\n| Option | Values | Meaning | Applies only to |\n|---|---|---|---|\n",
      title, lead);
  for (const Description& option : table) {
    const bool names_value = option.type != Type::flag && option.type != Type::choice;
    text += fmt::format("| `{}`{} | {} | {} | {} |\n", option.name,
                        names_value ? " " + option.placeholder() : "", values_of(option),
                        cell(option.help), cell(option.applies_to));
  }
  for (const Description& option : table) {
    if (!explains_choices(option)) continue;
    text += fmt::format("\n### {}\n\n| Value | Meaning |\n|---|---|\n", option.name);
    for (const options::Choice& choice : option.choices) {
      text += fmt::format("| `{}` | {} |\n", choice.name, cell(choice.help));
    }
  }
  return text;
}

}  // namespace

std::string options_page() {
  return R"(# Options

<!-- Generated from the tables in query/rules/. CONTRIBUTING.md says how to change it. -->

An option has the same name everywhere, and each interface spells it in its usual way.

| Interface | A value | A flag | A list |
|---|---|---|---|
| Command | `--half-life 30`, `-k 40` | `--clip` or `--no-clip` | `--exclude A,B` or `--exclude @FILE` |
| HTTP | `?half-life=30`, or `"half-life": 30` in a body | `?clip` or `"clip": false` | `"exclude": ["A", "B"]` |
| Python | `half_life=30` | `clip=True` | `exclude=["A", "B"]` |
| C++ | `.half_life = 30` | `.clip = true` | `.exclude = {"A", "B"}` |

A few C++ fields have longer names, such as `count` for `n`. The header of each struct lists them.
)" +
         section(
             "Rules",
             "A rule says how an answer is computed, and every query takes one. Whatever you leave "
             "out comes\nfrom the preset. An option that could have no effect on a query is "
             "refused with the reason, never\nignored. [Methods](methods.md) and "
             "[latent models](latent.md) give the formulas.",
             options::rule_options()) +
         section("Lists",
                 "These choose which results a list holds. Filters apply before the list is cut, "
                 "so you get `n`\nresults whenever that many are eligible.",
                 options::list_options()) +
         section("Files",
                 "These say how to read a [rating file](files.md). Whatever you leave out is "
                 "recognised from the\nfile's first rows.",
                 options::file_options()) +
         section("Opening a store",
                 "The library and Python take all of these. The command takes `--threads`, and "
                 "`--cache-mb` for the\ncache's budget in megabytes.",
                 options::open_options());
}

}  // namespace cairn::generate
