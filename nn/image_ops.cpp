// Convolution as a matrix product (Chellapilla, Puri and Simard, 2006). Unfolding copies the pixels
// under each place of the window into one row of a matrix P, and the rest is a dense layer:
//
//     z = P weight + bias,    dweight = P^T dz,    dx = fold(dz weight^T)
//
// P is many times larger than x. So it is made for a few images at a time, used while it is still
// in the cache, and made again for the derivative.
#include "nn/image_ops.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "nn/operations.hpp"
#include "nn/ops.hpp"

namespace glyphsift::nn {
namespace {

/// The size of P to aim for. It has at least enough rows to repay packing the weights.
constexpr std::size_t patch_floats = std::size_t{1} << 18;
constexpr std::size_t least_patches = 512;

Sweep sweep_of(Shape images, Window window) {
  const std::size_t height = images.height + 2 * window.padding;
  const std::size_t width = images.width + 2 * window.padding;
  require(
      window.padding < window.size && window.stride > 0 && window.size <= std::min(height, width),
      "the window must fit the images");
  return {images, window, (height - window.size) / window.stride + 1,
          (width - window.size) / window.stride + 1};
}

/// Calls body(the sweep of up to `count` images, the number of the first of them).
template <typename Body>
void for_each_group(const Sweep& sweep, std::size_t count, const Body& body) {
  for (std::size_t first = 0; first < sweep.images.rows; first += count) {
    Sweep group = sweep;
    group.images.rows = std::min(count, sweep.images.rows - first);
    body(group, first);
  }
}

}  // namespace

Variable convolve(Tape& tape, const Variable& x, const Variable& weight, const Variable& bias,
                  Window window, Activation f) {
  const Sweep sweep = sweep_of(x.shape, window);
  const std::size_t places = sweep.down * sweep.across;
  const std::size_t inputs = window.size * window.size * x.shape.channels;
  const std::size_t outputs = weight.shape.columns();
  require(weight.shape.rows == inputs && bias.shape.size() == outputs,
          "convolve: shapes must agree");
  Device& device = tape.device();
  const Operations& operations = tape.operations();

  const std::size_t together = std::min(
      x.shape.rows, divide_rounding_up(std::max(patch_floats / inputs, least_patches), places));
  auto* patches = tape.scratch<float>(together * places * inputs);
  const bool rectify = f == Activation::relu;
  const Variable y =
      tape.result({x.shape.rows, outputs, sweep.down, sweep.across}, x, weight, bias);
  for_each_group(sweep, together, [&](const Sweep& group, std::size_t first) {
    operations.unfold(group, x.value + first * x.shape.columns(), patches);
    device.multiply({group.images.rows * places, outputs, inputs, as_stored(patches, inputs),
                     as_stored(weight.value, outputs), y.value + first * y.shape.columns(), outputs,
                     false, bias.value, rectify});
  });

  tape.record(y, [=, &device, &operations](float* dy) {
    const Destination dx = x.needs_gradient() ? x.gradient->receive() : Destination{};
    for_each_group(sweep, together, [&](const Sweep& group, std::size_t first) {
      const std::size_t rows = group.images.rows * places;
      const std::size_t in_x = first * x.shape.columns();
      const std::size_t in_y = first * y.shape.columns();
      float* dz = dy + in_y;
      if (rectify) operations.activate_backward(f, y.value + in_y, dz, {dz}, rows * outputs);
      if (bias.needs_gradient()) operations.add_rows(dz, rows, outputs, bias.gradient->receive());
      if (weight.needs_gradient()) {
        const Destination dweight = weight.gradient->receive();
        operations.unfold(group, x.value + in_x, patches);
        device.multiply({inputs, outputs, rows, as_transposed(patches, inputs),
                         as_stored(dz, outputs), dweight.data, outputs, dweight.accumulate});
      }
      if (x.needs_gradient()) {
        device.multiply({rows, inputs, outputs, as_stored(dz, outputs),
                         as_transposed(weight.value, outputs), patches, inputs});
        operations.fold(group, patches, {dx.data + in_x, dx.accumulate});
      }
    });
  });
  return rectify ? y : activate(tape, y, f);
}

Variable pool_pixels(Tape& tape, const Variable& x, std::size_t size, PixelPooling pooling) {
  const Sweep sweep = sweep_of(x.shape, {size, size});
  Device& device = tape.device();
  const Operations& operations = tape.operations();
  const Variable y = tape.result({x.shape.rows, x.shape.channels, sweep.down, sweep.across}, x);
  operations.pool_pixels(pooling, sweep, x.value, y.value);
  const bool covers_x = y.shape.size() * size * size == x.shape.size();
  tape.record(y, [=, &device, &operations](const float* dy) {
    const Destination dx =
        covers_x ? x.gradient->receive()
                 : Destination{x.gradient->receive_in_part(device, x.shape.size()), true};
    operations.pool_pixels_backward(pooling, sweep, x.value, y.value, dy, dx);
  });
  return y;
}

}  // namespace glyphsift::nn
