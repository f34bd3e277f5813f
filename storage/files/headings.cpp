#include "storage/files/headings.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

namespace cairn::files {
namespace {

// In the order of Meaning. Columns with other names are told by their place and their values.
constexpr std::array usual_names = {
    "user users uid username customer visitor member reviewer",
    "item items iid movie film product book isbn asin sku song track",
    "rating ratings bookrating movierating userrating starrating score value stars overall",
    "count counts n amount quantity qty weight plays playcount clicks views hours",
    "time timestamp ts date datetime ratedat createdat ratingdate daterated reviewdate eventtime "
    "unixtime unixreviewtime timestampms",
    "event eventtype eventname action type behavior behaviour behaviortype interaction",
    "title name movietitle booktitle itemtitle itemname productname",
    "tags genres genre categories category",
};
constexpr const char* id_words = "id ids code key no number idx";

bool is_among(const std::string& word, const char* list) {
  const auto words = absl::StrSplit(list, ' ');
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

Heading::Heading(std::string_view text) : has_space_(text.find(' ') != std::string_view::npos) {
  const std::string name = absl::StrReplaceAll(
      std::string(text), {{"\xC2\xA0", " "}, {":token", ""}, {":float", ""}, {"_seq", ""}});
  unsigned char before = ' ';
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const auto is_gap = [](unsigned char at) {
      return absl::ascii_ispunct(at) || absl::ascii_isspace(at);
    };
    if (!is_gap(byte)) {
      if (is_gap(before) || (absl::ascii_islower(before) && absl::ascii_isupper(byte))) {
        words_.emplace_back();
      }
      words_.back() += absl::ascii_tolower(byte);
    }
    before = byte;
  }
  joined_ = absl::StrJoin(words_, "");
}

Match Heading::match(Meaning meaning) const {
  const char* const names = usual_names.at(static_cast<std::size_t>(meaning));
  const bool holds_ids = meaning == Meaning::user || meaning == Meaning::item;
  if (is_among(joined_, names)) return Match::usual;
  if (holds_ids && joined_.ends_with("id") &&
      is_among(joined_.substr(0, joined_.size() - 2), names)) {
    return Match::usual_id;
  }
  if (words_.size() < 2) return Match::none;
  const std::string& last = words_.back();
  bool partly = is_among(last, names);
  if (holds_ids) {
    partly = is_among(words_[words_.size() - 2], names) &&
             (is_among(last, id_words) || is_among(last, "name title"));
  } else if (meaning == Meaning::rating) {
    partly = is_among(last, "rating score stars");
  } else if (meaning == Meaning::amount) {
    partly = partly || words_.front() == "hours";
  }
  return partly ? Match::partial : Match::none;
}

bool Heading::is_usual(bool in_catalog) const {
  const auto is = [&](Meaning meaning) { return match(meaning) >= Match::usual; };
  if (in_catalog)
    return joined_ == "id" || is(Meaning::item) || is(Meaning::title) || is(Meaning::tags);
  return is(Meaning::user) || is(Meaning::item) || is(Meaning::rating) || is(Meaning::time);
}

bool Heading::is_formed_like_name() const {
  if (words_.size() < 2) return false;
  const std::string& last = words_.back();
  return last == "id" ||
         (!has_space_ && (is_among(last, id_words) || is_among(last, "name title")));
}

bool Heading::names_ids() const {
  if (words_.size() < 2) return joined_.ends_with("id") || is_among(joined_, id_words);
  return is_among(words_.back(), id_words);
}

bool Heading::names_row_numbers() const {
  return joined_.empty() || is_among(joined_, "unnamed0 index id row rowid rownames ratingid");
}

bool Heading::names_dates() const {
  return joined_.starts_with("date") || joined_.ends_with("date");
}

}  // namespace cairn::files
