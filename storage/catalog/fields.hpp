#pragma once

#include <cairn/catalog.hpp>

namespace cairn::storage {

/// The number that a value counts as in a condition, or NaN. Text that is written as a number
/// counts as that number, so it does not matter whether a client sent 12 or "12".
double number_of(const FieldValue& value);

/// Whether a field may have this name.
bool is_field_name(std::string_view name);

/// An entry's values in a column that a condition or a cap names: a field, `title` or `tag`.
std::vector<FieldValue> values_in(const CatalogEntry& entry, const std::string& column);

}  // namespace cairn::storage
