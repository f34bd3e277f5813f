#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cairn {

/// An item's value in one column of the catalogue: a finite number, or text.
using FieldValue = std::variant<double, std::string>;

/// Reads a value as a file or a condition gives it. It is a number if it is written as one, unless
/// that would lose something, such as the zeros of 007 or the last digits of a long code.
FieldValue parse_field(std::string_view text);
std::string to_string(const FieldValue& value);

/// What the store knows of an item apart from its ratings, of which it need have none.
struct CatalogEntry {
  std::string item;
  std::string title = {};  ///< Like each tag and each text, UTF-8 of at most max_id_bytes.
  std::vector<std::string> tags = {};
  bool hidden = false;
  /// Any other columns, such as price or brand, by name.
  std::map<std::string, FieldValue> fields = {};

  bool operator==(const CatalogEntry&) const = default;
};

/// A change to an item's catalogue entry. Whatever it leaves out stays as it was.
struct CatalogUpdate {
  std::string item;
  std::optional<std::string> title = {};
  std::optional<std::vector<std::string>> tags = {};
  /// A field with no value, or with empty text, is removed. A name has none of the signs = ! < >,
  /// and is none of item, title, tag, tags and hidden.
  std::map<std::string, std::optional<FieldValue>> fields = {};

  bool operator==(const CatalogUpdate&) const = default;
};

/// Options by name, with their values as the tables of options.hpp read and write them.
using OptionTexts = std::map<std::string, std::vector<std::string>>;

/// What Batch::save_list or Batch::delete_list asks for.
struct SavedList {
  std::string name;
  std::optional<OptionTexts> options = {};  ///< Absent to delete it.
};

/// Which part of a long sequence to read. The sequence is in order of id, bytewise.
struct PageOptions {
  std::size_t count = 1000;
  /// The cursor: the page starts after this id, which need not exist any more. Following each
  /// page's `next` meets exactly once every entry that stays, whatever is written meanwhile.
  std::string after = {};
  /// Then skips this many.
  std::size_t offset = 0;
};

template <class Entry>
struct Page {
  std::vector<Entry> entries;
  std::uint64_t total = 0;  ///< In the whole sequence.
  /// The `after` of the following page. Absent on the last one.
  std::optional<std::string> next = {};
};

}  // namespace cairn
