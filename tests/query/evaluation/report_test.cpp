#include <cairn/report.hpp>

#include <doctest/doctest.h>

namespace cairn::test {
namespace {

std::size_t count_of(std::string_view part, std::string_view page) {
  std::size_t count = 0;
  for (auto at = page.find(part); at != std::string_view::npos; at = page.find(part, at + 1))
    ++count;
  return count;
}

Tuning tuning_named(const std::string& name) {
  const Accuracy accuracy{0.9125, 0.7, 0.4, 0.3, 0.2, 0.1};
  const Tuning::Outcome outcome{{{{}, 0.3, 1}, {{.k = 5}, 0.4, 1}}, {.k = 5}, 0.3, 0.4, true};
  const Scorecard card{name, accuracy, accuracy, {}};
  return {outcome,
          outcome,
          {8, 2, 2, {card, card, card}, {{5, accuracy}, {50, accuracy}}, {4, 2, 1, 1}, {name}}};
}

TEST_CASE("a report has the table and every chart, and needs nothing else") {
  const Tuning tuning = tuning_named("cairn");
  CHECK(count_of("<svg", html_report(tuning.evaluation)) == 3);
  const std::string page = html_report(tuning);
  CHECK(count_of("<svg", page) == 5);
  CHECK(count_of(">0.9125</td>", page) == 6);
  CHECK(count_of("head: 1 items", page) == 1);
  CHECK(count_of("long tail: 3 items", page) == 1);
  for (const char* absent : {"<script", "src=", "href=", "url(", "//", "nan", "inf"}) {
    CAPTURE(absent);
    CHECK(count_of(absent, page) == 0);
  }
}

TEST_CASE("markup in a report's names stays text") {
  const auto page_named = [](const std::string& name) {
    return html_report(tuning_named(name), {name, name, [&](const Rule&) { return name; }});
  };
  const std::string plain = page_named("plain");
  const std::string marked = page_named("<b id=\"x\">'&amp;{}");
  CHECK(count_of("&#60;b id=&#34;x&#34;&#62;&#39;&#38;amp;{}", marked) == count_of("plain", plain));
  CHECK(count_of("<", marked) == count_of("<", plain));
}

TEST_CASE("a report of nothing has no charts") {
  const std::string page = html_report(Tuning());
  CHECK(count_of("<svg", page) == 0);
  CHECK(page.ends_with("</html>\n"));
}

}  // namespace
}  // namespace cairn::test
