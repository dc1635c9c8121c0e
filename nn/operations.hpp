// What a device must be able to do for nn, besides the matrix product. Each operation works on
// whole arrays, and every pointer is an address on that device. The derivatives are put together
// from these in ops.cpp, once for all devices.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/device.hpp"
#include "nn/tensor.hpp"

namespace glyphsift::nn {

/// Rows in consecutive sets: set s is the rows offsets[s] to offsets[s + 1] - 1.
struct Sets {
  const std::size_t* offsets = nullptr;  ///< (count + 1)
  std::size_t count = 0;
};

class Operations {
 public:
  virtual ~Operations() = default;

  /// y = f(x).
  virtual void activate(Activation f, const float* x, float* y, std::size_t size) const = 0;

  /// dx = dy f'(x), with the derivative found from y = f(x). dx may be dy itself.
  virtual void activate_backward(Activation f, const float* y, const float* dy, Destination dx,
                                 std::size_t size) const = 0;

  /// total (columns) = the sum of the rows of x (rows x columns).
  virtual void add_rows(const float* x, std::size_t rows, std::size_t columns,
                        Destination total) const = 0;

  /// y (sets x columns) = the sum or mean of each set's rows of x; 0 for an empty set.
  virtual void pool(Pooling pooling, Sets sets, const float* x, std::size_t columns,
                    float* y) const = 0;

  /// Each row of dx = its set's row of dy, over the size of the set if pooling took the mean.
  virtual void pool_backward(Pooling pooling, Sets sets, const float* dy, std::size_t columns,
                             Destination dx) const = 0;

  /// *loss = the mean binary cross-entropy of sigmoid(logits) against the targets.
  virtual void cross_entropy(const float* logits, const float* targets, std::size_t size,
                             float* loss) const = 0;

  /// dlogits = *dloss (sigmoid(logits) - targets) / size.
  virtual void cross_entropy_backward(const float* logits, const float* targets, const float* dloss,
                                      Destination dlogits, std::size_t size) const = 0;

  /// Row i of y (count x columns) = row indices[i] of the table, scaled to length 1.
  virtual void gather_unit_rows(const std::uint8_t* table, const std::size_t* indices,
                                std::size_t count, std::size_t columns, float* y) const = 0;

  /// Updates the values and both moments in place.
  virtual void adam(const AdamStep& step, const float* gradient, float* mean, float* mean_square,
                    float* value, std::size_t size) const = 0;
};

const Operations& operations_of(Device& device);

}  // namespace glyphsift::nn
