#include "storage/bulk/staged_ids.hpp"

#include "crn/huge_pages.hpp"

#include <boost/endian/conversion.hpp>

#include <bit>
#include <memory>

namespace cairn::storage {
namespace {

constexpr std::size_t longest_short_id = 7;

// A short id is its own key, under a top byte of its length. Any other has a hash, under 0xFF.
std::uint64_t key_of(std::string_view id) {
  constexpr unsigned top = 8 * longest_short_id;
  if (id.size() > longest_short_id) {
    return std::hash<std::string_view>()(id) | (std::uint64_t{0xFF} << top);
  }
  const auto* const bytes = reinterpret_cast<const unsigned char*>(id.data());
  std::uint64_t key = std::uint64_t{id.size()} << top;
  if (id.size() >= sizeof(std::uint32_t)) {
    const std::size_t rest = id.size() - sizeof(std::uint32_t);
    return key | boost::endian::load_little_u32(bytes) |
           (std::uint64_t{boost::endian::load_little_u32(bytes + rest)} << (8 * rest));
  }
  for (std::size_t i = 0; i < id.size(); ++i) key |= std::uint64_t{bytes[i]} << (8 * i);
  return key;
}

}  // namespace

template <class Test>
StagedIds::Slot& StagedIds::probe(std::uint64_t key, Test is_wanted) {
  constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
  const std::uint64_t mask = slots_.size() - 1;
  const std::uint64_t hash = std::rotl(key * golden, 32) * golden;
  for (std::size_t at = hash >> static_cast<unsigned>(std::countl_zero(mask));; ++at) {
    Slot& slot = slots_[at & mask];
    if (slot.key == 0 || (slot.key == key && is_wanted(slot))) return slot;
  }
}

StagedIds::Slot* StagedIds::find(std::string_view id) {
  Slot& found = probe(key_of(id), [&](const Slot& slot) {
    return id.size() <= longest_short_id || this->id(slot.number) == id;
  });
  return found.key == 0 ? nullptr : &found;
}

StagedIds::Slot& StagedIds::place(const Slot& slot) {
  return probe(slot.key, [](const Slot&) { return false; }) = slot;
}

StagedIds::Slot& StagedIds::add(std::string_view id) {
  const crn::Number number = size();
  if (number >= slots_.size() / 2) grow();
  starts_.push_back(text_.append(id).size());
  return place({key_of(id), number});
}

void StagedIds::grow() {
  std::vector<Slot> other;
  other.reserve(2 * slots_.size());
  crn::prefer_huge_pages(other.data(), other.capacity() * sizeof(Slot));
  other.resize(2 * slots_.size());
  slots_.swap(other);
  for (const Slot& slot : other) {
    if (slot.key != 0) place(slot);
  }
}

std::vector<std::uint32_t> StagedIds::rows_by_number() const {
  std::vector<std::uint32_t> rows(size());
  for (const Slot& slot : slots_) {
    if (slot.key != 0) rows[slot.number] = slot.rows;
  }
  return rows;
}

}  // namespace cairn::storage
