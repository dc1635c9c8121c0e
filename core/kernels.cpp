// The matrix product, after Goto and van de Geijn, "Anatomy of high-performance matrix
// multiplication" (2008).
//
// A panel of the right matrix, one tile wide, is copied to consecutive memory, where it stays in
// the first-level cache. Tiles of the result are then summed in registers: each step loads one row
// of the panel and broadcasts one value per row of the left matrix, which is read where it lies.
// Every element is summed in order of depth, so how a product is cut into blocks changes no bit.
#include "core/kernels.hpp"

#include "core/simd.hpp"

namespace glyphsift {
namespace {

using namespace simd;

// Three quarters of the registers hold sums; the rest hold a panel row and a broadcast value.
constexpr int tile_rows = 6;
constexpr int tile_vectors = registers / 8;
constexpr std::size_t tile_columns = tile_vectors * lanes;
constexpr std::size_t panel_depth = tile_columns > 32 ? 128 : 256;

/// Up to panel_depth x tile_columns of the right matrix, padded with zeros to the full width.
struct Panel {
  alignas(64) float values[panel_depth][tile_columns];
  std::size_t first_depth, depth;
  std::size_t first_column, columns;
};

/// How many of the panel's columns lie in or after its vector `v`.
GLYPHSIFT_INLINE std::size_t columns_from(const Panel& panel, int v) {
  return panel.columns - min<std::size_t>(panel.columns, v * lanes);
}

void pack(const Operand& right, Panel& panel) {
  const float* corner =
      right.data + panel.first_depth * right.row_step + panel.first_column * right.column_step;
  if (right.column_step == 1) {
    for (std::size_t k = 0; k < panel.depth; ++k) {
      for (int v = 0; v < tile_vectors; ++v) {
        store(panel.values[k] + v * lanes,
              load(corner + k * right.row_step + v * lanes, columns_from(panel, v)));
      }
    }
    return;
  }
  // Transposed: four stored rows at a time, which compilers turn into shuffles of 4 x 4 blocks.
  std::size_t j = 0;
  for (; j + 4 <= panel.columns; j += 4) {
    const float* __restrict source = corner + j * right.column_step;
    const std::size_t step = right.column_step;
    for (std::size_t k = 0; k < panel.depth; ++k) {
      for (std::size_t i = 0; i < 4; ++i) panel.values[k][j + i] = source[i * step + k];
    }
  }
  for (; j < tile_columns; ++j) {
    for (std::size_t k = 0; k < panel.depth; ++k) {
      panel.values[k][j] = j < panel.columns ? corner[j * right.column_step + k] : 0;
    }
  }
}

/// Writes one row of a tile to the result, with the finishing steps if this panel is the last.
GLYPHSIFT_INLINE void finish(const Product& product, const Panel& panel, std::size_t row, int v,
                             Floats total) {
  const std::size_t count = columns_from(panel, v);
  const std::size_t column = panel.first_column + v * lanes;
  float* result = product.result + row * product.result_stride + column;
  if (product.accumulate || panel.first_depth > 0) total += load(result, count);
  if (panel.first_depth + panel.depth == product.depth) {
    if (product.bias != nullptr) total += load(product.bias + column, count);
    if (product.rectify) total = max(total, Floats{});
  }
  store(result, total, count);
}

template <int Rows>
void multiply_tile(const Product product, const Panel& panel, std::size_t first_row) {
  const std::size_t row_step = product.left.row_step;
  const std::size_t depth_step = product.left.column_step;
  const float* left = product.left.data + first_row * row_step + panel.first_depth * depth_step;
  Floats sums[Rows][tile_vectors] = {};
  for (std::size_t k = 0; k < panel.depth; ++k, left += depth_step) {
    GLYPHSIFT_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Floats factor = splat(left[r * row_step]);
      GLYPHSIFT_UNROLL
      for (int v = 0; v < tile_vectors; ++v) {
        sums[r][v] += factor * load(panel.values[k] + v * lanes);
      }
    }
  }
  GLYPHSIFT_UNROLL
  for (int r = 0; r < Rows; ++r) {
    GLYPHSIFT_UNROLL
    for (int v = 0; v < tile_vectors; ++v) finish(product, panel, first_row + r, v, sums[r][v]);
  }
}

/// Covers the rows from `row` on with tiles of `Rows`, and what is left with a lower tile.
template <int Rows>
void multiply_panel(const Product& product, const Panel& panel, std::size_t row) {
  for (; row + Rows <= product.rows; row += Rows) multiply_tile<Rows>(product, panel, row);
  if constexpr (Rows > 1) multiply_panel<Rows / 2>(product, panel, row);
}

void multiply(const Product& product) {
  Panel panel;
  panel.first_depth = 0;
  do {  // At least once, since a product of depth 0 still writes its result.
    panel.depth = min(panel_depth, product.depth - panel.first_depth);
    for (std::size_t column = 0; column < product.columns; column += tile_columns) {
      panel.first_column = column;
      panel.columns = min(tile_columns, product.columns - column);
      pack(product.right, panel);
      multiply_panel<tile_rows>(product, panel, 0);
    }
    panel.first_depth += panel_depth;
  } while (panel.first_depth < product.depth);
}

}  // namespace

template <>
const ProductKernels& compiled_for<ProductKernels, simd::isa>() {
  static constexpr ProductKernels table = {tile_rows, tile_columns, multiply};
  return table;
}

}  // namespace glyphsift
