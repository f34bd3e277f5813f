#include "tools/wire/json_writer.hpp"

#include "tools/wire/escape.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace cairn::wire {
namespace {

void write_number(auto number, JsonWriter& json) {
  std::array<char, 32> digits = {};
  json.raw({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
}

}  // namespace

void JsonWriter::separate() {
  if (out_->size() == start_) return;
  const char last = out_->back();
  if (last != '{' && last != '[' && last != ':') *out_ += ',';
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  *out_ += ':';
  return *this;
}

void JsonWriter::value(std::string_view text) {
  separate();
  append_json(text, *out_);
}

void JsonWriter::value(double number) {
  std::isfinite(number) ? write_number(number, *this) : raw("null");
}
void JsonWriter::value(std::int64_t whole) { write_number(whole, *this); }
void JsonWriter::value(std::uint64_t whole) { write_number(whole, *this); }

void JsonWriter::raw(std::string_view json) {
  separate();
  *out_ += json;
}

std::string json_array(const std::vector<std::string>& texts) {
  std::string array;
  JsonWriter(array).values(texts);
  return array;
}

}  // namespace cairn::wire
