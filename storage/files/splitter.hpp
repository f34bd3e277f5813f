#pragma once

#include "storage/files/cells.hpp"

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::files {

/// Cuts a record into fields, dropping quotes and the spaces around fields. Lines end in LF, CRLF
/// or CR, and a quoted field may span them.
class Splitter {
 public:
  enum class Flaw : std::uint8_t { none, stray_quote, open_quote };
  struct Extent {
    std::size_t bytes = 0;          ///< Including the line end.
    std::uint64_t inner_lines = 0;  ///< Line ends within quotes.
    bool finished = true;           ///< Whether it has a line end.
    Flaw flaw = Flaw::none;         ///< It lies in the field after those of fields().
  };

  /// A space stands for any run of spaces, and "\n" keeps each line whole. With a separator of
  /// several bytes, such as MovieLens's "::", a quote is an ordinary character.
  explicit Splitter(std::string separator);

  /// Splits the record at the start of `text`. Gives nothing if the record may go on beyond the
  /// text, which cannot happen if `text` is the whole rest of the input.
  std::optional<Extent> split(std::string_view text, bool is_whole);
  /// Valid until the next split, and as long as its text.
  [[nodiscard]] Fields fields() const { return fields_; }

 private:
  [[nodiscard]] std::size_t field_end(std::string_view text, std::size_t from) const;
  /// Takes the field whose quote is at `open`, and gives its end.
  std::size_t take_quoted(std::string_view text, std::size_t open, Extent& extent);

  std::string separator_;
  bool has_quotes_;
  bool spaced_;
  std::vector<std::string_view> fields_;
  std::list<std::string> unescaped_;  ///< The fields that held a doubled quote.
};

}  // namespace cairn::files
