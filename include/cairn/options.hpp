#pragma once

#include <cairn/files.hpp>
#include <cairn/query.hpp>
#include <cairn/store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Options by name, with their values as text. The command, the server, Python and the saved
/// settings all go through these tables, and a program that reads its own configuration can too.
///
///     Rule rule;
///     options::find(options::rule_options(), "half-life")->set(rule, "30");
namespace cairn::options {

enum class Type : std::uint8_t {
  flag,      ///< "true" or "false".
  count,     ///< A whole number within the option's range.
  number,    ///< Any number within the option's range.
  choice,    ///< The name of one of the option's choices.
  text,      ///< One string.
  list,      ///< Any number of ids. The command takes A,B or @FILE.
  repeated,  ///< One or more strings. The command takes the option once for each.
  pairs,     ///< A list of NAME=N entries. Python takes a dict.
};

/// Both ends are included.
struct Range {
  /// Stands for no limit. It is finite so that sums of options cannot overflow.
  static constexpr double unbounded = 1e15;

  double low = 0;
  double high = unbounded;
};

struct Choice {
  template <class Enum>
  Choice(std::string_view word, Enum enumerator, std::string_view meaning = {})
      : name(word), value(static_cast<int>(enumerator)), help(meaning) {}

  std::string_view name;
  int value;
  std::string_view help;
};

/// What help, the manual and the type stubs say about an option.
struct Description {
  /// With hyphens, as in "half-life". Saved settings use it too, so it never changes.
  std::string_view name;
  std::string_view help;
  Type type = Type::text;
  /// What stands for the value in help, such as "DAYS".
  std::string_view value_name = {};
  Range range = {};
  std::vector<Choice> choices = {};
  /// The queries that take it, in words. Empty if they all do.
  std::string applies_to = {};

  [[nodiscard]] bool takes_many() const { return type >= Type::list; }
  /// The values it takes, in words: "a number from 0 to 1" or "row or column".
  [[nodiscard]] std::string expected() const;
  /// What stands for the value in help: `value_name`, or else "N", "X", "LIST" and so on.
  [[nodiscard]] std::string placeholder() const;
  /// Whether a count or a number is within the range.
  [[nodiscard]] bool in_range(double value) const;
};

/// An option's value: one text, or any number of them if the option takes many.
using Texts = std::vector<std::string>;

/// One option of the struct `Owner`.
template <class Owner>
struct Option : Description {
  /// Replaces the value. Throws invalid_input, saying what was expected, if it is not a valid one.
  void set(Owner& owner, const Texts& texts) const { assign(*this, owner, texts); }
  void set(Owner& owner, std::string_view text) const { set(owner, Texts(1, std::string(text))); }
  /// What set() would take to give the present value. Absent if the option is at its default.
  [[nodiscard]] std::optional<Texts> get(const Owner& owner) const { return read(*this, owner); }

  void (*assign)(const Description& option, Owner& owner, const Texts& texts);
  std::optional<Texts> (*read)(const Description& option, const Owner& owner);
};

template <class Owner>
using Table = std::span<const Option<Owner>>;

/// The options of every query.
Table<Rule> rule_options();
/// The further options of a query that answers with a list.
Table<ListOptions> list_options();
Table<PageOptions> page_options();
Table<FileFormat> file_options();
Table<OpenOptions> open_options();

/// Null if there is no such option. An underscore in `name` matches a hyphen.
template <class Owner>
const Option<Owner>* find(Table<Owner> table, std::string_view name) {
  const auto found = std::ranges::find_if(table, [&](const Description& option) {
    return std::ranges::equal(name, option.name, {}, [](char c) { return c == '_' ? '-' : c; });
  });
  return found == table.end() ? nullptr : &*found;
}

// These read single values as the tables do. Each throws invalid_input, saying what was expected.

/// At most 2^32 - 1.
std::size_t parse_count(std::string_view text, std::size_t least = 0);
double parse_number(std::string_view text);
bool parse_flag(std::string_view text);
[[noreturn]] void refuse(std::string_view text, std::string_view expected);

/// The word that every front end gives for what answered.
std::string_view name_of(Source source);
std::span<const Choice> source_choices();

}  // namespace cairn::options
