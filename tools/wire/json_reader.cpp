#include "tools/wire/json_reader.hpp"

#include <cairn/files.hpp>
#include <cairn/options.hpp>
#include <cairn/text.hpp>

#include <fmt/format.h>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value_stack.hpp>

#include <algorithm>
#include <utility>

namespace cairn::wire {
namespace {

// Boost's own builder can miss the last bit of a long fraction, and values are kept as given.
struct ExactBuilder {
  using Text = json::string_view;
  using Fault = json::error_code;
  static constexpr std::size_t max_object_size = json::object::max_size();
  static constexpr std::size_t max_array_size = json::array::max_size();
  static constexpr std::size_t max_key_size = json::string::max_size();
  static constexpr std::size_t max_string_size = json::string::max_size();

  bool on_document_begin(Fault&) { return stack.reset(), true; }
  bool on_array_end(std::size_t size, Fault&) { return stack.push_array(size), true; }
  bool on_object_end(std::size_t size, Fault&) { return stack.push_object(size), true; }
  bool on_string_part(Text text, std::size_t, Fault&) { return stack.push_chars(text), true; }
  bool on_string(Text text, std::size_t, Fault&) { return stack.push_string(text), true; }
  bool on_key_part(Text text, std::size_t, Fault&) { return stack.push_chars(text), true; }
  bool on_key(Text text, std::size_t, Fault&) { return stack.push_key(text), true; }
  bool on_bool(bool truth, Fault&) { return stack.push_bool(truth), true; }
  bool on_null(Fault&) { return stack.push_null(), true; }
  bool on_int64(std::int64_t whole, Text, Fault&) { return stack.push_int64(whole), true; }
  bool on_uint64(std::uint64_t whole, Text, Fault&) { return stack.push_uint64(whole), true; }
  // Only a document that is one bare number comes in parts, since it is parsed in one piece.
  bool on_number_part(Text text, Fault&) { return digits += text, true; }
  bool on_double(double, Text text, Fault&) {
    stack.push_double(options::parse_number(std::exchange(digits, {}).append(text)));
    return true;
  }
  static bool on_document_end(Fault&) { return true; }
  static bool on_array_begin(Fault&) { return true; }
  static bool on_object_begin(Fault&) { return true; }
  static bool on_comment_part(Text, Fault&) { return true; }
  static bool on_comment(Text, Fault&) { return true; }

  json::value_stack stack;
  std::string digits;
};

[[noreturn]] void refuse_kind(const json::value& value, std::string_view expected) {
  refuse(fmt::format("expected {}, not a JSON {}", expected,
                     value.is_number() ? "number" : std::string_view(to_string(value.kind()))));
}

}  // namespace

void refuse(const std::string& message) { throw Error(ErrorKind::invalid_input, message); }

json::value parse_json(std::string_view text) {
  text = without_byte_order_mark(text);
  json::basic_parser<ExactBuilder> parser{json::parse_options()};
  json::error_code fault;
  const std::size_t read = parser.write_some(false, text.data(), text.size(), fault);
  if (!fault && read < text.size()) fault = json::error::extra_data;
  if (fault) refuse(fmt::format("not JSON: {} at byte {}", fault.message(), read));
  return parser.handler().stack.release();
}

std::string id_of(const json::value& value) {
  if (value.is_string() || value.is_int64() || value.is_uint64()) return text_of(value);
  refuse_kind(value, "a string or a whole number");
}

std::vector<std::string> ids_of(const json::value& value) {
  std::vector<std::string> ids;
  for (const json::value& element : array_of(value)) ids.push_back(id_of(element));
  return ids;
}

double rating_of(const json::value& value, const Scale& scale) {
  return value.is_number() ? value.to_number<double>() : parse_value(text_of(value), scale);
}

std::string text_of(const json::value& value) {
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_int64()) return fmt::to_string(value.get_int64());
  if (value.is_uint64()) return fmt::to_string(value.get_uint64());
  if (value.is_double()) return fmt::to_string(value.get_double());
  if (value.is_bool()) return fmt::to_string(value.get_bool());
  refuse_kind(value, "one value");
}

const json::array& array_of(const json::value& value) {
  if (!value.is_array()) refuse_kind(value, "an array");
  return value.get_array();
}

Members::Members(const json::value& object) {
  if (!object.is_object()) refuse_kind(object, "an object");
  for (const json::key_value_pair& member : object.get_object()) {
    if (!member.value().is_null()) left_.push_back(&member);
  }
}

const json::value* Members::take(std::string_view name) {
  const auto found = std::ranges::find_if(left_, [&](const json::key_value_pair* member) {
    return std::ranges::equal(member->key(), name, {},
                              [](char given) { return given == '_' ? '-' : given; });
  });
  if (found == left_.end()) return nullptr;
  const json::value& value = (*found)->value();
  left_.erase(found);
  return &value;
}

void Members::finish() const {
  constexpr std::size_t longest_shown = 64;
  if (all_taken()) return;
  const std::string_view name = left_.front()->key();
  refuse(fmt::format("\"{}\" has no meaning here", name.substr(0, longest_shown)));
}

}  // namespace cairn::wire
