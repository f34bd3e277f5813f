#include "storage/catalog/terms.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <string>

namespace cairn::storage {
namespace {

// Thai, and the scripts of China and Japan, put no spaces between words.
bool is_unspaced(wchar_t letter) {
  return (letter >= 0x0E00 && letter <= 0x0E7F) || (letter >= 0x2E80 && letter <= 0x9FFF);
}

void add_word(std::wstring_view word, std::vector<Term>& terms) {
  const auto add = [&](std::wstring_view part) {
    terms.push_back(std::hash<std::wstring_view>()(part) & ~term_spare_bits);
  };
  if (word.size() < 2) return;
  if (std::ranges::any_of(word, is_unspaced)) {
    for (std::size_t at = 0; at + 1 < word.size(); ++at) add(word.substr(at, 2));
    return;
  }
  // "Bags" is "bag". A word that is not a plural loses its s wherever it occurs, which is harmless.
  if (word.size() > 3 && word.ends_with(L's')) word.remove_suffix(1);
  add(word);
}

std::vector<Term> sorted_once(std::vector<Term> terms) {
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

locale_t unicode_letters() {
  // The host program's own locale must not change a list.
  static const locale_t letters = [] {
    const locale_t unicode = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return unicode != nullptr ? unicode : ::newlocale(LC_CTYPE_MASK, "C", nullptr);
  }();
  return letters;
}

}  // namespace

Term tag_term(std::string_view tag) {
  return std::hash<std::string_view>()(tag) & ~term_spare_bits;
}

std::vector<Term> tag_terms(const CatalogEntry& entry) {
  std::vector<Term> terms(entry.tags.size());
  std::ranges::transform(entry.tags, terms.begin(), tag_term);
  return sorted_once(std::move(terms));
}

std::vector<Term> content_terms(const CatalogEntry& entry) {
  std::vector<Term> terms = tag_terms(entry);
  std::wstring word;
  for (const wchar_t character : boost::locale::conv::utf_to_utf<wchar_t>(entry.title + ' ')) {
    const auto wide = std::char_traits<wchar_t>::to_int_type(character);
    if (::iswalnum_l(wide, unicode_letters()) != 0) {
      word += static_cast<wchar_t>(::towlower_l(wide, unicode_letters()));
    } else {
      add_word(word, terms);
      word.clear();
    }
  }
  return sorted_once(std::move(terms));
}

}  // namespace cairn::storage
