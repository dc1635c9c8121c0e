#include "core/multiply.hpp"

#include <algorithm>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/isa.hpp"
#include "core/kernels.hpp"
#include "core/parallel.hpp"

namespace glyphsift {
namespace {

/// A block's rows of the result should stay in the cache from one slab of depth to the next.
constexpr std::size_t most_block_rows = 528;

/// With no more rows than this, as in a dense layer on a small batch, each value of the right
/// matrix is used so few times that fetching and packing it would take as long as the sums.
constexpr std::size_t few_rows = 64;

/// Below this many multiplications, waking a thread costs more than it saves.
constexpr std::size_t least_work_per_thread = std::size_t{1} << 17;

/// The length, in whole tiles, that cuts `size` into at most `blocks` blocks.
std::size_t block_length(std::size_t size, std::size_t blocks, std::size_t tile) {
  return divide_rounding_up(divide_rounding_up(size, blocks), tile) * tile;
}

/// Memory of the calling thread, which is kept for its next product.
template <int Purpose>
float* workspace(std::size_t size) {
  thread_local Buffer<float> buffer;
  if (buffer.size() < size) buffer = Buffer<float>(cpu_device(), size);
  return buffer.data();
}

/// It sets the order of the sums, so it follows from the whole product and not from the threads.
std::size_t slab_depth_of(const Product& product) {
  // A narrow product streams its left matrix, and a low one its right: both want long runs.
  std::size_t depth = 256;
  if (product.columns <= few_rows && product.left.column_step == 1) depth = most_slab_depth;
  if (product.rows <= few_rows && product.right.row_step >= 512) depth = 64;
  return std::clamp<std::size_t>(product.depth, 1, depth);
}

/// left right = (right^T left^T)^T, which reads a transposed right matrix where it lies.
void multiply_swapped(const Product& product) {
  const auto flipped = [](Operand x) { return Operand{x.data, x.column_step, x.row_step}; };
  float* swapped = workspace<1>(product.rows * product.columns);
  multiply({product.columns, product.rows, product.depth, flipped(product.right),
            flipped(product.left), swapped, product.rows});
  parallel_chunks(product.columns, 128, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < product.rows; ++i) {
      float* row = product.result + i * product.result_stride;
      for (std::size_t j = begin; j < end; ++j) {
        row[j] = swapped[j * product.rows + i] + (product.accumulate ? row[j] : 0);
      }
    }
  });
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
  if (product.right.column_step != 1 && product.rows <= few_rows &&
      product.columns > 2 * few_rows && product.depth > few_rows && product.bias == nullptr &&
      !product.rectify) {
    return multiply_swapped(product);
  }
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
    kernel.multiply(block, slab_depth_of(product), workspace<0>(packed_floats));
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
