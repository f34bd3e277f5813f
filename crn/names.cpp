#include "crn/names.hpp"

#include <boost/endian/conversion.hpp>

#include <algorithm>

namespace cairn::crn {

NamePage::NamePage(const Names& names) {
  for (Number slot = 0; slot < size; ++slot) {
    text_ += names[slot];
    starts_[slot + 1] = static_cast<std::uint32_t>(text_.size());
    std::array<unsigned char, sizeof(std::uint64_t)> head{};
    std::ranges::copy(names[slot].substr(0, head.size()), head.begin());
    prefixes_[slot] = boost::endian::load_big_u64(head.data());
  }
}

NamePage::Names NamePage::names() const {
  Names names;
  for (Number slot = 0; slot < size; ++slot) names[slot] = name(slot);
  return names;
}

}  // namespace cairn::crn
