#include "storage/files/headings.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>

namespace cairn::files {
namespace {

struct UsualNames {
  Column column;
  const char* names;
};
constexpr std::array<UsualNames, 4> usual_names = {{
    {.column = Column::user, .names = "user users uid username customer visitor member reviewer"},
    {.column = Column::item,
     .names = "item items iid movie film product book isbn asin sku song track"},
    {.column = Column::rating,
     .names =
         "rating ratings bookrating movierating userrating starrating score value stars overall"},
    {.column = Column::time,
     .names = "time timestamp ts date datetime ratedat createdat ratingdate daterated reviewdate "
              "eventtime unixtime unixreviewtime timestampms"},
}};

// These words are too common as ids and headings to mean anything outside an event log.
constexpr std::array<UsualNames, 2> log_names = {{
    {.column = Column::event,
     .names = "event eventtype eventname action type behavior behaviour behaviortype interaction"},
    {.column = Column::rating,
     .names = "count counts n amount quantity qty weight plays playcount clicks views"},
}};
constexpr std::array<UsualNames, 3> catalog_names = {{
    {.column = Column::item, .names = "id"},
    {.column = Column::title,
     .names = "title name movietitle booktitle itemtitle itemname productname"},
    {.column = Column::tags, .names = "tags genres genre categories category"},
}};

std::string plain(std::string_view heading) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  std::string name;
  for (const auto part : absl::StrSplit(std::string(heading), std::string(no_break_space))) {
    name += absl::AsciiStrToLower(part);
  }
  std::erase_if(name, [](unsigned char byte) {
    return absl::ascii_ispunct(byte) || absl::ascii_isspace(byte);
  });
  return name;
}

bool is_among(const std::string& name, const char* names) {
  const auto words = absl::StrSplit(names, ' ');
  return std::find(words.begin(), words.end(), name) != words.end();
}

// "User-ID" is the user, but "rating_id" is no rating.
Column look_up(std::string_view heading, std::span<const UsualNames> table) {
  const std::string name = plain(heading);
  const std::string stem = name.ends_with("id") ? name.substr(0, name.size() - 2) : name;
  for (const auto& [column, names] : table) {
    const bool holds_ids = column == Column::user || column == Column::item;
    if (is_among(name, names) || (holds_ids && is_among(stem, names))) return column;
  }
  return Column::skip;
}

}  // namespace

Column column_named(std::string_view heading) { return look_up(heading, usual_names); }

Column log_column_named(std::string_view heading) {
  const Column column = column_named(heading);
  return column == Column::skip ? look_up(heading, log_names) : column;
}

Column catalog_column_named(std::string_view heading) {
  return column_named(heading) == Column::item ? Column::item : look_up(heading, catalog_names);
}

bool names_index(std::string_view heading) {
  const std::string name = plain(heading);
  return name.empty() || is_among(name, "unnamed0 index id row rowid rownames ratingid");
}

bool names_dates(std::string_view heading) {
  const std::string name = plain(heading);
  return name.starts_with("date") || name.ends_with("date");
}

}  // namespace cairn::files
