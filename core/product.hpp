// The description of a matrix product, shared by every device and by the CPU kernels.
#pragma once

#include <cstddef>

namespace glyphsift {

/// A matrix whose element (i, j) is data[i * row_step + j * column_step]. Swapping the two steps
/// transposes it without moving anything. One of them is 1.
struct Operand {
  const float* data = nullptr;
  std::size_t row_step = 0;
  std::size_t column_step = 1;
};

/// Row-major storage with `stride` floats from one stored row to the next, as it is or transposed.
Operand as_stored(const float* data, std::size_t stride);
Operand as_transposed(const float* data, std::size_t stride);

/// result (rows x columns) = left (rows x depth) * right (depth x columns), with the finishing
/// steps of a dense layer done while each tile is still in registers.
struct Product {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t depth = 0;
  Operand left;
  Operand right;
  float* result = nullptr;
  std::size_t result_stride = 0;
  bool accumulate = false;      ///< Add to what `result` holds.
  const float* bias = nullptr;  ///< (columns), added to every row.
  bool rectify = false;         ///< Finish with max(0, .).
};

}  // namespace glyphsift
