#pragma once

#include <cairn/cairn.hpp>

#include "tools/cli/results.hpp"
#include "tools/wire/provenance.hpp"

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace cairn::cli {

/// Omitted unless the scale is ordinal.
Cell label_cell(const Scale& scale, double rating);

/// Prints a query's results: its own columns, then any title, label, lag and explanation.
class Answers {
 public:
  struct Extras {
    std::optional<Scale> scale = {};  ///< Set if the results are ratings.
    bool explain = false;
    /// What a table says before the items that contributed.
    std::string_view item_reason = "you rated";
    /// The column of the item whose title is shown.
    std::optional<std::size_t> titled = 1;
  };

  Answers(const Store& store, Style style, std::vector<std::string_view> keys, Extras extras);

  void add(std::initializer_list<Cell> cells, Lag lag, const Explanation& because,
           std::optional<double> rating = {});
  /// Must follow the last row. Notes the lag, if a stored model answered.
  void finish();

 private:
  [[nodiscard]] bool has_titles() const { return extras_.titled && titles_.any(); }
  [[nodiscard]] bool has_labels() const;
  [[nodiscard]] std::vector<std::string_view> with_extras(std::vector<std::string_view> keys) const;

  Style style_;
  Extras extras_;
  wire::Titles titles_;
  Results results_;
  std::vector<Cell> row_;
  Lag lag_;
};

}  // namespace cairn::cli
