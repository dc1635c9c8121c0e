// The differentiable ops on images, which are stored channels last (see Shape).
#pragma once

#include "nn/tape.hpp"

namespace glyphsift::nn {

/// A dense layer applied under every place of the window. The weight is
/// (size * size * channels x outputs), with its rows in the order line, pixel, channel.
Variable convolve(Tape& tape, const Variable& x, const Variable& weight, const Variable& bias,
                  Window window, Activation f = Activation::none);

/// The maximum or mean of each channel over squares of `size` pixels a side, which do not overlap.
/// Pixels that fill no whole square, at the right and the bottom, are left out.
Variable pool_pixels(Tape& tape, const Variable& x, std::size_t size, PixelPooling pooling);

}  // namespace glyphsift::nn
