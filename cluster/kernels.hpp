// The inner loops of this module, compiled once per instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glyphsift::cluster {

/// Points that one call of a search takes.
constexpr std::size_t search_rows = 48;

/// Centres, laid out for a search. The nearest centre c to x has the lowest score
/// |c|^2 / 2 - x . c, so a search is a matrix product that keeps only each row's minimum.
///
/// A word is 32 bits of a row: one float, or two 16-bit integers, whose products take half the
/// time.
template <typename Element, typename Score>
struct Panels {
  const Element* values = nullptr;  ///< -c, as (panels, words, panel_width) words.
  const Score* offsets = nullptr;   ///< |c|^2 / 2, as (panels, panel_width); huge past the last.
  std::size_t panels = 0;
  std::size_t words = 0;
  std::size_t columns = 0;
  const float* origin = nullptr;  ///< Floats count from here, or the terms of a score would cancel.
  double scale = 1;               ///< Integer values and scores have been multiplied by this.
};
using FloatPanels = Panels<float, float>;
using IntegerPanels = Panels<std::int16_t, std::int32_t>;

/// Sums over the other points j of a t-SNE layout, with w = 1 / (1 + |y_i - y_j|^2).
struct Forces {
  float attraction[2];  ///< p w (y_i - y_j)
  float repulsion[2];   ///< w^2 (y_i - y_j)
  float weight;         ///< w
};

struct Kernels {
  std::size_t panel_width;

  /// Labels up to search_rows points, and returns the sum of their squared distances. `scratch`
  /// has room for search_rows rows of words, and starts as zeros.
  double (*search_floats)(const FloatPanels& centres, const float* const* points, std::size_t count,
                          float* scratch, std::int32_t* labels);
  double (*search_bytes)(const IntegerPanels& centres, const std::uint8_t* const* points,
                         std::size_t count, std::int16_t* scratch, std::int32_t* labels);

  /// sums += sign * point.
  void (*add_floats)(const float* point, std::size_t columns, double sign, double* sums);
  void (*add_bytes)(const std::uint8_t* point, std::size_t columns, double sign, double* sums);

  /// distances[i] = |row i - other|^2.
  void (*squared_distances)(const float* rows, std::size_t count, std::size_t columns,
                            const float* other, float* distances);

  /// shares = exp(-precision * distances), scaled to sum 1. Returns their entropy.
  float (*gaussian_shares)(const float* distances, std::size_t count, float precision,
                           float* shares);

  /// On point i, from its row of affinities. The three arrays are padded to a multiple of 16.
  Forces (*forces)(const float* x, const float* y, const float* affinities, std::size_t count,
                   std::size_t i);
};

}  // namespace glyphsift::cluster
