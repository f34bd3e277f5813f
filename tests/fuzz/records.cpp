// Whatever bytes a store holds, decoding and merging them succeeds or throws Error, and what
// succeeds is stable when it is written and read again.

#include "storage/format/records.hpp"
#include "storage/format/catalog.hpp"
#include "storage/format/day_records.hpp"
#include "storage/format/id_order.hpp"
#include "storage/format/merging.hpp"
#include "storage/format/model_records.hpp"
#include "storage/format/receipt.hpp"
#include "storage/format/saved_lists.hpp"
#include "storage/format/settings_record.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/one_record.hpp"

#include <array>

namespace cairn::fuzz {
namespace {

using storage::Family;

template <class Record>
std::string recode(std::string_view bytes) {
  Record record;
  storage::decode(bytes, record);
  return storage::encode(record);
}

std::string recode_arcs(std::string_view bytes) {
  crn::ArcList arcs;
  storage::decode(bytes, arcs);
  return storage::encode(arcs.numbers, arcs.levels);
}

std::string encode(const Settings& settings) {
  LastRecord sink;
  storage::encode_settings(sink, settings);
  return sink.bytes;
}

std::string recode_settings(std::string_view bytes) {
  return encode(storage::read_settings(holding(bytes)));
}

std::string encode(const storage::ModelHeader& header) {
  LastRecord sink;
  storage::encode_model_header(sink, header);
  return sink.bytes;
}

std::string recode_model(std::string_view bytes) {
  return encode(storage::read_model_header(holding(bytes), "model").value());
}

std::string encode(const std::vector<std::uint32_t>& integers, const std::vector<float>& floats) {
  LastRecord sink;
  storage::encode_model_part(sink, "model", storage::ModelPart::latent, integers, floats);
  return sink.bytes;
}

std::string recode_piece(std::string_view bytes) {
  std::vector<std::uint32_t> integers;
  std::vector<float> floats;
  storage::read_model_part(holding(bytes), "model", storage::ModelPart::latent, integers, floats);
  // Empty arrays are written as no record at all.
  return integers.empty() && floats.empty() ? std::string(bytes) : encode(integers, floats);
}

std::string encode(const CatalogEntry& entry) {
  storage::CatalogEdits edits(holding({}));
  CatalogUpdate update{entry.item, entry.title, entry.tags};
  update.fields.insert(entry.fields.begin(), entry.fields.end());
  if (!edits.update(update)) edits.set_hidden(entry.item, true);
  LastRecord sink;
  edits.encode_into(sink);
  return sink.bytes;
}

// Entries are written to buckets by their hashes, so only one can be followed.
std::string recode_catalog(std::string_view bytes) {
  const std::vector<CatalogEntry> entries = storage::read_catalog(holding(bytes));
  return entries.empty() ? std::string(bytes) : encode(entries.front());
}

std::string encode(const OptionTexts& options) {
  storage::SavedListEdits edits(holding({}));
  edits.save({"list", options});
  LastRecord sink;
  edits.encode_into(sink);
  return sink.bytes;
}

std::string recode_saved_list(std::string_view bytes) {
  return encode(storage::read_saved_list(holding(bytes), "list").value());
}

std::string encode_id_order(const std::vector<std::string>& ids) {
  storage::IdOrderEdits edits(nullptr);
  for (const std::string& id : ids) edits.insert(id);
  LastRecord sink;
  edits.encode_into(sink);
  return sink.bytes;
}

// Every node of the tree is these bytes, so an inner node is a cycle, which must be noticed.
std::string recode_id_order(std::string_view bytes) {
  const auto ids = storage::read_id_page(holding(bytes), {.count = 8}).entries;
  return ids.empty() ? std::string(bytes) : encode_id_order(ids);
}

struct Kind {
  std::string sample;
  std::string (*recode)(std::string_view bytes);
  std::optional<Family> merged_in = {};
  std::string_view key = {};
};

std::vector<Kind> all_kinds() {
  using storage::encode;
  storage::Links links;
  links.push_back(1, {.level = 3});
  links.push_back(4, {.given = 2.25, .time = 1'700'000'000, .level = 2});
  links.push_back(9, {});
  const Settings settings{Rule{.method = Method::item, .k = 20, .idf = true, .shrink = 5}, Rule{}};
  return {
      {encode(storage::Header{.scale = "1:5"}), recode<storage::Header>},
      {encode(storage::Ledger{.commits = 2, .writes = 3, .totals = {}}), recode<storage::Ledger>},
      {encode(storage::Counter{7}), recode<storage::Counter>, Family::meta},
      {encode(Position{12, "fingerprint"}), recode<Position>},
      {encode(storage::Names{{1, "ann"}, {2, ""}, {3, "bo"}}), recode<storage::Names>, Family::ids},
      {encode(links), recode<storage::Links>, Family::cases},
      {encode(links.arcs.numbers, links.arcs.levels), recode_arcs, Family::arcs},
      {encode(storage::Entities{{1, 2, 3, 3, 9}, {1, -1, 4, 4, 16}}), recode<storage::Entities>,
       Family::entities},
      {encode(storage::Summaries{{1, {2, 7, 25}}, {5, {-1, -3, -9}}}), recode<storage::Summaries>,
       Family::summaries},
      {encode(storage::DaySums{{1, 2, 7}, {4, -1, -3}}), recode<storage::DaySums>, Family::entities,
       storage::keys::days},
      {encode(storage::Receipt{"hash", 5, 6, {7, 8}}), recode<storage::Receipt>},
      {fuzz::encode(OptionTexts{{"tag", {"one", "two"}}}), recode_saved_list},
      {encode_id_order({"a", "b"}), recode_id_order},
      {fuzz::encode(settings), recode_settings},
      {fuzz::encode(
           storage::ModelHeader{1, {2, 3, {4, 5}, "1:5"}, {.groups = {{.measure = {}, .k = 6}}}}),
       recode_model},
      {fuzz::encode({1, 2, 3}, {0.5F, 1.5F}), recode_piece, Family::models},
      {fuzz::encode(CatalogEntry{"x", "A title", {"one", "two"}}), recode_catalog, Family::items},
  };
}

void check_merge(Family family, std::string_view key, std::span<const std::string_view> parts,
                 bool whole) {
  std::string merged;
  if (!succeeds([&] { merged = storage::merge_records(family, key, parts, whole); })) return;
  require(
      storage::merge_records(family, key, std::array{std::string_view(merged)}, whole) == merged,
      "a merged record changed when it was merged again");
}

void check(const Kind& kind, std::string_view bytes) {
  if (std::string once; succeeds([&] { once = kind.recode(bytes); })) {
    require(kind.recode(once) == once, "a record changed when it was written again");
  }
  if (!kind.merged_in) return;
  const std::array<std::string_view, 3> parts{bytes, kind.sample, bytes};
  for (const bool whole : {false, true}) check_merge(*kind.merged_in, kind.key, parts, whole);
}

// Cap'n Proto's library is not instrumented, so the fuzzer gets no help in finding a valid pointer.
std::string flipped(std::string sample, std::string_view mask) {
  sample.resize(std::max(sample.size(), mask.size()));
  for (std::size_t i = 0; i < mask.size(); ++i) sample[i] = static_cast<char>(sample[i] ^ mask[i]);
  return sample;
}

}  // namespace

// The first byte picks a kind of record. The rest is tried as one, and as damage to a sound one.
void try_input(std::string_view input) {
  static const std::vector<Kind> kinds = all_kinds();
  if (input.empty()) return;
  const Kind& kind = kinds[static_cast<unsigned char>(input.front()) % kinds.size()];
  input.remove_prefix(1);
  check(kind, input);
  check(kind, flipped(kind.sample, input));
}

}  // namespace cairn::fuzz
