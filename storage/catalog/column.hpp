#pragma once

#include "storage/catalog/condition.hpp"
#include "storage/catalog/terms.hpp"
#include "storage/format/keys.hpp"

#include <functional>
#include <memory>
#include <span>

namespace cairn::storage {

struct State;

/// Where an entry is, in one state: its bucket, and its item's number if that has ratings.
struct ItemRef {
  /// No number is this large. It marks a slot that holds a position in the bucket instead.
  static constexpr Number unrated = Number{1} << 31U;

  Number hash = 0;
  Number slot = 0;

  [[nodiscard]] bool is_rated() const { return slot < unrated; }
  auto operator<=>(const ItemRef&) const = default;
};

/// Which part of each entry a CatalogColumn holds.
struct ColumnName {
  enum class Kind : std::uint8_t { field, tags, content, hidden };

  static ColumnName of(const Condition& condition) {
    return condition.is_about_tags() ? ColumnName{Kind::tags}
                                     : ColumnName{Kind::field, condition.column()};
  }

  Kind kind = Kind::field;
  std::string field = {};
};

/// The rows of a column whose hashes lie in one range. Entries with no value have no row.
struct ColumnPage {
  std::vector<ItemRef> rows;  ///< In order of hash.

  // For a field, by row.
  std::vector<double> numbers;  ///< NaN for text.
  std::vector<std::size_t> text_ends;
  std::string texts;

  // For tags and content.
  std::vector<Term> terms;                ///< Sorted. Each has its row in the spare bits.
  std::vector<std::uint8_t> term_counts;  ///< By row, and at most 255.

  [[nodiscard]] std::string_view text(std::size_t row) const;
  /// The part of `terms` that holds this one.
  [[nodiscard]] std::span<const Term> with_term(Term term) const;
  [[nodiscard]] bool matches(std::size_t row, const Condition& condition) const;
  [[nodiscard]] std::size_t bytes() const;
};

/// One column of the catalogue in memory, as of one state.
///
/// It is cut into pages by hash, which is the order of the entries on disk. Pages never change, so
/// a later state's column shares all those that no write has touched.
class CatalogColumn {
 public:
  using Visitor = std::function<void(ItemRef item)>;

  /// A column with no rows.
  explicit CatalogColumn(ColumnName name, std::uint64_t expected_rows = 0);
  /// Reads every entry.
  static CatalogColumn read(const State& state, ColumnName name);
  /// This column, with the buckets of some sorted hashes as they are in `state`.
  [[nodiscard]] CatalogColumn updated(const State& state, std::span<const Number> hashes) const;

  /// Visits the rows for which the condition holds, or all rows if it is null. It may repeat one.
  void visit(const Condition* condition, const Visitor& visit) const;
  /// The same, for the rows with one hash.
  void visit(const Condition* condition, Number hash, const Visitor& visit) const;

  [[nodiscard]] std::span<const std::shared_ptr<const ColumnPage>> pages() const { return pages_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t unrated_rows() const { return unrated_rows_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Whether its pages have grown so large that it is better to read it again than to update it.
  [[nodiscard]] bool has_outgrown_pages() const;

 private:
  [[nodiscard]] std::size_t page_of(Number hash) const {
    return (std::uint64_t{hash} * pages_.size()) >> 32U;
  }
  void replace(std::size_t page, ColumnPage rows);

  ColumnName name_;
  std::vector<std::shared_ptr<const ColumnPage>> pages_;
  std::size_t rows_ = 0, unrated_rows_ = 0, bytes_ = 0;
};

}  // namespace cairn::storage
