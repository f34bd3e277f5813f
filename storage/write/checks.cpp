#include "storage/write/checks.hpp"

#include "storage/bulk/scale_inference.hpp"
#include "storage/catalog/fields.hpp"
#include "storage/write/counts.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>
#include <boost/locale/utf.hpp>

namespace cairn::storage {
namespace {

constexpr Number most_numbers = Number{1} << 31U;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorKind::invalid_input, message);
}

std::string_view noun(Side side) { return side == Side::users ? "user" : "item"; }

void check_text(std::string_view what, std::string_view text) {
  if (text.empty()) refuse(fmt::format("{} is empty", what));
  if (text.size() > max_id_bytes) {
    refuse(fmt::format("{} has {} bytes; the limit is {}", what, text.size(), max_id_bytes));
  }
  if (!is_utf8(text)) refuse(fmt::format("{} is not UTF-8", what));
}

}  // namespace

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* next = text.data(); next != text.data() + text.size();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.data() + text.size()))) {
      return false;
    }
  }
  return true;
}

void check_id(Side side, std::string_view id) {
  check_text(side == Side::users ? "the user id" : "the item id", id);
}

void check_update(const CatalogUpdate& update) {
  check_id(Side::items, update.item);
  if (update.title && !update.title->empty()) check_text("the title", *update.title);
  if (update.tags) {
    for (const std::string& tag : *update.tags) check_text("a tag", tag);
  }
  for (const auto& [name, value] : update.fields) {
    check_text("a field's name", name);
    if (!is_field_name(name)) {
      refuse(
          fmt::format("a field cannot be named \"{}\": a name has none of = ! < > and no space at "
                      "either end, and is not item, title, tag, tags or hidden",
                      name));
    }
    if (!value) continue;
    if (const std::string* const text = std::get_if<std::string>(&*value)) {
      if (!text->empty()) check_text(name, *text);
    } else if (!std::isfinite(std::get<double>(*value))) {
      refuse(fmt::format("{} is not a finite number", name));
    }
  }
}

Time checked_time(std::optional<Time> time) {
  if (time && (*time < earliest_time || *time > latest_time)) {
    refuse(
        fmt::format("the time {} is not in the years 1 to 9999; times are epoch seconds", *time));
  }
  return time.value_or(no_time);
}

void check_finite(double value) {
  if (!std::isfinite(value)) refuse(fmt::format("the rating {} is not a finite number", value));
}

int checked_level(const Scale& scale, double value) {
  if (const auto level = scale.level_of(value)) return *level;
  check_finite(value);
  if (scale.kind() == Scale::Kind::counts) {
    refuse(
        fmt::format("{} is off the scale counts, which holds whole numbers from 1 to 2^53", value));
  }
  std::vector<Remedy> remedies;
  if (const auto wider = widened(scale, value)) {
    remedies.push_back(
        {"to accept it", {{"scale", wider->to_string()}}, Remedy::Operation::rescale});
  }
  throw Error(ErrorKind::invalid_input,
              fmt::format("the rating {} is off the scale {}", value, scale.to_string()), remedies);
}

void check_summable(const Scale& scale) {
  if (scale.kind() == Scale::Kind::counts) return;
  refuse(fmt::format("only the scale counts adds up, and this store's is {}", scale.to_string()));
}

void check_position(std::string_view source, const Position& position) {
  if (source.empty() || std::max(source.size(), position.fingerprint.size()) > max_id_bytes) {
    refuse(fmt::format("a source needs a name, and it and its fingerprint have at most {} bytes",
                       max_id_bytes));
  }
}

void check_retry_key(std::string_view key) {
  if (key.empty()) refuse("the retry key is empty");
  if (key.size() > max_id_bytes) {
    refuse(fmt::format("the retry key has {} bytes; the limit is {}", key.size(), max_id_bytes));
  }
}

void check_case_size(std::string_view user, std::uint64_t ratings) {
  if (ratings > max_ratings_per_user) {
    refuse(fmt::format("user '{}' would have more than the limit of {} ratings", user,
                       max_ratings_per_user));
  }
}

namespace {

void check_change(const Scale& scale, Batch::Action action, const Rating& rating) {
  using enum Batch::Action;
  const bool adds = action == add || action == add_row;
  if (adds) check_summable(scale);
  if (action == rate || action == put || adds) {
    if (adds) check_amount(rating.value);
    // A log may have rows of no quantity, but a call that adds nothing is a mistake.
    if (!adds || (action == add && rating.value == 0)) checked_level(scale, rating.value);
    checked_time(rating.time);
    check_id(Side::users, rating.user);
    check_id(Side::items, rating.item);
  }
  if (action == expire) checked_time(rating.time);
  if (action == merge_user) check_id(Side::users, rating.item);
  if (action == merge_item || action == hide || action == unhide)
    check_id(Side::items, rating.item);
}

}  // namespace

void check_batch(const Scale& scale, const Batch& batch) {
  for (const auto& [action, rating] : batch.changes()) check_change(scale, action, rating);
  for (const CatalogUpdate& update : batch.descriptions()) check_update(update);
  for (const SavedList& list : batch.saved_lists()) check_text("the list's name", list.name);
  for (const auto& [source, position] : batch.positions()) check_position(source, position);
  checked_time(batch.stamp());
  if (batch.key()) check_retry_key(*batch.key());
}

Number take_number(Side side, Number& limit) {
  if (limit >= most_numbers) {
    refuse(fmt::format("a store can take at most {} {}s over its life", most_numbers, noun(side)));
  }
  return limit++;
}

}  // namespace cairn::storage
