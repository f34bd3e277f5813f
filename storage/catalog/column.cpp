#include "storage/catalog/column.hpp"

#include "crn/cancellation.hpp"
#include "storage/cache/state.hpp"
#include "storage/catalog/fields.hpp"
#include "storage/format/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cairn::storage {
namespace {

using Kind = ColumnName::Kind;

constexpr std::size_t rows_per_page = 1024;

EntryPart part_with(const ColumnName& name) {
  return name.kind == Kind::hidden ? EntryPart::hidden : EntryPart::description;
}

// Finds items' numbers. After so many lookups that it pays, it reads all the names at once.
class NumberFinder {
 public:
  explicit NumberFinder(const State& state) : state_(&state) {}

  std::optional<Number> find(Number hash, std::string_view id) {
    constexpr Number names_per_lookup = 16;
    const Number single_lookups = 64 + (state_->ledger.totals.limit.items / names_per_lookup);
    if (++lookups_ < single_lookups) return state_->find(Side::items, id);
    if (lookups_ == single_lookups) read_all();
    const Key key = key_of(hash, id);
    const auto found = std::ranges::lower_bound(all_, key, {}, &Named::key);
    if (found == all_.end() || found->key != key) return {};
    return found->number;
  }

 private:
  // The first hash keeps lookups in the order of the scan. The second tells its ids apart.
  using Key = std::pair<Number, Number>;
  struct Named {
    Key key;
    Number number;
  };

  static Key key_of(Number hash, std::string_view id) {
    return {hash, static_cast<Number>(std::hash<std::string_view>()(id))};
  }

  void read_all() {
    all_.reserve(state_->ledger.totals.known.items);
    state_->snapshot.scan(Family::ids, keys::name_pages(Side::items),
                          [&](std::string_view, std::string_view bytes) {
                            Names names;
                            decode(bytes, names);
                            for (const auto& [number, id] : names) {
                              if (!id.empty())
                                all_.push_back({key_of(keys::hash_of(id), id), number});
                            }
                          });
    std::ranges::sort(all_, {}, &Named::key);
  }

  const State* state_;
  std::uint64_t lookups_ = 0;
  std::vector<Named> all_;
};

// Makes one page from buckets, and from the rows of an older page, in order of hash.
class PageBuilder {
 public:
  PageBuilder(const ColumnName& name, NumberFinder& numbers, const ColumnPage& old)
      : name_(&name), numbers_(&numbers), old_(&old) {}

  /// The bucket takes the place of the older rows with its hash.
  void add(Number hash, const CatalogBucket& bucket) {
    keep_old_rows_below(hash);
    while (has_old_row() && old_->rows[moved_to_.size()].hash == hash) moved_to_.push_back(dropped);
    for (Number position = 0; position < bucket.size(); ++position) {
      if (!add_value(bucket[position])) continue;
      const auto number = numbers_->find(hash, bucket[position].item);
      page_.rows.push_back({hash, number.value_or(ItemRef::unrated + position)});
    }
  }

  ColumnPage finish() {
    keep_old_rows_below(UINT64_MAX);
    std::ranges::sort(page_.terms);
    const auto added = std::ssize(page_.terms);
    for (const Term term : old_->terms) {
      const Term row = moved_to_[term & term_spare_bits];
      if (row != dropped) page_.terms.push_back((term & ~term_spare_bits) | row);
    }
    std::ranges::inplace_merge(page_.terms, page_.terms.begin() + added);
    if (page_.texts.empty()) page_.text_ends.clear();
    // A copy has no spare capacity.
    return page_;
  }

 private:
  static constexpr std::size_t dropped = SIZE_MAX;

  [[nodiscard]] bool has_old_row() const { return moved_to_.size() < old_->rows.size(); }

  void keep_old_rows_below(std::uint64_t hash) {
    while (has_old_row() && old_->rows[moved_to_.size()].hash < hash) {
      const std::size_t row = moved_to_.size();
      moved_to_.push_back(page_.rows.size());
      page_.rows.push_back(old_->rows[row]);
      if (name_->kind == Kind::field) add_field(old_->numbers[row], old_->text(row));
      if (name_->kind == Kind::content) page_.term_counts.push_back(old_->term_counts[row]);
    }
  }

  void add_field(double number, std::string_view text) {
    page_.numbers.push_back(number);
    page_.texts += text;
    page_.text_ends.push_back(page_.texts.size());
  }

  /// Returns whether the entry has a value in this column.
  bool add_value(const CatalogEntry& entry) {
    if (name_->kind == Kind::hidden) return true;
    if (name_->kind == Kind::field) {
      const std::vector<FieldValue> values = values_in(entry, name_->field);
      if (values.empty()) return false;
      const double number = number_of(values.front());
      add_field(number, std::isnan(number) ? std::get<std::string>(values.front()) : "");
      return true;
    }
    const std::vector<Term> terms =
        name_->kind == Kind::tags ? tag_terms(entry) : content_terms(entry);
    if (terms.empty()) return false;
    for (const Term term : terms) page_.terms.push_back(term | page_.rows.size());
    if (name_->kind == Kind::content) {
      page_.term_counts.push_back(
          static_cast<std::uint8_t>(std::min<std::size_t>(terms.size(), UINT8_MAX)));
    }
    return true;
  }

  const ColumnName* name_;
  NumberFinder* numbers_;
  const ColumnPage* old_;
  std::vector<std::size_t> moved_to_;  // The new row of each old one so far.
  ColumnPage page_;
};

std::size_t count_unrated(const ColumnPage& page) {
  return page.rows.size() -
         static_cast<std::size_t>(std::ranges::count_if(page.rows, &ItemRef::is_rated));
}

}  // namespace

std::string_view ColumnPage::text(std::size_t row) const {
  if (texts.empty()) return {};
  const std::size_t start = row == 0 ? 0 : text_ends[row - 1];
  return std::string_view(texts).substr(start, text_ends[row] - start);
}

std::span<const Term> ColumnPage::with_term(Term term) const {
  const auto first = std::ranges::lower_bound(terms, term);
  return {first, std::find_if(first, terms.end(),
                              [&](Term held) { return held > (term | term_spare_bits); })};
}

bool ColumnPage::matches(std::size_t row, const Condition& condition) const {
  if (numbers.empty()) {
    return std::ranges::any_of(condition.values(), [&](const FieldValue& tag) {
      return std::ranges::binary_search(terms, tag_term(std::get<std::string>(tag)) | row);
    });
  }
  return std::isnan(numbers[row]) ? condition.holds_for(text(row))
                                  : condition.holds_for(numbers[row]);
}

std::size_t ColumnPage::bytes() const {
  return sizeof(ColumnPage) + std::span(rows).size_bytes() + std::span(numbers).size_bytes() +
         std::span(text_ends).size_bytes() + texts.size() + std::span(terms).size_bytes() +
         term_counts.size();
}

CatalogColumn::CatalogColumn(ColumnName name, std::uint64_t expected_rows)
    : name_(std::move(name)),
      pages_((expected_rows / rows_per_page) + 1, std::make_shared<const ColumnPage>()),
      bytes_(pages_.size() * (sizeof(pages_.front()) + pages_.front()->bytes())) {}

CatalogColumn CatalogColumn::read(const State& state, ColumnName name) {
  const EntryPart part = part_with(name);
  // Every list asks for the hidden items, and most stores have none.
  if (!state.snapshot.holds(Family::items, std::string{static_cast<char>(part)})) {
    return CatalogColumn(std::move(name));
  }
  CatalogColumn column(std::move(name), count_ids(state.snapshot));
  NumberFinder numbers(state);
  const ColumnPage no_rows;
  std::size_t page = 0;
  PageBuilder builder(column.name_, numbers, no_rows);
  scan_buckets(state.snapshot, part, [&](Number hash, const CatalogBucket& bucket) {
    if (column.page_of(hash) != page) {
      crn::check_cancelled();
      column.replace(std::exchange(page, column.page_of(hash)), builder.finish());
      builder = PageBuilder(column.name_, numbers, no_rows);
    }
    builder.add(hash, bucket);
  });
  column.replace(page, builder.finish());
  return column;
}

CatalogColumn CatalogColumn::updated(const State& state, std::span<const Number> hashes) const {
  CatalogColumn column = *this;
  NumberFinder numbers(state);
  for (auto hash = hashes.begin(); hash != hashes.end();) {
    crn::check_cancelled();
    const std::size_t page = page_of(*hash);
    PageBuilder builder(name_, numbers, *pages_[page]);
    for (; hash != hashes.end() && page_of(*hash) == page; ++hash) {
      builder.add(*hash, read_bucket(state.snapshot, part_with(name_), *hash));
    }
    column.replace(page, builder.finish());
  }
  return column;
}

void CatalogColumn::replace(std::size_t page, ColumnPage rows) {
  const ColumnPage& old = *pages_[page];
  rows_ += rows.rows.size() - old.rows.size();
  unrated_rows_ += count_unrated(rows) - count_unrated(old);
  bytes_ += rows.bytes() - old.bytes();
  pages_[page] = std::make_shared<const ColumnPage>(std::move(rows));
}

bool CatalogColumn::has_outgrown_pages() const { return rows_ > 8 * rows_per_page * pages_.size(); }

void CatalogColumn::visit(const Condition* condition, const Visitor& visit) const {
  if (condition != nullptr && name_.kind == Kind::tags) {
    for (const FieldValue& tag : condition->values()) {
      const Term wanted = tag_term(std::get<std::string>(tag));
      for (const auto& page : pages_) {
        for (const Term term : page->with_term(wanted)) visit(page->rows[term & term_spare_bits]);
      }
    }
    return;
  }
  for (const auto& page : pages_) {
    crn::check_cancelled();
    for (std::size_t row = 0; row < page->rows.size(); ++row) {
      if (condition == nullptr || page->matches(row, *condition)) visit(page->rows[row]);
    }
  }
}

void CatalogColumn::visit(const Condition* condition, Number hash, const Visitor& visit) const {
  const ColumnPage& page = *pages_[page_of(hash)];
  for (const ItemRef& item : std::ranges::equal_range(page.rows, hash, {}, &ItemRef::hash)) {
    const auto row = static_cast<std::size_t>(&item - page.rows.data());
    if (condition == nullptr || page.matches(row, *condition)) visit(item);
  }
}

}  // namespace cairn::storage
