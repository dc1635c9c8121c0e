// The per-element mathematics of nn, apart from any loop, on vectors of whatever width.
#pragma once

#include "core/simd.hpp"
#include "nn/tensor.hpp"

namespace glyphsift::nn {
namespace {

using namespace simd;

GLYPHSIFT_INLINE Floats sigmoid(Floats x) { return 1.0F / (1.0F + exp(-x)); }

GLYPHSIFT_INLINE Floats activation(Activation f, Floats x) {
  switch (f) {
    case Activation::relu:
      return max(x, Floats{});
    case Activation::tanh:
      return 2.0F * sigmoid(2.0F * x) - 1.0F;
    case Activation::sigmoid:
      return sigmoid(x);
    default:
      return x;
  }
}

/// dy f'(x), where y = f(x).
GLYPHSIFT_INLINE Floats activation_gradient(Activation f, Floats y, Floats dy) {
  switch (f) {
    case Activation::relu:
      return select(y > 0.0F, dy, Floats{});
    case Activation::tanh:
      return dy * (1.0F - y * y);
    case Activation::sigmoid:
      return dy * y * (1.0F - y);
    default:
      return dy;
  }
}

/// -t ln s - (1 - t) ln(1 - s) with s = sigmoid(z), rearranged so that nothing overflows.
GLYPHSIFT_INLINE Floats cross_entropy_of(Floats z, Floats t) {
  return max(z, Floats{}) - z * t + log1p(exp(-abs(z)));
}

/// The moments of a dead unit decay for ever, and many CPUs are slow on subnormal numbers.
GLYPHSIFT_INLINE Floats without_subnormals(Floats x) {
  return select(abs(x) < 1e-30F, Floats{}, x);
}

GLYPHSIFT_INLINE void adam_update(const AdamStep& step, Floats gradient, Floats& mean,
                                  Floats& mean_square, Floats& value) {
  mean = without_subnormals(step.beta1 * mean + (1 - step.beta1) * gradient);
  mean_square =
      without_subnormals(step.beta2 * mean_square + (1 - step.beta2) * gradient * gradient);
  value = step.keep * value -
          step.step_size * mean / (sqrt(mean_square) * step.root_scale + step.epsilon);
}

}  // namespace
}  // namespace glyphsift::nn
