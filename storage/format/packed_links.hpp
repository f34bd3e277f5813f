#pragma once

#include "storage/format/records.hpp"

/// The field `packed` of the record Links, which holds the links when any of them has a time.
namespace cairn::storage {

std::string pack_links(const Links& links);
/// Both append. Links::values is left for the caller to fill.
void unpack_links(std::string_view bytes, Links& links);
void unpack_links(std::string_view bytes, crn::ArcList& arcs);

}  // namespace cairn::storage
