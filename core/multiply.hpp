// Matrix products in host memory, on all threads.
#pragma once

#include "core/matrix.hpp"
#include "core/product.hpp"

namespace glyphsift {

void multiply(const Product& product);

/// left * right.
Matrix<float> multiply(MatrixView<float> left, MatrixView<float> right);

/// left * right^T: the dot product of every row of one with every row of the other.
Matrix<float> row_products(MatrixView<float> left, MatrixView<float> right);

/// left^T * right: the dot product of every column of one with every column of the other.
Matrix<float> column_products(MatrixView<float> left, MatrixView<float> right);

}  // namespace glyphsift
