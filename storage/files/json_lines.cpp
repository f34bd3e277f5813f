#include "storage/files/json_lines.hpp"

#include <cairn/files.hpp>

#include "storage/files/cells.hpp"

#include <fmt/format.h>
#include <boost/json/basic_parser_impl.hpp>

#include <algorithm>
#include <vector>

namespace cairn::files {
namespace {

using Code = boost::json::error_code;
using Text = boost::json::string_view;

/// Takes the parser's events for one object.
struct Members {
  static constexpr std::size_t max_object_size = max_row_bytes;
  static constexpr std::size_t max_array_size = max_row_bytes;
  static constexpr std::size_t max_key_size = max_row_bytes;
  static constexpr std::size_t max_string_size = max_row_bytes;

  explicit Members(bool join) : join_lists(join) {}

  bool on_document_begin(Code& /*code*/) {
    for (std::string& value : values) value = std::string();
    seen.assign(keys.size(), false);
    depth = 0;
    piece.clear();
    return true;
  }
  static bool on_document_end(Code& /*code*/) { return true; }
  bool on_object_begin(Code& /*code*/) {
    if (depth++ > 0) nest();
    return true;
  }
  bool on_array_begin(Code& code) {
    if (depth == 0) return fail("the line is not a JSON object", code);
    if (depth++ > 1 || !join_lists) nest();
    return true;
  }
  bool on_object_end(std::size_t /*size*/, Code& /*code*/) { return leave(); }
  bool on_array_end(std::size_t /*size*/, Code& /*code*/) { return leave(); }
  bool on_key_part(Text text, std::size_t /*size*/, Code& /*code*/) { return gather(text); }
  bool on_string_part(Text text, std::size_t /*size*/, Code& /*code*/) { return gather(text); }
  bool on_number_part(Text text, Code& /*code*/) { return gather(text); }
  bool on_key(Text text, std::size_t /*size*/, Code& code) {
    gather(text);
    const std::string key = std::exchange(piece, {});
    if (depth > 1) return true;
    column = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
    if (column == keys.size()) {
      if (column == most_json_keys || key.size() > max_id_bytes) {
        return fail(
            fmt::format("the limit is {} different keys of {} bytes", most_json_keys, max_id_bytes),
            code);
      }
      keys.push_back(key);
      values.emplace_back();
      seen.push_back(false);
    }
    if (seen[column]) return fail(fmt::format("the key {} is repeated", excerpt(key)), code);
    seen[column] = true;
    return true;
  }
  bool on_string(Text text, std::size_t /*size*/, Code& code) { return take(text, code); }
  bool on_int64(std::int64_t /*number*/, Text text, Code& code) { return take(text, code); }
  bool on_uint64(std::uint64_t /*number*/, Text text, Code& code) { return take(text, code); }
  bool on_double(double /*number*/, Text text, Code& code) { return take(text, code); }
  bool on_bool(bool value, Code& code) { return take(value ? "true" : "false", code); }
  bool on_null(Code& code) { return take("", code); }
  static bool on_comment_part(Text /*text*/, Code& /*code*/) { return true; }
  static bool on_comment(Text /*text*/, Code& /*code*/) { return true; }

  void nest() { values[column] = nested_json; }
  bool leave() {
    --depth;
    return true;
  }
  bool gather(Text text) {
    piece.append(text.data(), text.size());
    return true;
  }
  bool take(Text text, Code& code) {
    if (depth == 0) return fail("the line is not a JSON object", code);
    gather(text);
    std::string& value = values[column];
    if (value != nested_json) value.append(piece).append(depth > 1 ? "|" : "");
    piece.clear();
    return true;
  }
  bool fail(std::string why, Code& code) {
    flaw = std::move(why);
    code = boost::json::error::syntax;
    return false;
  }

  bool join_lists;
  std::vector<std::string> keys;
  std::vector<std::string> values;
  std::vector<bool> seen;
  std::size_t column = 0;
  std::size_t depth = 0;
  std::string piece;
  std::optional<std::string> flaw;
};

/// Whether the line is `bracket` and then one of `next`. An id may begin with a bracket too.
bool opens(std::string_view line, char bracket, std::string_view next) {
  line = trimmed(line);
  return line.starts_with(bracket) && trimmed(line.substr(1)).find_first_of(next) == 0;
}

}  // namespace

bool opens_json_object(std::string_view line) { return opens(line, '{', "\""); }

bool opens_other_json(std::string_view line) {
  line = trimmed(line);
  return line == "{" || line == "[" || opens(line, '[', "{[\"") ||
         (opens(line, '[', "0123456789") && line.find(']') == line.size() - 1);
}

struct JsonLines::Parser : boost::json::basic_parser<Members> {
  using basic_parser::basic_parser;
};

// Bytes that are not UTF-8 are let through, to be refused with the same advice as in other files.
JsonLines::JsonLines(bool join_lists) {
  boost::json::parse_options options;
  options.allow_invalid_utf8 = true;
  parser_ = std::make_unique<Parser>(options, join_lists);
}

JsonLines::~JsonLines() = default;

std::optional<std::string> JsonLines::parse(std::string_view line) {
  Members& members = parser_->handler();
  const std::size_t known = members.keys.size();
  Code code;
  parser_->reset();
  const std::size_t parsed = parser_->write_some(false, line.data(), line.size(), code);
  values_.assign(members.values.begin(), members.values.end());
  if (!code && parsed == line.size()) return {};
  values_.clear();
  members.keys.resize(known);
  members.values.resize(known);
  if (members.flaw) return std::exchange(members.flaw, {});
  return fmt::format("{} is not one JSON object", excerpt(trimmed(line)));
}

bool JsonLines::has(std::size_t column) const { return parser_->handler().seen[column]; }
std::span<const std::string> JsonLines::keys() const { return parser_->handler().keys; }

}  // namespace cairn::files
