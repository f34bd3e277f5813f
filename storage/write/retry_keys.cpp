#include "storage/write/retry_keys.hpp"

#include "storage/bulk/staged_ratings.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>
#include <boost/uuid/name_generator_sha1.hpp>

namespace cairn::storage {
namespace {

// The keys form a queue, whose entries are numbered from `first` up to `next`.
constexpr std::string_view first_key = "retry-first";
constexpr std::string_view next_key = "retry-next";

std::string receipt_key(std::string_view key_hash) {
  return std::string("retry/").append(key_hash);
}

std::string queue_key(std::uint64_t serial) {
  return "retry-queue/" + keys::number(static_cast<Number>(serial >> 32U)) +
         keys::number(static_cast<Number>(serial));
}

class Hasher {
 public:
  explicit Hasher(std::string_view key) { add(key); }

  /// Each field is preceded by its length, so no two sequences of fields give the same bytes.
  template <class... Fields>
  void add(const Fields&... fields) {
    (add_text(fmt::format("{}", fields)), ...);
  }
  std::string finish() {
    hash_pending();
    return {hash_.begin(), hash_.end()};
  }

 private:
  void add_text(std::string_view text) {
    pending_.append(keys::number(static_cast<Number>(text.size()))).append(text);
    if (pending_.size() >= 65'536) hash_pending();
  }
  void hash_pending() {
    hash_ = boost::uuids::name_generator_sha1(hash_)(pending_.data(), pending_.size());
    pending_.clear();
  }

  boost::uuids::uuid hash_{};
  std::string pending_;
};

}  // namespace

// The stamp is left out, since it stands for the clock, which a retry reads again.
KeyedWrite KeyedWrite::of(const Batch& batch) {
  Hasher contents(*batch.key());
  contents.add("batch", batch.changes().size());
  for (const auto& [action, rating] : batch.changes()) {
    contents.add(static_cast<int>(action), rating.user, rating.item, rating.value,
                 rating.time.value_or(no_time));
  }
  const auto add_all = [&](const std::vector<std::string>& texts) {
    contents.add(texts.size());
    for (const std::string& text : texts) contents.add(text);
  };
  for (const auto& [item, title, tags, fields] : batch.descriptions()) {
    contents.add(title.has_value(), title.value_or(""), tags.has_value(), fields.size());
    if (tags) add_all(*tags);
    for (const auto& [name, value] : fields) contents.add(name, value ? to_string(*value) : "");
  }
  for (const auto& [name, options] : batch.saved_lists()) {
    contents.add(name, options.has_value());
    for (const auto& [option, texts] : options.value_or(OptionTexts())) {
      contents.add(option);
      add_all(texts);
    }
  }
  for (const auto& [source, position] : batch.positions()) {
    contents.add(source, position.offset, position.fingerprint);
  }
  return {Hasher(*batch.key()).finish(), contents.finish()};
}

KeyedWrite KeyedWrite::of(const StagedRatings& ratings) {
  Hasher contents(*ratings.key);
  contents.add("bulk", ratings.sums, ratings.rows.size(), ratings.rows_hash);
  for (const Side side : crn::both_sides) {
    const StagedIds& ids = ratings.ids[side];
    for (Number number = 0; number < ids.size(); ++number) contents.add(ids.id(number));
  }
  return {Hasher(*ratings.key).finish(), contents.finish()};
}

std::optional<std::string> RetryKeys::get(const std::string& key) const {
  if (const auto changed = changes_.find(key); changed != changes_.end()) return changed->second;
  std::string value;
  return snapshot_->get(Family::meta, key, value) ? std::optional(value) : std::nullopt;
}

template <class Record>
std::optional<Record> RetryKeys::read(const std::string& key) const {
  const auto bytes = get(key);
  if (!bytes) return {};
  Record record;
  decode(*bytes, record);
  return record;
}

std::uint64_t RetryKeys::counter(std::string_view key) const {
  return read<Counter>(std::string(key)).value_or(Counter()).value;
}

bool RetryKeys::has_expired(const Receipt& receipt) const {
  return receipt.time < now_ - retry_key_seconds;
}

std::optional<std::vector<std::uint64_t>> RetryKeys::find(const KeyedWrite& write) const {
  const auto receipt = read<Receipt>(receipt_key(write.key_hash));
  if (!receipt || has_expired(*receipt)) return {};
  if (receipt->contents_hash != write.contents_hash) {
    throw Error(ErrorKind::invalid_input,
                "the retry key was already used for a different write; give each write its own");
  }
  return receipt->result;
}

void RetryKeys::remember(const KeyedWrite& write, std::vector<std::uint64_t> result) {
  const std::uint64_t serial = counter(next_key);
  changes_[receipt_key(write.key_hash)] =
      encode(Receipt{write.contents_hash, now_, serial, std::move(result)});
  changes_[queue_key(serial)] = write.key_hash;
  changes_[std::string(next_key)] = encode(Counter{serial + 1});
  drop_oldest(4);
}

void RetryKeys::drop_oldest(std::size_t most) {
  const std::uint64_t next = counter(next_key);
  for (std::uint64_t first = counter(first_key); first < next && most > 0; ++first, --most) {
    const std::string key = receipt_key(get(queue_key(first)).value_or(""));
    // A key that was used again after it expired has a later place in the queue as well.
    if (const auto receipt = read<Receipt>(key); receipt && receipt->serial == first) {
      if (!has_expired(*receipt) && next - first <= most_keys_) return;
      changes_[key].reset();
    }
    changes_[queue_key(first)].reset();
    changes_[std::string(first_key)] = encode(Counter{first + 1});
  }
}

void RetryKeys::encode_into(RecordSink& sink) const {
  for (const auto& [key, value] : changes_) {
    sink.add(Family::meta, value ? Operation::put : Operation::erase, key, value.value_or(""));
  }
}

}  // namespace cairn::storage
