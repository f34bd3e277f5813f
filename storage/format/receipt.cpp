#include "storage/format/receipt.hpp"

#include "storage/format/message.hpp"

#include <schema.capnp.h>

#include <span>

namespace cairn::storage {

std::string encode(const Receipt& receipt) {
  const std::size_t bytes = receipt.contents_hash.size() + std::span(receipt.result).size_bytes();
  return build_message<schema::Receipt>(bytes, [&](auto root) {
    root.setContentsHash(as_data(receipt.contents_hash));
    root.setTime(receipt.time);
    root.setSerial(receipt.serial);
    root.setResult(kj::arrayPtr(receipt.result.data(), receipt.result.size()));
  });
}

void decode(std::string_view bytes, Receipt& receipt) {
  read_message<schema::Receipt>(bytes, [&](auto root) {
    receipt = {as_string(root.getContentsHash()), root.getTime(), root.getSerial(), {}};
    for (const std::uint64_t count : root.getResult()) receipt.result.push_back(count);
  });
}

}  // namespace cairn::storage
