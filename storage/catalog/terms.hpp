#pragma once

#include <cairn/catalog.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace cairn::storage {

/// A tag, or a word of a title, as a hash. It is never stored, so it may change between versions.
using Term = std::uint64_t;
/// The low bits of a Term are zero, so that an index can keep a row's position in them.
inline constexpr Term term_spare_bits = (Term{1} << 20U) - 1;

Term tag_term(std::string_view tag);
/// These two are sorted, with no repeats.
std::vector<Term> tag_terms(const CatalogEntry& entry);
/// What an item is compared by: its tags, and the words of its title without regard to case.
std::vector<Term> content_terms(const CatalogEntry& entry);

}  // namespace cairn::storage
