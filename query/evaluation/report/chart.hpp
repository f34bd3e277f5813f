#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cairn::report {

struct Series {
  enum class Mark : std::uint8_t { line, joined_dots, dots, dashes, area };
  struct Point {
    double x, y;
  };

  std::string name;
  Mark mark = Mark::line;
  std::vector<Point> points = {};
};

struct Axis {
  std::string name;
  bool logarithmic = false;  ///< Its values must then be above 0.
  bool whole = false;        ///< Ticks fall on whole numbers only.
};

struct Chart {
  std::string title;
  Axis x, y;
  std::vector<Series> series = {};
};

/// A figure with inline SVG and a legend. Nothing, if the first series has no points.
std::string figure_of(const Chart& chart);

}  // namespace cairn::report
