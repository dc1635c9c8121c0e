#include "synthesis/generator/field.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/isa.hpp"

namespace glyphsift::synthesis {
namespace {

/// The cell that holds a coordinate, and how far into it that lies.
inline std::pair<int, float> locate(float coordinate, int size) {
  const float inside = std::max(0.0F, std::min(coordinate, static_cast<float>(size - 1)));
  const int cell = std::min(static_cast<int>(inside), size - 2);
  return {cell, inside - static_cast<float>(cell)};
}

inline std::array<float, 4> spline_weights(float t) {
  const float s = 1 - t;
  return {-t * s * s / 2, 1 + t * t * (3 * t - 5) / 2, 1 + s * s * (3 * s - 5) / 2, -s * t * t / 2};
}

/// Where `least` first and last lies below `level`, which it does somewhere.
std::pair<float, float> extent_below(const std::vector<float>& least, float level) {
  const auto overhang = [&](std::size_t inner, std::size_t outer) {
    return outer < least.size() ? (level - least[inner]) / (least[outer] - least[inner]) : 0;
  };
  std::size_t first = 0;
  std::size_t last = least.size() - 1;
  while (first < last && least[first] >= level) ++first;
  while (last > first && least[last] >= level) --last;
  return {static_cast<float>(first) - overhang(first, first - 1),
          static_cast<float>(last) + overhang(last, last + 1)};
}

/// The level 0 by marching squares, as loose edges measured from `origin`.
std::vector<Edge> edges_of(const Field& levels, Point origin) {
  std::vector<Edge> edges;
  const Matrix<float>& values = levels.values;
  for (int y = 0; y + 1 < values.height(); ++y) {
    for (int x = 0; x + 1 < values.width(); ++x) {
      const float around[] = {values(y, x), values(y, x + 1), values(y + 1, x + 1),
                              values(y + 1, x)};
      const int inked = (around[0] < 0) + (around[1] < 0) + (around[2] < 0) + (around[3] < 0);
      if (inked % 4 == 0) continue;
      constexpr Point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
      Point crossings[4];
      int count = 0;
      for (int from = 0; from < 4; ++from) {
        const int to = (from + 1) % 4;
        if ((around[from] < 0) == (around[to] < 0)) continue;
        const float share = around[from] / (around[from] - around[to]);
        crossings[count++] = levels.place(y, x) - origin +
                             levels.step * (corners[from] + share * (corners[to] - corners[from]));
      }
      for (int i = 0; i < count; i += 2) {
        const Point along = crossings[i + 1] - crossings[i];
        edges.push_back({crossings[i].x, crossings[i].y, along.x, along.y});
      }
    }
  }
  return edges;
}

}  // namespace

float Field::operator()(Point point) const {
  const auto [x, across] = locate((point.x - origin.x) / step, values.width());
  const auto [y, up] = locate((point.y - origin.y) / step, values.height());
  const float lower = values(y, x) + across * (values(y, x + 1) - values(y, x));
  const float upper = values(y + 1, x) + across * (values(y + 1, x + 1) - values(y + 1, x));
  return step * (lower + up * (upper - lower));
}

float Field::smoothly(Point point) const {
  const auto [x, across] = locate((point.x - origin.x) / step, values.width());
  const auto [y, up] = locate((point.y - origin.y) / step, values.height());
  const std::array<float, 4> columns = spline_weights(across);
  const std::array<float, 4> rows = spline_weights(up);
  const int left = std::max(x - 1, 0);
  const int right = std::min(x + 2, values.width() - 1);
  float total = 0;
  for (int j = 0; j < 4; ++j) {
    const std::span<const float> row = values.row(std::clamp(y + j - 1, 0, values.height() - 1));
    total += rows[j] * (columns[0] * row[left] + columns[1] * row[x] + columns[2] * row[x + 1] +
                        columns[3] * row[right]);
  }
  return step * total;
}

Field field_around(const Bounds& box, float margin, float step) {
  const auto count = [&](float size) {
    return static_cast<std::size_t>(std::ceil((size + 2 * margin) / step)) + 1;
  };
  return {Matrix<float>(count(box.height()), count(box.width()), field_reach / step),
          {box.left - margin, box.bottom - margin},
          step};
}

Ink ink_of(const Field& field) {
  std::vector<float> columns(field.values.columns());
  std::vector<float> rows(field.values.rows());
  const float area = kernels<GeneratorKernels>().profile(field.grid(), columns.data(), rows.data());
  const float level = std::max(0.0F, *std::min_element(rows.begin(), rows.end()) + 0.1F);
  const auto [left, right] = extent_below(columns, level);
  const auto [bottom, top] = extent_below(rows, level);
  const Point low = field.origin + field.step * Point{left, bottom};
  const Point high = field.origin + field.step * Point{right, top};
  return {{low.x, low.y, high.x, high.y}, area * field.step * field.step};
}

Coverage coverage_of(const Field& field) {
  Coverage coverage = field.values;
  for (float& value : coverage.values()) value = std::clamp(0.5F - value, 0.0F, 1.0F);
  return coverage;
}

Topology topology_of(const Field& field) { return topology_of(coverage_of(field)); }

Field redistance(const Field& levels, float margin) {
  Field field = field_around(ink_of(levels).box, margin, 1);
  const std::vector<Edge> edges = edges_of(levels, field.origin);
  Matrix<float> squares(field.values.rows(), (field.values.columns() + 15) / 16 * 16,
                        field_reach * field_reach);
  kernels<GeneratorKernels>().approach_edges(edges.data(), edges.size(), field_reach,
                                             squares.data(), squares.width(), squares.height());
  const Point start = (1 / levels.step) * (field.origin - levels.origin);
  for (int y = 0; y < field.values.height(); ++y) {
    const std::span<float> row = field.values.row(y);
    kernels<GeneratorKernels>().sample_row(levels.grid(), start.x, 1 / levels.step,
                                           start.y + static_cast<float>(y) / levels.step,
                                           row.data(), field.values.width());
    for (std::size_t x = 0; x < row.size(); ++x) {
      row[x] = std::copysign(std::sqrt(squares(y, x)), row[x]);
    }
  }
  return field;
}

Field doubled(const Field& field) {
  Field fine{
      {2 * field.values.rows() - 1, 2 * field.values.columns() - 1}, field.origin, field.step / 2};
  for (int y = 0; y < fine.values.height(); ++y) {
    for (int x = 0; x < fine.values.width(); ++x)
      fine.values(y, x) = field.smoothly(fine.place(y, x)) / fine.step;
  }
  return fine;
}

Field field_of(const Outline& outline, float margin) {
  constexpr float zoom = 2;
  Field levels = field_around(bounds_of(outline), 1.25F, 1 / zoom);
  const int height = levels.values.height();
  const Image image = rasterize(
      outline, levels.values.width(), height, zoom,
      {0.5F - zoom * levels.origin.x, static_cast<float>(height) - 0.5F + zoom * levels.origin.y});
  // The edge lies halfway to the darkest pixel, so that even a hairline has one.
  const float edge =
      (255.0F + *std::min_element(image.values().begin(), image.values().end())) / 2 - 0.25F;
  for (int y = 0; y < height; ++y) {
    const std::span<const std::uint8_t> greys = image.row(height - 1 - y);
    std::transform(greys.begin(), greys.end(), levels.values.row(y).begin(),
                   [&](float grey) { return (grey - edge) / 255; });
  }
  return redistance(levels, margin);
}

PackedField pack(const Field& field) {
  PackedField packed{{field.values.rows(), field.values.columns()}, field.origin};
  std::transform(field.values.values().begin(), field.values.values().end(), packed.values.data(),
                 [](float distance) {
                   const float units = std::clamp(distance / PackedField::unit, -127.0F, 127.0F);
                   return static_cast<std::int8_t>(units + std::copysign(0.5F, units));
                 });
  return packed;
}

Field unpack(const PackedField& packed, float thickening, float contrast) {
  Field field{{packed.values.rows(), packed.values.columns()}, packed.origin};
  kernels<GeneratorKernels>().thicken(packed.values.data(), field.values.width(),
                                      field.values.height(), PackedField::unit, thickening,
                                      contrast, field.values.data());
  return field;
}

}  // namespace glyphsift::synthesis
