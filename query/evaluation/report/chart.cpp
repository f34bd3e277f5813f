#include "query/evaluation/report/chart.hpp"

#include "query/evaluation/report/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace cairn::report {
namespace {

constexpr double width = 480;
constexpr double height = 300;
constexpr double left = 64;
constexpr double right = width - 20;
constexpr double top = 12;
constexpr double bottom = height - 44;
// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};

// Places one coordinate of the points between two pixels.
class Ruler {
 public:
  Ruler(const Chart& chart, const Axis& axis, double Series::Point::* coordinate,
        std::pair<double, double> pixels)
      : logarithmic_(axis.logarithmic), pixels_(std::move(pixels)) {
    double least = std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::lowest();
    for (const Series& series : chart.series) {
      for (const Series::Point& point : series.points) {
        least = std::min(least, point.*coordinate);
        most = std::max(most, point.*coordinate);
      }
    }
    logarithmic_ ? tick_decades(least, most) : tick_evenly(least, most, axis.whole ? 1 : 1e-4);
  }

  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] double pixel(double value) const {
    const double first = spread(ticks_.front());
    return std::lerp(pixels_.first, pixels_.second,
                     (spread(value) - first) / (spread(ticks_.back()) - first));
  }

 private:
  [[nodiscard]] double spread(double value) const { return logarithmic_ ? std::log(value) : value; }

  void tick_decades(double least, double most) {
    ticks_ = {std::pow(10, std::floor(std::log10(least)))};
    while (ticks_.size() < 2 || ticks_.back() < most) ticks_.push_back(10 * ticks_.back());
  }

  void tick_evenly(double least, double most, double finest) {
    const double rough = std::max((most - least) / 6, finest);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    double step = 10 * decade;
    for (const double multiple : {5.0, 2.0, 1.0}) {
      if (multiple * decade >= rough) step = multiple * decade;
    }
    const double first = std::floor(least / step);
    while (ticks_.size() < 2 || ticks_.back() < most)
      ticks_.push_back((first + static_cast<double>(ticks_.size())) * step);
  }

  bool logarithmic_;
  std::pair<double, double> pixels_;
  std::vector<double> ticks_;
};

std::string frame_of(const Chart& chart, const Ruler& x, const Ruler& y) {
  std::string svg;
  for (const double tick : x.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/>)"
                       R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">{4:.8g}</text>)",
                       x.pixel(tick), top, bottom, bottom + 17, tick);
  }
  for (const double tick : y.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{1} {0:.1f}H{2}"/>)"
                       R"(<text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4:.8g}</text>)",
                       y.pixel(tick), left, right, left - 7, tick);
  }
  return svg + fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)"
                           R"svg(<text transform="translate(12 {}) rotate(-90)")svg"
                           R"( text-anchor="middle">{}</text>)",
                           (left + right) / 2, height - 6, escaped(chart.x.name),
                           (top + bottom) / 2, escaped(chart.y.name));
}

std::string_view colour_of(std::size_t place) { return colours[place % colours.size()]; }

std::string marks_of(const Series& series, std::size_t place, const Ruler& x, const Ruler& y) {
  using enum Series::Mark;
  const std::string_view colour = colour_of(place);
  std::string path;
  std::string circles;
  for (const auto& point : series.points) {
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x.pixel(point.x),
                        y.pixel(point.y));
    if (series.mark != dots && series.mark != joined_dots) continue;
    circles += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"><title>{:g}: {:.4f}</title></circle>)",
        x.pixel(point.x), y.pixel(point.y), colour, point.x, point.y);
  }
  if (series.mark == dots) return circles;
  if (series.mark == area) {
    return fmt::format(R"(<path d="{0}V{1}H{2:.1f}Z" fill="{3}" fill-opacity="0.7" stroke="{3}"/>)",
                       path, bottom, x.pixel(series.points.front().x), colour);
  }
  // Dashes take turns, so that two lines which coincide both show.
  const std::string pattern =
      fmt::format(R"( stroke-dasharray="6 6" stroke-dashoffset="{}")", 6 * place);
  return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="2"{}/>{})", path, colour,
                     series.mark == dashes ? pattern : "", circles);
}

}  // namespace

std::string figure_of(const Chart& chart) {
  if (chart.series.empty() || chart.series.front().points.empty()) return {};
  const Ruler x(chart, chart.x, &Series::Point::x, {left, right});
  const Ruler y(chart, chart.y, &Series::Point::y, {bottom, top});
  std::string svg = frame_of(chart, x, y);
  std::string legend;
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    const Series& series = chart.series[i];
    if (series.points.empty()) continue;
    svg += marks_of(series, i, x, y);
    legend += fmt::format(R"(<span><i style="background:{}"></i>{}</span> )", colour_of(i),
                          escaped(series.name));
  }
  return fmt::format(R"(<figure><figcaption>{0}</figcaption>)"
                     R"(<svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">{3}</svg>)"
                     R"(<p class="legend">{4}</p></figure>)"
                     "\n",
                     escaped(chart.title), width, height, svg, legend);
}

}  // namespace cairn::report
