#include "tools/cli/advice.hpp"

#include <cairn/store.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cctype>

namespace cairn::cli {

std::string shell_quoted(std::string_view path) {
  const auto is_plain = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           std::string_view("_-+./:,@").find(byte) != std::string_view::npos;
  };
  std::string word = fmt::format("{}{}", path.starts_with('-') ? "./" : "", path);
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return fmt::format("'{}'", boost::replace_all_copy(word, "'", R"('\'')"));
}

std::string advice_for(const std::string& store, std::string message) {
  constexpr std::string_view rescale = "cairn rescale STORE";
  if (message.find(rescale) == std::string::npos) return message;
  boost::replace_last(message, rescale,
                      Store::exists(store) ? "cairn rescale " + shell_quoted(store) : "--scale");
  return message;
}

}  // namespace cairn::cli
