#include "query/store/inputs/bookmark.hpp"

#include <fmt/format.h>
#include <lzma.h>

#include <bit>
#include <charconv>
#include <iterator>
#include <sstream>
#include <string_view>

namespace cairn::query {
namespace {

constexpr char row_start = '\x1e';
constexpr char field_start = '\x1f';
constexpr std::size_t piece_bytes = 4096;

}  // namespace

std::uint64_t stable_hash(std::string_view text, std::uint64_t before) {
  return lzma_crc64(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), before);
}

// docs/format.md describes the text. A fingerprint of format 1 is the hash alone.
Position Progress::position() const {
  std::string text = hash;
  const auto put = [&](auto number) { fmt::format_to(std::back_inserter(text), " {}", number); };
  const auto put_rating = [&](double value, std::optional<Time> time) {
    put(std::bit_cast<std::uint64_t>(value));
    put(time ? 1 : 0);
    put(time.value_or(0));
  };
  put(had_bad_rows ? 1 : 0);
  put(head.size());
  for (const std::uint32_t row : head) put(row);
  if (cut) {
    put(cut->input);
    put(cut->user_bytes);
    put(cut->item_bytes);
    put_rating(cut->value, cut->time);
    if (cut->replaced) put_rating(cut->replaced->value, cut->replaced->time);
  }
  return {.offset = rows, .fingerprint = text};
}

Progress Progress::of(const Position& position) {
  Progress progress{.rows = position.offset};
  std::istringstream text(position.fingerprint);
  text.imbue(std::locale::classic());
  const auto take_rating = [&](double& value, std::optional<Time>& time) {
    std::uint64_t bits = 0;
    bool has_time = false;
    Time seconds = 0;
    text >> bits >> has_time >> seconds;
    value = std::bit_cast<double>(bits);
    if (has_time) time = seconds;
    return !text.fail();
  };
  std::size_t head_size = 0;
  text >> progress.hash >> progress.had_bad_rows >> head_size;
  for (std::uint32_t row = 0; progress.head.size() < head_size && text >> row;)
    progress.head.push_back(row);
  CutRow cut;
  text >> cut.input >> cut.user_bytes >> cut.item_bytes;
  if (!take_rating(cut.value, cut.time)) return progress;
  if (Rating replaced; take_rating(replaced.value, replaced.time)) cut.replaced = replaced;
  progress.cut = cut;
  return progress;
}

void Bookmark::add(const files::RowText& row) {
  if (unhashed_.size() >= piece_bytes) {
    crc_ = stable_hash(unhashed_, crc_);
    unhashed_.clear();
  }
  last_row_at_ = unhashed_.size();
  std::size_t size = row.fields.size();
  for (const std::string_view field : row.fields) size += field.size();
  unhashed_.append(size, field_start);
  char* out = &unhashed_[last_row_at_];
  *out = row_start;
  for (const std::string_view field : row.fields) out += 1 + field.copy(out + 1, field.size());
  if (++rows_ <= Progress::head_rows) {
    head_.push_back(static_cast<std::uint32_t>(stable_hash(unhashed_.substr(last_row_at_))));
  }
  finished_ = row.finished;
  had_bad_rows_ = row.follows_bad;
}

Progress Bookmark::progress() const {
  return {.rows = rows_,
          .hash = hash(unhashed_.size() - last_row_at_, finished_),
          .head = head_,
          .had_bad_rows = had_bad_rows_};
}

Bookmark::Match Bookmark::compare(const Progress& earlier) const {
  const std::string_view text = earlier.hash;
  const std::size_t plus = text.find('+');
  const bool finished = plus == std::string_view::npos;
  const std::size_t size_now = unhashed_.size() - last_row_at_;
  std::size_t size = size_now;
  if (!finished) std::from_chars(text.substr(plus + 1).begin(), text.end(), size);
  if (size > size_now || hash(size, finished) != text) return Match::different;
  return size < size_now ? Match::completed : Match::same;
}

std::string Bookmark::hash(std::size_t size, bool finished) const {
  const std::uint64_t crc =
      stable_hash(std::string_view(unhashed_).substr(0, last_row_at_ + size), crc_);
  return finished ? fmt::format("{:016x}", crc) : fmt::format("{:016x}+{}", crc, size);
}

}  // namespace cairn::query
