#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// Rating files are delimited UTF-8 text or JSON Lines, plain or gzip. The path "-" is standard
// input. A row that cannot be read throws an Error that names the file, the line and the column.

namespace cairn {

inline constexpr std::size_t max_row_bytes = std::size_t{1} << 20U;
/// How many of the rows that FileFormat::skip_bad leaves out are described, for each file.
inline constexpr std::size_t max_described_rows = 10;

enum class Column : std::uint8_t { skip, user, item, rating, time, event, title, tags };

/// Reads a list such as "-,user,item,rating", where "-" skips a column.
std::vector<Column> parse_columns(std::string_view text);
std::string_view name_of(Column column);
/// Reads a number, or a word that Scale::value_of_label knows.
double parse_value(std::string_view text, const Scale& scale);

/// An id as export_csv writes it, which puts an apostrophe before one that a spreadsheet would
/// alter.
std::string parse_id(std::string_view text);
/// Epoch seconds, or a date with or without the time of day. With no offset it is in UTC.
Time parse_time(std::string_view text);

/// What each kind of event adds to a count: a whole number, or 0 to skip its rows.
using Weights = std::map<std::string, std::uint32_t, std::less<>>;

/// Which of the two a date such as 01/02/2024 begins with.
enum class DateOrder : std::uint8_t { day_first, month_first };

/// Whatever is left unset is recognised from a sample of a file's first rows.
struct FileFormat {
  std::vector<Column> columns = {};  ///< By position. Any further columns are skipped.
  std::string separator = {};
  std::optional<bool> header = {};  ///< Whether the first row holds names.
  /// A name that iconv knows, such as "latin1". It is never guessed: unset is UTF-8.
  std::string encoding = {};
  /// The file is an event log: each row adds its rating column, or else 1, to a count.
  bool add = false;
  /// Multiplies that by the weight of the row's event, which must have one. Implies `add`.
  Weights weights = {};
  /// The file is a grid: a header of items, then a row for each user. Empty, "-" and "?" are gaps.
  bool matrix = false;
  /// Values that stand for no rating, such as "99" or "NA".
  std::vector<std::string> missing = {};
  /// Unset, a date that reads both ways is refused, unless another one shows the order.
  std::optional<DateOrder> date_order = {};
  /// A comma in a rating is a decimal mark, even in 1,234 or where commas separate the columns.
  bool decimal_comma = false;
  /// Leaves out rows that cannot be read or stored. A fault of the whole file still throws, and so
  /// does a file whose rows are mostly bad.
  bool skip_bad = false;
  /// Learns now and then how many rows of a file are read and, unless it is a pipe, what share.
  std::function<void(std::uint64_t rows, std::optional<double> share)> on_progress = {};
  /// Each line holds a user and then any number of items.
  bool item_lists = false;
  /// Each line holds the items of one basket, which becomes a user.
  bool baskets = false;
  /// The file has no user column, and every row is this user's.
  std::string user = {};
  /// Takes ids such as NA, 7.0 and 9.78E+12 as they are spelled.
  bool keep_ids = false;
  /// Skips the rows whose user or item is empty, or a word such as NA or NULL.
  bool skip_missing_ids = false;
  /// What lies between the tags in one cell of a catalogue.
  std::string tag_separator = {};
  /// Adds every row of an event log, even those that the store has counted before.
  bool count_again = false;
  /// import_files() and ingest() read and check the input, but write nothing.
  bool dry_run = false;
  /// What messages call the input, in place of its path.
  std::string name = {};

  [[nodiscard]] bool adds() const { return add || !weights.empty(); }
};

/// How a file was read.
struct FileSummary {
  std::string name;
  std::vector<Column> columns = {};
  std::vector<std::string> header = {};  ///< Empty if there was none.
  std::uint64_t rows = 0;  ///< Not counting the bad ones. In a grid, each rating is a row.
  std::uint64_t skipped =
      0;  ///< Those of the rows that added 0 to a count, or lacked a value or an id.
  bool held_back = false;  ///< A last line with no line end was left unread. See ingest().
  std::uint64_t bad = 0;   ///< Rows that FileFormat::skip_bad left out.
  std::vector<std::string> faults = {};  ///< The place and cause of the first of those.
  std::uint64_t title_rows = 0;          ///< Rows that were passed over above the header.
  bool matrix = false;                   ///< It was a grid, and `columns` is empty.
  std::optional<Time> first_time = {};   ///< The earliest time in the file.
  std::optional<Time> last_time = {};    ///< The latest.
  /// Rows of an event log that were passed over, as an earlier import or ingest had counted them.
  std::uint64_t counted_before = 0;
};

/// Its ids last only as long as the call that receives it.
struct Row {
  std::string_view user;
  std::string_view item;
  double value = 1;
  std::optional<Time> time = {};
  /// The fraction of a second after `time`. It orders a file's rows, but is not stored.
  std::uint32_t nanoseconds = 0;
};
using RowVisitor = std::function<void(const Row&)>;

/// Visits each row as soon as its line is complete, even on a slow pipe. A scale gives words their
/// values and, unless it is unary or counts, requires a rating column. If `visit` throws
/// invalid_input, the message gains the row's place.
FileSummary read_ratings(const std::filesystem::path& file, const RowVisitor& visit,
                         const std::optional<Scale>& scale = {}, const FileFormat& format = {});
/// After a fault, `bulk` keeps the rows that came before it. An event log needs Bulk::of_events().
FileSummary read_ratings(const std::filesystem::path& file, Bulk& bulk,
                         const std::optional<Scale>& scale = {}, const FileFormat& format = {});
/// The user and item of each row, in order. Other columns are ignored.
std::vector<Pair> read_pairs(const std::filesystem::path& file, const FileFormat& format = {});
/// The same, and says in `summary` how the file was read.
std::vector<Pair> read_pairs(const std::filesystem::path& file, const FileFormat& format,
                             FileSummary& summary);

/// Adds a Batch::update for each row, with the title, tags and other columns that the file has.
/// After a fault, `batch` keeps the rows that came before it.
FileSummary read_catalog(const std::filesystem::path& file, Batch& batch,
                         const FileFormat& format = {});

struct ImportSummary {
  std::vector<FileSummary> files;
  LoadSummary load;
  Scale scale;
  bool scale_inferred = false;
  std::uint64_t users = 0;  ///< Different users in the rows that were loaded.
  std::uint64_t items = 0;  ///< Different items in them.
};

/// Loads every file or, after any fault, none. A row with no time leaves a stored rating that has
/// one. Rows of an event log that the store has counted before are passed over.
ImportSummary import_files(Store& store, std::span<const std::filesystem::path> files,
                           const FileFormat& format = {});
/// The same for a store that may not exist yet. It is created only once every file has been read,
/// and takes Bulk::scale() if `options` names no scale: `counts`, for an event log.
ImportSummary import_files(const std::filesystem::path& folder,
                           std::span<const std::filesystem::path> files,
                           const OpenOptions& options = {}, const FileFormat& format = {});

struct IngestOptions {
  /// Names the input. Its position then commits with each batch, and a rerun resumes from there.
  /// Run one ingest at a time for each name.
  std::string source = {};
  FileFormat format = {};
  /// A batch is smaller when the input has nothing more for now.
  std::size_t batch_rows = 1000;
  /// Learns, on the calling thread, how many rows of the input are on disk whenever more are.
  std::function<void(std::uint64_t rows)> on_durable = {};
  /// Commits the rows in hand and returns, even from a wait on a silent pipe.
  std::stop_token stop = {};
};

struct IngestSummary {
  FileSummary file = {};      ///< Empty if it stopped early.
  std::uint64_t durable = 0;  ///< Rows of the input that are on disk, those of earlier runs too.
  std::uint64_t resumed = 0;  ///< Rows that earlier runs had committed.
  /// The last of those had no line end then, has grown since, and has replaced the half row.
  bool completed_row = false;
  bool stopped = false;  ///< By IngestOptions::stop, before the end of the input.
};

/// Streams rows in as Batch::put. A bad row throws once every row before it is on disk. An input
/// that does not begin with the rows its source has had is refused, and nothing changes.
///
/// An event log goes in as Batch::add_row, and counts once even with no source. A pipe that ends in
/// mid-line throws. A file's unfinished last line is applied, and taken back by the run that finds
/// it longer; in an event log with a source, it is left for that run.
IngestSummary ingest(Store& store, const std::filesystem::path& file,
                     const IngestOptions& options = {});

/// Writes `user,item,rating,timestamp` rows that import reads back exactly. An id that a
/// spreadsheet would run as a formula, or that is spelled like NA or 7.0, gains an apostrophe,
/// which import takes off.
void export_csv(const Store& store, std::ostream& out);
void export_csv(std::span<const Rating> ratings, const Scale& scale, std::ostream& out);

}  // namespace cairn
