#include "tools/cli/results.hpp"

#include "tools/cli/console.hpp"
#include "tools/wire/escape.hpp"
#include "tools/wire/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::cli {
namespace {

constexpr std::size_t json_flush_bytes = std::size_t{64} << 10U;
// A table longer than this is aligned in parts, and its columns may widen from one to the next.
constexpr std::size_t table_flush_cells = 100'000;
constexpr std::size_t column_gap = 2;

struct JsonValue {
  wire::JsonWriter json;

  void operator()(std::monostate /*absent*/) { json.raw("null"); }
  void operator()(Omitted /*absent*/) {}
  void operator()(const JsonText& given) { json.raw(given.text); }
  void operator()(Exact exact) { json.value(exact.number); }
  void operator()(auto plain) { json.value(plain); }
};

struct TableText {
  std::string operator()(std::monostate /*absent*/) const { return "-"; }
  std::string operator()(Omitted /*absent*/) const { return "-"; }
  std::string operator()(std::string_view text) const { return wire::printable(text); }
  std::string operator()(const JsonText& json) const { return json.text; }
  std::string operator()(double number) const {
    const std::string text = fmt::format("{:.4f}", number);
    return text == "-0.0000" ? text.substr(1) : text;
  }
  std::string operator()(Exact exact) const { return fmt::format("{:.12g}", exact.number); }
  std::string operator()(auto whole) const { return fmt::to_string(whole); }
};

// fmt knows how wide characters are on a terminal but has no call for it, so this pads the text and
// works the width out from how much was added.
std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text.size();
  return (2 * text.size()) - fmt::formatted_size("{:<{}}", text, text.size());
}

}  // namespace

Results::Results(Style style, const std::vector<std::string_view>& keys)
    : style_(style), columns_(keys.size()) {
  if (style == Style::table) {
    add_to_table(std::vector<Cell>(keys.begin(), keys.end()));
    return;
  }
  for (const std::string_view key : keys) {
    json_keys_.push_back(fmt::format("{}\"{}\":", json_keys_.empty() ? '{' : ',', key));
  }
}

void Results::add(std::span<const Cell> cells) {
  if (style_ == Style::json) {
    add_json(cells);
  } else {
    add_to_table(cells);
  }
  if (pending_.size() >= json_flush_bytes || table_.size() >= table_flush_cells) flush();
}

void Results::flush() {
  lay_out_table();
  print(pending_);
  pending_.clear();
}

void Results::add_json(std::span<const Cell> cells) {
  for (std::size_t at = 0; at < json_keys_.size(); ++at) {
    if (std::holds_alternative<Omitted>(cells[at])) continue;
    pending_ += json_keys_[at];
    std::visit(JsonValue{wire::JsonWriter(pending_)}, cells[at]);
  }
  pending_ += "}\n";
}

void Results::add_to_table(std::span<const Cell> cells) {
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    TableCell& cell = table_.emplace_back();
    cell.text = std::visit(TableText{}, cells[at]);
    cell.width = display_width(cell.text);
    columns_[at].width = std::max(columns_[at].width, cell.width);
    columns_[at].numeric = !std::holds_alternative<std::string_view>(cells[at]);
  }
}

void Results::lay_out_table() {
  for (std::size_t at = 0; at < table_.size(); ++at) {
    const TableColumn& column = columns_[at % columns_.size()];
    const std::size_t padding = column.width - table_[at].width;
    if (column.numeric) pending_.append(padding, ' ');
    pending_ += table_[at].text;
    if (&column == &columns_.back()) {
      pending_ += '\n';
    } else {
      pending_.append(column_gap + (column.numeric ? 0 : padding), ' ');
    }
  }
  table_.clear();
}

}  // namespace cairn::cli
