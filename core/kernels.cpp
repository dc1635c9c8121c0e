// The matrix product, after Goto and van de Geijn, "Anatomy of high-performance matrix
// multiplication" (2008).
//
// A block of the right matrix is copied to consecutive memory, as panels one tile wide, and stays
// in the second-level cache. Tiles of the result are then summed in registers, along its rows: each
// step loads one row of a panel and broadcasts one value per row of the left matrix. Every element
// is summed in order of depth, so how a product is cut into rows and columns changes no bit.
#include "core/kernels.hpp"

#include "core/simd.hpp"

namespace glyphsift {
namespace {

using namespace simd;

// Three quarters of the registers hold sums; the rest hold a panel row and a broadcast value.
constexpr int tile_rows = 6;
constexpr int tile_vectors = registers / 8;
constexpr std::size_t tile_columns = tile_vectors * lanes;

static_assert(most_slab_depth * tile_columns <= packed_floats);

/// A part of the right matrix. Packed, its column j is in the panel at j / tile_columns.
struct Block {
  std::size_t first_depth, depth;
  std::size_t first_column, columns;
};

const float* corner_of(const Operand& right, const Block& block) {
  return right.data + block.first_depth * right.row_step + block.first_column * right.column_step;
}

/// The last vector of each row is padded with zeros.
void pack(const Operand right, const Block block, float* __restrict panels) {
  const float* __restrict corner = corner_of(right, block);
  const auto packed = [&](std::size_t k, std::size_t j) {
    return panels + (j / tile_columns * block.depth + k) * tile_columns + j % tile_columns;
  };
  if (right.column_step == 1) {
    // A few rows at a time: the lines of one row would all fall into the same set of the cache.
    for (std::size_t first = 0; first < block.depth; first += 4) {
      for (std::size_t j = 0; j < block.columns; j += lanes) {
        for (std::size_t k = first; k < min(first + 4, block.depth); ++k) {
          store(packed(k, j), load(corner + k * right.row_step + j, block.columns - j));
        }
      }
    }
    return;
  }
  // Transposed: four stored rows at a time, which compilers turn into shuffles of 4 x 4 blocks.
  const std::size_t step = right.column_step;
  std::size_t j = 0;
  for (; j + 4 <= block.columns; j += 4) {
    float* to = packed(0, j);
    for (std::size_t k = 0; k < block.depth; ++k) {
      for (std::size_t i = 0; i < 4; ++i) to[k * tile_columns + i] = corner[(j + i) * step + k];
    }
  }
  for (; j < block.columns || j % lanes != 0; ++j) {
    for (std::size_t k = 0; k < block.depth; ++k) {
      *packed(k, j) = j < block.columns ? corner[j * step + k] : 0;
    }
  }
}

/// Each step of a tile's sums asks memory for this many floats of the next block to be packed, so
/// that the block arrives while the multipliers are busy.
constexpr std::size_t floats_ahead = tile_columns / 4;

/// Deals out the rows of the next block, a stretch for each tile.
struct Lookahead {
  const float* row;
  std::size_t rows, columns, row_step;
  std::size_t column = 0;

  GLYPHSIFT_INLINE const float* take(std::size_t floats) {
    if (column >= columns && rows > 1) {
      row += row_step;
      --rows;
      column = 0;
    }
    if (rows == 0 || column + floats > columns) return nullptr;
    column += floats;
    return row + column - floats;
  }
};

/// One panel of a block, and the rows of the left matrix that meet it.
struct Tile {
  Operand left;
  const float* panel;
  const float* ahead;
  std::size_t depth, columns;
  float* result;
  std::size_t result_stride;
  bool accumulate;
  const float* bias;
  bool rectify;
};

template <int Rows, int Vectors>
void multiply_tile(const Tile& shared) {
  if constexpr (Vectors > 1) {
    if (shared.columns <= (Vectors - 1) * lanes) return multiply_tile<Rows, Vectors - 1>(shared);
  }
  const Tile tile = shared;  // A copy, which no store can alter.
  const float* left = tile.left.data;
  Floats sums[Rows][Vectors] = {};
  for (std::size_t k = 0; k < tile.depth; ++k, left += tile.left.column_step) {
    prefetch(tile.ahead + k * floats_ahead);
    GLYPHSIFT_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Floats factor = splat(left[r * tile.left.row_step]);
      GLYPHSIFT_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        sums[r][v] += factor * load(tile.panel + k * tile_columns + v * lanes);
      }
    }
  }
  GLYPHSIFT_UNROLL
  for (int i = 0; i < Rows * Vectors; ++i) {
    const int r = i / Vectors;
    const int v = i % Vectors;
    const std::size_t count = v + 1 < Vectors ? lanes : tile.columns - v * lanes;
    float* result = tile.result + r * tile.result_stride + v * lanes;
    Floats total = sums[r][v];
    if (tile.accumulate) total += load(result, count);
    if (tile.bias != nullptr) total += load(tile.bias + v * lanes, count);
    store(result, tile.rectify ? max(total, Floats{}) : total, count);
  }
}

/// Covers `Rows` rows of the result, from `row` on, for the width of a block.
template <int Rows>
void multiply_rows(const Product& product, const Block& block, const float* panels, std::size_t row,
                   Lookahead& lookahead) {
  Operand left = product.left;
  left.data += row * left.row_step + block.first_depth * left.column_step;
  // The values of a transposed matrix lie far apart, so they are gathered once for all panels.
  float gathered[most_slab_depth][Rows];
  if (left.column_step != 1 && block.columns > 2 * tile_columns) {
    for (std::size_t k = 0; k < block.depth; ++k) {
      std::memcpy(gathered[k], left.data + k * left.column_step, sizeof gathered[k]);
    }
    left = {gathered[0], 1, Rows};
  }
  const bool is_last = block.first_depth + block.depth == product.depth;
  for (std::size_t j = 0; j < block.columns; j += tile_columns) {
    const std::size_t column = block.first_column + j;
    const float* panel = panels + j * block.depth;
    const float* ahead = lookahead.take(block.depth * floats_ahead);
    multiply_tile<Rows, tile_vectors>(
        {left, panel, ahead != nullptr ? ahead : panel, block.depth, block.columns - j,
         product.result + row * product.result_stride + column, product.result_stride,
         product.accumulate || block.first_depth > 0,
         is_last && product.bias != nullptr ? product.bias + column : nullptr,
         is_last && product.rectify});
  }
}

void multiply_block(const Product& product, const Block& block, const Block& next, float* panels) {
  pack(product.right, block, panels);
  const bool looks_ahead = product.right.column_step == 1 && next.depth > 0;
  Lookahead lookahead{looks_ahead ? corner_of(product.right, next) : nullptr,
                      looks_ahead ? next.depth : 0, next.columns, product.right.row_step};
  // Low tiles leave the multipliers idle, so eight last rows are covered as 4 + 4, not as 6 + 2.
  std::size_t row = 0;
  for (; row + tile_rows <= product.rows && row + 8 != product.rows; row += tile_rows) {
    multiply_rows<tile_rows>(product, block, panels, row, lookahead);
  }
  for (; row + 4 <= product.rows; row += 4)
    multiply_rows<4>(product, block, panels, row, lookahead);
  for (; row < product.rows; ++row) multiply_rows<1>(product, block, panels, row, lookahead);
}

void multiply(const Product& product, std::size_t slab_depth, float* workspace) {
  const std::size_t width = packed_floats / slab_depth / tile_columns * tile_columns;
  const auto block_at = [&](std::size_t depth, std::size_t column) {
    return Block{depth, min(slab_depth, product.depth - min(depth, product.depth)), column,
                 min(width, product.columns - column)};
  };
  Block block = block_at(0, 0);
  do {  // At least once, since a product of depth 0 still writes its result.
    const Block next = block.first_column + width < product.columns
                           ? block_at(block.first_depth, block.first_column + width)
                           : block_at(block.first_depth + slab_depth, 0);
    multiply_block(product, block, next, workspace);
    block = next;
  } while (block.first_depth == 0 || block.depth > 0);
}

}  // namespace

template <>
const ProductKernels& compiled_for<ProductKernels, simd::isa>() {
  static constexpr ProductKernels table = {tile_rows, tile_columns, multiply};
  return table;
}

}  // namespace glyphsift
