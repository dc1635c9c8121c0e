#include "nn/kernels.hpp"

#include "nn/formulas.hpp"

namespace glyphsift::nn {
namespace {

/// Writes, or adds, up to `count` values at an offset of the destination.
GLYPHSIFT_INLINE void deliver(Destination to, std::size_t offset, Floats values,
                              std::size_t count) {
  if (to.accumulate) values += load(to.data + offset, count);
  store(to.data + offset, values, count);
}

void activate(Activation f, const float* x, float* y, std::size_t size) {
  for (std::size_t i = 0; i < size; i += lanes) {
    store(y + i, activation(f, load(x + i, size - i)), size - i);
  }
}

void activate_backward(Activation f, const float* y, const float* dy, Destination dx,
                       std::size_t size) {
  for (std::size_t i = 0; i < size; i += lanes) {
    deliver(dx, i, activation_gradient(f, load(y + i, size - i), load(dy + i, size - i)), size - i);
  }
}

void add_rows(const float* x, std::size_t rows, std::size_t columns, std::size_t stride,
              float scale, Destination total) {
  // Several sums side by side hide the latency of an addition and use whole cache lines.
  constexpr std::size_t together = 4;
  for (std::size_t first = 0; first < columns; first += together * lanes) {
    const auto left = [&](std::size_t v) { return columns - min(columns, first + v * lanes); };
    Floats sums[together] = {};
    for (std::size_t row = 0; row < rows; ++row) {
      GLYPHSIFT_UNROLL
      for (std::size_t v = 0; v < together; ++v) {
        sums[v] += load(x + row * stride + first + v * lanes, left(v));
      }
    }
    GLYPHSIFT_UNROLL
    for (std::size_t v = 0; v < together; ++v) {
      deliver(total, first + v * lanes, scale * sums[v], left(v));
    }
  }
}

void repeat_row(const float* row, std::size_t rows, std::size_t columns, float scale,
                Destination copies) {
  for (std::size_t copy = 0; copy < rows; ++copy) {
    for (std::size_t j = 0; j < columns; j += lanes) {
      deliver(copies, copy * columns + j, scale * load(row + j, columns - j), columns - j);
    }
  }
}

float cross_entropy(const float* logits, const float* targets, std::size_t size) {
  Floats total{};
  for (std::size_t i = 0; i < size; i += lanes) {
    const Floats loss = cross_entropy_of(load(logits + i, size - i), load(targets + i, size - i));
    const auto count = static_cast<std::int32_t>(min<std::size_t>(size - i, lanes));
    total += select(lane_numbers() < count, loss, Floats{});
  }
  return sum(total);
}

void cross_entropy_backward(const float* logits, const float* targets, float scale,
                            Destination dlogits, std::size_t size) {
  for (std::size_t i = 0; i < size; i += lanes) {
    const Floats error = sigmoid(load(logits + i, size - i)) - load(targets + i, size - i);
    deliver(dlogits, i, scale * error, size - i);
  }
}

void gather_unit_rows(const std::uint8_t* table, const std::size_t* indices, std::size_t count,
                      std::size_t columns, float* y) {
  // The rows lie far apart. Copying them all first lets their cache misses overlap.
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < columns; j += lanes) {
      store(y + i * columns + j, load(table + indices[i] * columns + j, columns - j), columns - j);
    }
  }
  for (float* row = y; row != y + count * columns; row += columns) {
    Floats squares{};
    for (std::size_t j = 0; j < columns; j += lanes) {
      squares += load(row + j, columns - j) * load(row + j, columns - j);
    }
    // Bytes that are not all 0 have a length of at least 1.
    const Floats scale = 1.0F / sqrt(splat(max(sum(squares), 1.0F)));
    for (std::size_t j = 0; j < columns; j += lanes) {
      store(row + j, scale * load(row + j, columns - j), columns - j);
    }
  }
}

void adam(AdamStep step, const float* gradient, float* mean, float* mean_square, float* value,
          std::size_t size) {
  for (std::size_t i = 0; i < size; i += lanes) {
    const std::size_t count = size - i;
    Floats m = load(mean + i, count);
    Floats v = load(mean_square + i, count);
    Floats w = load(value + i, count);
    adam_update(step, load(gradient + i, count), m, v, w);
    store(mean + i, m, count);
    store(mean_square + i, v, count);
    store(value + i, w, count);
  }
}

}  // namespace
}  // namespace glyphsift::nn

template <>
const glyphsift::nn::Kernels&
glyphsift::compiled_for<glyphsift::nn::Kernels, glyphsift::simd::isa>() {
  using namespace nn;
  static constexpr Kernels table = {
      activate,      activate_backward,      add_rows,         repeat_row,
      cross_entropy, cross_entropy_backward, gather_unit_rows, adam};
  return table;
}
