#include "core/multiply.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/isa.hpp"
#include "core/kernels.hpp"
#include "core/parallel.hpp"

namespace glyphsift {
namespace {

/// A block's rows of the left matrix, one panel deep, should fit the second-level cache.
constexpr std::size_t most_block_rows = 264;

/// Below this many multiplications, waking a thread costs more than it saves.
constexpr std::size_t least_work_per_thread = std::size_t{1} << 17;

/// The length, in whole tiles, that cuts `size` into at most `blocks` blocks.
std::size_t block_length(std::size_t size, std::size_t blocks, std::size_t tile) {
  return divide_rounding_up(divide_rounding_up(size, blocks), tile) * tile;
}

Matrix<float> new_product(std::size_t rows, std::size_t columns, std::size_t depth, Operand left,
                          Operand right) {
  Matrix<float> result(rows, columns);
  multiply({rows, columns, depth, left, right, result.data(), columns});
  return result;
}

}  // namespace

Operand as_stored(const float* data, std::size_t stride) { return {data, stride, 1}; }
Operand as_transposed(const float* data, std::size_t stride) { return {data, 1, stride}; }

void multiply(const Product& product) {
  if (product.rows == 0 || product.columns == 0) return;
  const auto& kernel = kernels<ProductKernels>();
  const std::size_t threads = std::clamp<std::size_t>(
      product.rows * product.columns * product.depth / least_work_per_thread, 1,
      static_cast<std::size_t>(thread_count()));

  // Every block of rows packs the right matrix anew, so a short result is cut by columns instead.
  std::size_t row_blocks = divide_rounding_up(product.rows, most_block_rows);
  if (row_blocks >= threads) row_blocks = divide_rounding_up(row_blocks, threads) * threads;
  const std::size_t height = block_length(product.rows, row_blocks, kernel.tile_rows);
  const std::size_t width =
      block_length(product.columns, divide_rounding_up(threads, row_blocks), kernel.tile_columns);
  const std::size_t across = divide_rounding_up(product.columns, width);

  const auto multiply_block = [&](std::size_t index) {
    const std::size_t row = index / across * height;
    const std::size_t column = index % across * width;
    Product block = product;
    block.rows = std::min(height, product.rows - row);
    block.columns = std::min(width, product.columns - column);
    block.left.data += row * product.left.row_step;
    block.right.data += column * product.right.column_step;
    block.result += row * product.result_stride + column;
    if (block.bias != nullptr) block.bias += column;
    kernel.multiply(block);
  };
  parallel_for(divide_rounding_up(product.rows, height) * across, multiply_block, Schedule::even);
}

Matrix<float> multiply(MatrixView<float> left, MatrixView<float> right) {
  require(left.columns() == right.rows(), "multiply: the inner sizes must agree");
  return new_product(left.rows(), right.columns(), left.columns(),
                     as_stored(left.data(), left.columns()),
                     as_stored(right.data(), right.columns()));
}

Matrix<float> row_products(MatrixView<float> left, MatrixView<float> right) {
  require(left.columns() == right.columns(), "row_products: rows must be of one length");
  return new_product(left.rows(), right.rows(), left.columns(),
                     as_stored(left.data(), left.columns()),
                     as_transposed(right.data(), right.columns()));
}

Matrix<float> column_products(MatrixView<float> left, MatrixView<float> right) {
  require(left.rows() == right.rows(), "column_products: columns must be of one length");
  return new_product(left.columns(), right.columns(), left.rows(),
                     as_transposed(left.data(), left.columns()),
                     as_stored(right.data(), right.columns()));
}

}  // namespace glyphsift
