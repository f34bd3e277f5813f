#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::wire {

/// Writes JSON in one pass, with numbers at full precision and as people write them: 5, not 5E0.
class JsonWriter {
 public:
  /// Appends one value to `out`.
  explicit JsonWriter(std::string& out) : out_(&out), start_(out.size()) {}

  JsonWriter& key(std::string_view name);
  void value(std::string_view text);
  void value(double number);
  void value(std::int64_t whole);
  void value(std::uint64_t whole);
  void value(std::same_as<bool> auto truth) { raw(truth ? "true" : "false"); }
  void value(std::uint32_t whole) { value(std::uint64_t{whole}); }
  template <class T>
  void value(const std::optional<T>& held) {
    held ? value(*held) : raw("null");
  }
  /// Appends text that is already JSON.
  void raw(std::string_view json);

  JsonWriter& member(std::string_view name, const auto& held) {
    key(name).value(held);
    return *this;
  }
  void object(const auto& write_members) {
    raw("{");
    write_members();
    *out_ += '}';
  }
  void array(const auto& write_elements) {
    raw("[");
    write_elements();
    *out_ += ']';
  }
  void values(const auto& range) {
    array([&] {
      for (const auto& element : range) value(element);
    });
  }
  /// An array with one object for each element of `range`.
  void objects(const auto& range, const auto& write_members) {
    array([&] {
      for (const auto& element : range) object([&] { write_members(element); });
    });
  }

 private:
  void separate();

  std::string* out_;
  std::size_t start_;
};

std::string json_array(const std::vector<std::string>& texts);

}  // namespace cairn::wire
