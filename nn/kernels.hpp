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

  /// y = scale * x.
  void (*copy_rows)(const float* x, std::size_t x_stride, std::size_t rows, std::size_t columns,
                    float scale, Destination y, std::size_t y_stride);

  // These two do one row.
  void (*scale_and_shift)(const float* x, const float* scale, const float* shift, float* y,
                          std::size_t pixels, std::size_t channels);
  void (*scale_and_shift_backward)(const float* x, const float* scale, float* dy, float* dscale,
                                   float* dshift, std::size_t pixels, std::size_t channels);

  // These two do the columns `begin` to `end`.
  void (*normalise)(const float* x, std::size_t rows, std::size_t columns, Statistics statistics,
                    float* y, std::size_t begin, std::size_t end);
  void (*normalise_backward)(const float* y, std::size_t rows, std::size_t columns,
                             const float* factors, const float* dy, Destination dx,
                             std::size_t begin, std::size_t end);

  void (*dropout)(DropoutMask mask, const float* x, Destination y, std::size_t begin,
                  std::size_t end);

  // These four write one line of their result. Lines are numbered through all the images.
  void (*unfold)(const Sweep& sweep, std::size_t line, const float* images, float* patches);
  void (*fold)(const Sweep& sweep, std::size_t line, const float* patches, Destination images);
  void (*pool_pixels)(PixelPooling pooling, const Sweep& sweep, std::size_t line, const float* x,
                      float* y);
  /// Here the line is one of y, and the pixels under its windows are written.
  void (*pool_pixels_backward)(PixelPooling pooling, const Sweep& sweep, std::size_t line,
                               const float* x, const float* y, const float* dy, Destination dx);

  // These two do one square.
  void (*tile_to_points)(const Tiles& tiles, const float* pixels, float* points);
  void (*tile_from_points)(const Tiles& tiles, const float* points, Destination pixels);

  float (*total_loss)(Loss loss, const float* z, const float* targets, std::size_t size);
  void (*loss_backward)(Loss loss, const float* z, const float* targets, float scale,
                        Destination dz, std::size_t size);

  void (*gather_unit_rows)(const std::uint8_t* table, const std::size_t* indices, std::size_t count,
                           std::size_t columns, float* y);
  void (*adam)(AdamStep step, const float* gradient, float* mean, float* mean_square, float* value,
               std::size_t size);
};

}  // namespace glyphsift::nn
