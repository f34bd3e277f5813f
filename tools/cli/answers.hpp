#pragma once

#include "tools/cli/output_row.hpp"
#include "tools/wire/answers.hpp"

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace cairn::cli {

/// Omitted unless the scale is ordinal.
Cell label_cell(const Scale& scale, double rating);

struct AnswerLayout {
  /// The first columns, which say what was asked: "user", "item", both or neither.
  std::vector<std::string_view> asked = {};
  wire::AnswerStyle style = {};
  /// What a table says before the items that contributed.
  std::string_view item_reason = "you rated";
};

/// Prints a query's answers, each a Pick, Prospect, Neighbor or Estimate.
template <class Answer>
class Answers {
 public:
  Answers(const Store& store, Style style, AnswerLayout layout);

  /// `asked` has a cell for each of the layout's first columns.
  void add(std::initializer_list<Cell> asked, const Answer& answer);
  void add(std::initializer_list<Cell> asked, const std::vector<Answer>& list) {
    for (const Answer& answer : list) add(asked, answer);
  }
  /// Must follow the last answer. Notes the lag, if a stored model answered.
  void finish();

 private:
  const OutputRow& row_for(std::span<const Cell> asked, const Answer& answer);

  Style style_;
  AnswerLayout layout_;
  wire::Answers annotator_;
  OutputRow row_;
  std::string reasons_;
  Results results_;
  Lag lag_;
};

}  // namespace cairn::cli
