#include "core/multiply.hpp"

#include <algorithm>

#include "tests/support/support.hpp"

namespace glyphsift::testing {
namespace {

std::vector<double> naive_product(const Product& product) {
  const auto at = [](const Operand& operand, std::size_t i, std::size_t j) -> double {
    return operand.data[i * operand.row_step + j * operand.column_step];
  };
  std::vector<double> result(product.result, product.result + product.rows * product.result_stride);
  for (std::size_t i = 0; i < product.rows; ++i) {
    for (std::size_t j = 0; j < product.columns; ++j) {
      double& total = result[i * product.result_stride + j];
      if (!product.accumulate) total = 0;
      for (std::size_t k = 0; k < product.depth; ++k) {
        total += at(product.left, i, k) * at(product.right, k, j);
      }
      if (product.bias != nullptr) total += product.bias[j];
      if (product.rectify) total = std::max(total, 0.0);
    }
  }
  return result;
}

}  // namespace

TEST_CASE("a product agrees with the naive one in every layout and with every finishing step") {
  const std::size_t shapes[][3] = {{1, 1, 1},    {5, 3, 0},     {7, 17, 9},    {23, 67, 300},
                                   {271, 5, 33}, {12, 64, 256}, {14, 600, 70}, {8, 24, 530}};
  on_each_isa([&] {
    Random random(1);
    for (const auto& [rows, columns, depth] : shapes) {
      for (unsigned variant = 0; variant < 32; ++variant) {
        // One row to spare, so that even a product of depth 0 has addresses to start from.
        const Matrix<float> left = random_matrix(depth + 1, rows, random);
        const Matrix<float> right = random_matrix(depth + 1, columns, random);
        const Matrix<float> bias = random_matrix(1, columns, random);
        Matrix<float> result = random_matrix(rows, columns + 3, random);  // Three stay as they are.
        const Product product{
            rows,
            columns,
            depth,
            (variant & 1) != 0 ? as_transposed(left.data(), rows) : as_stored(left.data(), depth),
            (variant & 2) != 0 ? as_transposed(right.data(), depth)
                               : as_stored(right.data(), columns),
            result.data(),
            result.columns(),
            (variant & 4) != 0,
            (variant & 8) != 0 ? bias.data() : nullptr,
            (variant & 16) != 0};
        const std::vector<double> expected = naive_product(product);
        multiply(product);
        CHECK(largest_difference(result.values(), expected) < 1e-4);
      }
    }
  });
}

TEST_CASE("a product has the same bits on any number of threads") {
  Random random(2);
  const Matrix<float> left = random_matrix(301, 290, random);
  const Matrix<float> right = random_matrix(290, 75, random);
  Matrix<float> alone;
  with_threads(1, [&] { alone = multiply(left, right); });
  for (const int threads : {2, 3, 7}) {
    with_threads(threads, [&] {
      CHECK(multiply(left, right) == alone);
      CHECK(row_products(left, transposed(right)) == alone);
      CHECK(column_products(transposed(left), right) == alone);
    });
  }
}

}  // namespace glyphsift::testing
