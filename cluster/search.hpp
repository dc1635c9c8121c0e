// The CPU's search for nearest centres. Only this module uses it.
#pragma once

#include "cluster/kernels.hpp"
#include "cluster/operations.hpp"

namespace glyphsift::cluster {

inline Points points_of(const float* table, std::size_t count, std::size_t columns) {
  return {table, nullptr, columns, count};
}
inline Points points_of(const std::uint8_t* table, std::size_t count, std::size_t columns) {
  return {nullptr, table, columns, count};
}

/// Where point i starts in its table.
inline std::size_t offset_of(const Points& points, std::size_t i) {
  return (points.rows == nullptr ? i : points.rows[i]) * points.columns;
}

/// Centres that are packed once, for any number of searches.
///
/// Against bytes the centres are rounded to 16-bit fixed point, which for centres within 0 to 255
/// and up to 128 columns is a grid of 1/128. Scores are then exact integers on every CPU.
class Search {
 public:
  Search(const Points& points, Centres centres);

  /// Labels `count` points from `first` on, on all threads. Returns their inertia.
  double label(std::size_t first, std::size_t count, Label* labels) const;

 private:
  void pack_floats(MatrixView<float> centres);
  void pack_integers(MatrixView<float> centres);

  const Kernels& kernel_;
  Points points_;
  std::vector<float> origin_;
  Buffer<std::byte> values_, offsets_;
  FloatPanels floats_;
  IntegerPanels integers_;
};

}  // namespace glyphsift::cluster
