// The CPU kernels of nn. Each does one piece of the operation of its name (operations.hpp).
#pragma once

#include <cstddef>
#include <cstdint>

#include "nn/tensor.hpp"

namespace glyphsift::nn {

struct Kernels {
  void (*activate)(Activation f, const float* x, float* y, std::size_t size);
  void (*activate_backward)(Activation f, const float* y, const float* dy, Destination dx,
                            std::size_t size);

  /// total = scale * the sum of `rows` rows that lie `stride` apart.
  void (*add_rows)(const float* x, std::size_t rows, std::size_t columns, std::size_t stride,
                   float scale, Destination total);

  /// Each of `rows` rows of the copies = scale * row.
  void (*repeat_row)(const float* row, std::size_t rows, std::size_t columns, float scale,
                     Destination copies);

  /// The sum, not the mean.
  float (*cross_entropy)(const float* logits, const float* targets, std::size_t size);
  void (*cross_entropy_backward)(const float* logits, const float* targets, float scale,
                                 Destination dlogits, std::size_t size);

  void (*gather_unit_rows)(const std::uint8_t* table, const std::size_t* indices, std::size_t count,
                           std::size_t columns, float* y);
  void (*adam)(AdamStep step, const float* gradient, float* mean, float* mean_square, float* value,
               std::size_t size);
};

}  // namespace glyphsift::nn
