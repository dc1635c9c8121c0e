// New fonts from old ones, by one random skew, shear and rotation of all their outlines.
#pragma once

#include "core/random.hpp"
#include "data/outline.hpp"

namespace glyphsift {

/// Angles in degrees, with y up.
struct Distortion {
  double skew = 0;      ///< Level strokes climb to the right; upright ones stay.
  double shear = 0;     ///< Upright strokes lean to the right; level ones stay.
  double rotation = 0;  ///< Anticlockwise.
};

/// Letters stay believable within these: slanted faces are common, and tilted ones are rare.
inline constexpr Distortion mild_distortion = {.skew = 3, .shear = 10, .rotation = 3};

/// Each angle is uniform between minus and plus its limit.
Distortion random_distortion(Random& random, const Distortion& limits = mild_distortion);

/// Skews, then shears, then rotates, about the origin. Areas stay the same.
Affine affine_of(const Distortion& distortion);

}  // namespace glyphsift
