#include "storage/format/keys.hpp"

#include <boost/uuid/name_generator_sha1.hpp>

namespace cairn::storage::keys {

std::string position(std::string_view source) {
  const auto hash =
      boost::uuids::name_generator_sha1(boost::uuids::uuid{})(source.data(), source.size());
  return std::string(positions).append(hash.begin(), hash.end());
}

}  // namespace cairn::storage::keys
