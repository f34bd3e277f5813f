#pragma once

#include "query/rules/plan.hpp"

#include <cairn/options.hpp>

#include <span>
#include <vector>

namespace cairn::query {

/// The queries on which an option has an effect. Elsewhere it is refused, never ignored.
struct Scope {
  /// Completes "NAME applies only to ...", in the refusal and in the manual.
  std::string words;
  bool (*includes)(const Plan& plan, Question question);
  /// Added to the refusal.
  std::string_view hint = {};
};

/// A row of options::rule_options(), with what only the library needs.
struct RuleOption {
  /// What happens to the saved settings when a query gives this option.
  enum class Saved : std::uint8_t {
    adjusted,  ///< They still apply, apart from this option.
    ignored,   ///< It asks for another way of answering, which they were not tuned for.
  };

  options::Option<Rule> option;
  /// A query must lie within all of them.
  std::vector<Scope> scopes;
  Saved saved;

  /// The value as a number, whatever its type. Absent if the rule leaves it unset.
  std::optional<double> (*number)(const Rule& rule);
  void (*copy)(const Rule& from, Rule& to);
};

std::span<const RuleOption> rule_table();

}  // namespace cairn::query
