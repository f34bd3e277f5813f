#include <cairn/files.hpp>

#include "tests/support/stores.hpp"
#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <sstream>

namespace cairn::test {
namespace {

using namespace std::string_view_literals;
using Ratings = std::vector<Rating>;
using Cells = std::vector<std::string>;

constexpr std::string_view formula_starts = "=+-@";

// "::" files know no quotes, so their ids are made of these alone.
constexpr std::array plain_pieces = {"a"sv,    "0"sv,    "007"sv,  "4.5"sv, "1e3"sv,    "NaN"sv,
                                     "é"sv,    "映画"sv, "فيلم"sv, "🎬"sv,  "user"sv,   "item"sv,
                                     "like"sv, "'"sv,    "="sv,    "+"sv,   "rating"sv, "-"sv,
                                     "@"sv,    "?"sv,    "#"sv,    "\\"sv};
constexpr std::array awkward_pieces = {
    " "sv,  "\t"sv, ","sv,    ";"sv,    "|"sv,  "::"sv,   "\""sv,   "\"\""sv,        "\n"sv,
    "\r"sv, "{"sv,  "\r\n"sv, "\x1b"sv, "\0"sv, "\x7f"sv, "sep="sv, "\xEF\xBB\xBF"sv};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution(low, high)(random_);
  }
  bool toss() { return between(0, 1) == 1; }
  template <class List>
  auto one_of(const List& list) {
    return list[random_() % list.size()];
  }
  void shuffle(std::vector<Column>& columns) { std::ranges::shuffle(columns, random_); }

  /// Distinct pairs, in a store's order.
  Ratings ratings(const Scale& scale, std::int64_t most, bool plain_ids = false) {
    std::map<std::pair<std::string, std::string>, Rating> by_ids;
    for (std::int64_t left = between((most + 1) / 2, most); left > 0; --left) {
      const Rating rating{id(plain_ids), id(plain_ids), value(scale), time()};
      by_ids[{rating.user, rating.item}] = rating;
    }
    Ratings sorted;
    for (const auto& [ids, rating] : by_ids) sorted.push_back(rating);
    return sorted;
  }

 private:
  std::string id(bool plain) {
    std::string text;
    for (std::int64_t left = between(1, 4); left > 0; --left) {
      text += plain || toss() ? one_of(plain_pieces) : one_of(awkward_pieces);
    }
    return text;
  }

  double value(const Scale& scale) {
    if (scale.kind() == Scale::Kind::counts) {
      return static_cast<double>(between(1, std::int64_t{1} << between(0, 53)));
    }
    if (scale.kind() == Scale::Kind::continuous && toss()) {
      return std::uniform_real_distribution(scale.low(), scale.high())(random_);
    }
    return scale.value_of(static_cast<int>(between(1, scale.levels())));
  }

  std::optional<Time> time() {
    constexpr Time like_milliseconds = 100'000'000'000;
    return one_of(std::array<std::optional<Time>, 8>{
        std::nullopt, 0, earliest_time, latest_time, between(earliest_time, -1),
        between(1, 99'999'999), between(1, 2'000'000'000),
        between(like_milliseconds, latest_time)});
  }

  std::mt19937_64 random_;
};

Ratings rows_of(const std::filesystem::path& file, const Scale& scale, const FileFormat& format) {
  Ratings rows;
  const auto keep = [&](const Row& row) {
    rows.push_back({std::string(row.user), std::string(row.item), row.value, row.time});
  };
  read_ratings(file, keep, scale, format);
  return rows;
}

Ratings imported(const std::filesystem::path& file, const Scale& scale, const FileFormat& format) {
  TempStore copy(scale);
  import_files(copy.store, std::array{file}, format);
  return all_ratings(copy.store);
}

/// Splits as a spreadsheet would, without the reader's help. Each cell loses its opening quote.
Cells formulas_in(std::string_view csv) {
  Cells cells(1);
  bool quoted = false;
  for (const char byte : csv) {
    const bool ends_cell = !quoted && (byte == ',' || byte == '\n' || byte == '\r');
    if (byte == '"') quoted = !quoted;
    if (ends_cell) {
      cells.emplace_back();
    } else if (byte != '"' || !cells.back().empty() || !quoted) {
      cells.back() += byte;
    }
  }
  constexpr std::size_t width = 4;
  Cells formulas;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const std::string& cell = cells[at];
    const bool is_id = at % width < 2;
    const bool is_number = !is_id && cell.find_first_not_of("-.0123456789e") == std::string::npos;
    if (cell.find_first_of(formula_starts) == 0 && !is_number) formulas.push_back(cell);
  }
  return formulas;
}

TEST_CASE("on every kind of scale, export holds no formula and imports as the same ratings") {
  const TempFolder folder;
  Dice dice(1);
  for (const char* name :
       {"1:5", "0.5:5:0.5", "-1:1:0.1", "continuous:-10:10:0.5", "continuous:0:1e-6:1e-8",
        "ordinal:3,so so,1,\"good\", a;b ,?,user,très bien", "binary", "unary", "counts"}) {
    CAPTURE(std::string(name));
    const Scale scale = Scale::parse(name);
    const Ratings ratings = dice.ratings(scale, 1000);
    const TempStore original(scale, ratings);
    std::ostringstream csv;
    export_csv(original.store, csv);
    CHECK(formulas_in(csv.str()) == Cells());
    CHECK(imported(write_text(folder / "all.csv", csv.str()), scale, {}) == ratings);

    // A file is recognised by its first rows, so many ids must have a turn there.
    for (int round = 0; round < 100; ++round) {
      const Ratings few = dice.ratings(scale, 3);
      csv.str("");
      export_csv(few, scale, csv);
      INFO(fmt::format("{:?}", csv.str()));
      CHECK(rows_of(write_text(folder / "few.csv", csv.str()), scale, {}) == few);
    }
  }
}

TEST_CASE("a first id is kept though it spans lines or resembles a sep= line") {
  const TempFolder folder;
  for (const std::string user : {"a\nb", "\r\n", "sep=,", "sep=,\n"}) {
    const auto file = write_text(folder / "ratings", '"' + user + "\";\"x\";4\n");
    CHECK(rows_of(file, Scale::interval(1, 5), {}) == Ratings{{user, "x", 4}});
  }
}

/// One of the ways in which programs save a table.
class Dialect {
 public:
  explicit Dialect(Dice& dice)
      : separator_(dice.one_of(std::array{",", "\t", ";", "|", " ", "::"})),
        quoting_(dice.one_of(std::array{Quoting::least, Quoting::awkward, Quoting::all})),
        line_end_(dice.toss() ? "\r\n" : "\n"),
        last_line_ends_(dice.toss()),
        byte_order_mark_(dice.toss()),
        gzip_(dice.toss()),
        decimal_comma_(separator_ == ";" && dice.toss()) {
    format_.keep_ids = true;  // One of the ids is NaN.
    const bool has_header = dice.toss();
    if (dice.toss()) {
      dice.shuffle(columns_);
      if (!has_header) format_.columns = columns_;
    }
    if (has_header) {
      for (const Column column : columns_) header_.emplace_back(dice.one_of(headings(column)));
    } else if (quoting_ == Quoting::least) {
      // Nothing tells it from the other separators, which stand bare in the ids.
      format_.separator = separator_;
    }
  }

  [[nodiscard]] bool has_quotes() const { return separator_ != "::"; }
  /// Only what no reader could tell from the file.
  [[nodiscard]] const FileFormat& format() const { return format_; }

  [[nodiscard]] std::string text_of(const Ratings& ratings) const {
    std::string text = byte_order_mark_ ? "\xEF\xBB\xBF" : "";
    if (!header_.empty()) text += line_of(header_);
    for (const Rating& rating : ratings) {
      Cells cells;
      for (const Column column : columns_) cells.push_back(cell_of(rating, column));
      text += line_of(cells);
    }
    if (!last_line_ends_) text.resize(text.size() - line_end_.size());
    return text;
  }

  void save(const std::filesystem::path& path, const std::string& text) const {
    gzFile file = gzopen(path.c_str(), gzip_ ? "wb1" : "wbT");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    REQUIRE(gzclose(file) == Z_OK);
  }

 private:
  enum class Quoting : std::uint8_t { least, awkward, all };

  static std::array<const char*, 3> headings(Column column) {
    if (column == Column::user) return {"user", "userId", "User-ID"};
    if (column == Column::item) return {"item", "movie_id", "ISBN"};
    if (column == Column::rating) return {"rating", "Rating", "score"};
    return {"time", "timestamp", "TIMESTAMP"};
  }

  [[nodiscard]] std::string cell_of(const Rating& rating, Column column) const {
    if (column == Column::time) return rating.time ? std::to_string(*rating.time) : "";
    if (column == Column::rating) {
      return boost::replace_all_copy(fmt::to_string(rating.value), ".", decimal_comma_ ? "," : ".");
    }
    // Import takes one apostrophe off what would otherwise be a formula or a missing id.
    const std::string& id = column == Column::user ? rating.user : rating.item;
    const std::size_t first = id.find_first_not_of('\'');
    const bool loses_one = first > 0 && first < id.size() &&
                           (id.find_first_of(formula_starts) == first || id.substr(first) == "NaN");
    return loses_one ? "'" + id : id;
  }

  [[nodiscard]] bool needs_quotes(const std::string& cell) const {
    if (!has_quotes()) return false;
    // Between spaces, an empty cell would not show.
    if (quoting_ == Quoting::all || (cell.empty() && separator_ == " ")) return true;
    const auto holds = [&](std::string_view piece) {
      return cell.find(piece) != std::string::npos;
    };
    if (quoting_ == Quoting::awkward) return std::ranges::any_of(awkward_pieces, holds);
    return cell.find_first_of(separator_ + "\"\r\n\t") != std::string::npos ||
           cell.starts_with(' ') || cell.ends_with(' ') || cell.starts_with("\xEF\xBB\xBF");
  }

  [[nodiscard]] std::string line_of(Cells cells) const {
    for (std::string& cell : cells) {
      if (needs_quotes(cell)) cell = '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    }
    return fmt::format("{}{}", fmt::join(cells, separator_), line_end_);
  }

  std::string separator_;
  Quoting quoting_;
  std::string line_end_;
  bool last_line_ends_;
  bool byte_order_mark_;
  bool gzip_;
  bool decimal_comma_;
  std::vector<Column> columns_ = {Column::user, Column::item, Column::rating, Column::time};
  Cells header_;
  FileFormat format_;
};

TEST_CASE("the same ratings in any dialect give the same store") {
  // A store takes far longer to make than a file to read.
  constexpr std::uint64_t seeds_per_store = 100;
  const TempFolder folder;
  const Scale scale = Scale::interval(-2, 5, 0.5);
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Dice dice(seed);
    const Dialect dialect(dice);
    const Ratings ratings = dice.ratings(scale, dice.between(1, 12), !dialect.has_quotes());
    const std::string text = dialect.text_of(ratings);
    INFO(fmt::format("seed {}: {:?}", seed, text));
    dialect.save(folder / "ratings", text);
    Ratings rows;
    CHECK_NOTHROW(rows = rows_of(folder / "ratings", scale, dialect.format()));
    CHECK(rows == ratings);
    if (seed % seeds_per_store == 0) {
      CHECK(imported(folder / "ratings", scale, dialect.format()) == ratings);
    }
  }
}

}  // namespace
}  // namespace cairn::test
