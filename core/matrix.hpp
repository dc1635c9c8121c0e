// Row-major two-dimensional arrays in host memory: tables of numbers, and grey images.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace glyphsift {

/// Read-only rows that lie back to back in memory owned by something else, such as a mapped file.
template <typename T>
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(const T* data, std::size_t rows, std::size_t columns)
      : data_(data), rows_(rows), columns_(columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  const T* data() const { return data_; }
  std::span<const T> values() const { return {data_, rows_ * columns_}; }
  std::span<const T> row(std::size_t index) const { return {data_ + index * columns_, columns_}; }
  const T& operator()(std::size_t row, std::size_t column) const {
    return data_[row * columns_ + column];
  }
  MatrixView slice(std::size_t first_row, std::size_t count) const {
    return {data_ + first_row * columns_, count, columns_};
  }

 private:
  const T* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

template <typename T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)  // Zeros, which are far quicker to fill in.
      : rows_(rows), columns_(columns), values_(rows * columns) {}
  Matrix(std::size_t rows, std::size_t columns, T fill)
      : rows_(rows), columns_(columns), values_(rows * columns, fill) {}
  explicit Matrix(MatrixView<T> view)
      : rows_(view.rows()),
        columns_(view.columns()),
        values_(view.values().begin(), view.values().end()) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  bool empty() const { return values_.empty(); }

  /// The size as an image, signed because pixel coordinates are offset and subtracted.
  int width() const { return static_cast<int>(columns_); }
  int height() const { return static_cast<int>(rows_); }

  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }
  std::span<T> row(std::size_t index) { return {data() + index * columns_, columns_}; }
  std::span<const T> row(std::size_t index) const { return view().row(index); }
  T& operator()(std::size_t row, std::size_t column) { return values_[row * columns_ + column]; }
  const T& operator()(std::size_t row, std::size_t column) const { return view()(row, column); }

  MatrixView<T> view() const { return {data(), rows_, columns_}; }
  operator MatrixView<T>() const { return view(); }

  /// Appends rows of the same width.
  void append(std::span<const T> rows) {
    values_.insert(values_.end(), rows.begin(), rows.end());
    rows_ = values_.size() / columns_;
  }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<T> values_;
};

/// Grey pixels, 0 black to 255 white, addressed as image(y, x) from the top left.
using Image = Matrix<std::uint8_t>;

template <typename T>
Matrix<T> transposed(const Matrix<T>& matrix) {
  Matrix<T> result(matrix.columns(), matrix.rows());
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < matrix.columns(); ++j) result(j, i) = matrix(i, j);
  }
  return result;
}

/// The rows of `matrix` at `indices`, in that order.
template <typename T>
Matrix<T> select_rows(const Matrix<T>& matrix, std::span<const std::size_t> indices) {
  Matrix<T> result(0, matrix.columns());
  for (const std::size_t index : indices) result.append(matrix.row(index));
  return result;
}

/// The reverse of select_rows(): row i of `rows` goes to row indices[i] of `matrix`.
template <typename T>
void replace_rows(Matrix<T>& matrix, std::span<const std::size_t> indices, const Matrix<T>& rows) {
  for (std::size_t i = 0; i < indices.size(); ++i) {
    for (std::size_t j = 0; j < matrix.columns(); ++j) matrix(indices[i], j) = rows(i, j);
  }
}

}  // namespace glyphsift
