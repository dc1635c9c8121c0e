// A letter as a warped template.
//
// A window around the template has coordinates (u, v) from -1 to 1. An affine pose p(u, v) places
// the window on the page, and the letter's signed distance at that place is
//
//     s = T(q) - t0 - t1 cos 2θ(q) - t2 sin 2θ(q),     q = window(u, v) + warp(u, v)
//
// where T is the template and θ the angle of its edges' normal. So t0 sets weight, t1 the contrast
// of upright and level strokes, and t2 the diagonal stress of a broad pen. The warp and the three t
// are sums of products f_i(u) f_j(v), with f = 1, u, and cosines of rising frequency. A warp bends
// strokes but cannot cut them, which is why letters stay whole where a network of pixels blurs.
//
// The loss compares s with the real letter's distance r at 32 x 32 points of the window:
//
//     1 - IoU + a |difference of ink| / mean ink + b mean(sqrt(1 + (s - r)^2) - 1) + stiffness
//
// Overlap alone is best hedged with heavy strokes, and gives no pull between strokes that are
// apart; the second and third terms mend that. Stiffness is a weighted sum of squared coefficients.
#pragma once

#include <array>
#include <span>

#include "core/function_ref.hpp"
#include "core/random.hpp"
#include "nn/tape.hpp"
#include "synthesis/generator/field.hpp"

namespace glyphsift::synthesis {

/// A letter's coefficients, each of size about 1: five for the pose, and the terms of the fields.
/// All zeros give the template, centred on x = 0.
inline constexpr std::size_t warp_coefficients = 5 + 2 * 8 * 8 + 3 * 4 * 4;

struct Template {
  explicit Template(const Field& levels);

  Field distances;
  Ink ink;
  Field cosines, sines;              ///< Of 2θ. They fade where no direction prevails.
  Point centre, radii;               ///< The window.
  std::vector<std::int32_t> texels;  ///< The three fields, packed for the kernel.
};

/// A real letter, with the pen at (0, 0).
struct Letterform {
  Letterform(Field distances, float advance_width);
  void scale(float factor);

  Field field;
  Ink ink;
  float advance;
};

/// Sample points on a regular grid with a random offset, so that no detail is always missed.
SampledBasis sample_basis(Random& random);

/// The loss against a real letter that is centred on x = 0. `derivatives` receives its gradient.
float warp_loss(const Template& shape, const float* coefficients, const Letterform& real,
                const SampledBasis& basis, float* derivatives);

/// Coefficients that give the template the box and roughly the ink of a real letter.
void match_box(const Template& shape, const Letterform& real, float* coefficients);

/// The letter that coefficients describe, with the template's pieces and holes (see whole.hpp).
Field draw_warped(const Template& shape, const float* coefficients, float step, float half_gap);

/// The reverse: a real letter's distances, carried back onto the template's grid.
Matrix<float> unwarp(const Template& shape, const float* coefficients, const Letterform& real);

/// The fused op: the sum over the rows of x of loss(row's index, row, room for its gradient), times
/// `weight`. Each row is finished, gradient and all, while its letter is in the cache.
using RowLoss = FunctionRef<float(std::size_t, const float*, float*)>;
nn::Variable sum_row_losses(nn::Tape& tape, const nn::Variable& x, float weight, RowLoss loss);

}  // namespace glyphsift::synthesis
