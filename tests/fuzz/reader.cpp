// Whatever bytes a file holds, reading it succeeds or throws Error.

#include <cairn/files.hpp>

#include "tests/fuzz/fuzz.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cmath>

namespace cairn::fuzz {
namespace {

using Path = std::filesystem::path;

Path file_of(std::string_view bytes) {
  static const int descriptor = ::memfd_create("input", MFD_CLOEXEC);
  require(::ftruncate(descriptor, 0) == 0 &&
              ::pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "cannot write the input");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::vector<FileFormat> all_formats() {
  return {
      {},
      {.columns = parse_columns("-,item,user,time,rating")},
      {.columns = parse_columns("item,-,title,tags"), .separator = "|"},
      {.separator = "::", .header = false},
      {.separator = " ", .header = true},
      {.encoding = "latin1"},
      {.encoding = "utf-16"},
      {.add = true},
      {.weights = {{"view", 1}, {"buy", 5}, {"search", 0}}},
      {.matrix = true, .missing = {"99"}},
      {.matrix = true, .skip_bad = true},
      {.missing = {"NA"}, .date_order = DateOrder::day_first, .skip_bad = true},
      {.date_order = DateOrder::month_first},
      {.item_lists = true, .skip_missing_ids = true},
      {.skip_bad = true, .baskets = true},
      {.user = "me", .keep_ids = true, .tag_separator = ","},
  };
}

void as_rows(const Path& file, const FileFormat& format) {
  const auto check = [](const Row& row) {
    require(!row.user.empty() && !row.item.empty(), "a row has an empty id");
    require(!std::isnan(row.value), "a row's value is not a number");
  };
  read_ratings(file, check, {}, format);
}

void as_new_store(const Path& file, const FileFormat& format) {
  Bulk bulk = format.adds() ? Bulk::of_events() : Bulk();
  read_ratings(file, bulk, {}, format);
  static_cast<void>(bulk.scale());
}

void as_labels(const Path& file, const FileFormat& format) {
  static const Scale scale = Scale::ordinal({"poor", "so so", "1"});
  Bulk bulk(scale);
  read_ratings(file, bulk, scale, format);
}

void as_pairs(const Path& file, const FileFormat& format) { read_pairs(file, format); }

void as_catalog(const Path& file, const FileFormat& format) {
  Batch batch;
  read_catalog(file, batch, format);
}

}  // namespace

// The last byte picks a format and a use. A newline picks the first of each, so that any ordinary
// file is a good seed.
void try_input(std::string_view input) {
  static const std::vector<FileFormat> formats = all_formats();
  constexpr std::array uses = {as_new_store, as_rows, as_labels, as_pairs, as_catalog};
  if (input.empty()) return;
  const std::size_t choice = static_cast<unsigned char>(input.back() - '\n');
  input.remove_suffix(1);
  const Path file = file_of(input);
  succeeds(
      [&] { uses[choice % uses.size()](file, formats[choice / uses.size() % formats.size()]); });
}

}  // namespace cairn::fuzz
