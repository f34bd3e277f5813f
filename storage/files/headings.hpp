#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::files {

/// What a column's name can say that it holds. An amount is a rating that adds up, like a quantity.
enum class Meaning : std::uint8_t { user, item, rating, amount, time, event, title, tags };

/// How clearly it says so.
enum class Match : std::uint8_t {
  none,
  partial,  ///< One word of several, as in "review_score" or "CustomerName".
  usual,    ///< A usual name, such as "user" or "score".
  usual_id  ///< A usual name followed by "id".
};

/// A column's name. Case and punctuation do not count, nor does a type as in "user_id:token".
class Heading {
 public:
  explicit Heading(std::string_view text);

  [[nodiscard]] Match match(Meaning meaning) const;
  /// Whether it is a usual name in a catalogue, or else in a rating file.
  [[nodiscard]] bool is_usual(bool in_catalog) const;
  /// Whether it is formed as few values are, like "artist_name" or "Business ID".
  [[nodiscard]] bool is_formed_like_name() const;
  /// Whether it promises ids, like "anime_id" or "StockCode".
  [[nodiscard]] bool names_ids() const;
  /// Whether it may head row numbers, as pandas and R write them.
  [[nodiscard]] bool names_row_numbers() const;
  /// Whether it promises dates rather than epoch times.
  [[nodiscard]] bool names_dates() const;

 private:
  std::vector<std::string> words_;
  std::string joined_;
  bool has_space_;
};

}  // namespace cairn::files
