// What the network sees of a reference letter: a small picture, and measurements.
//
// The picture is stretched to the letter's box, so that the same part of a letter falls on the same
// pixels in every font. What the stretching hides is among the measurements.
#pragma once

#include <array>

#include "synthesis/generator/examples.hpp"

namespace glyphsift::synthesis {

inline constexpr std::size_t picture_side = 32;

/// Lengths are in texels.
enum Measure {
  ink_top,
  ink_bottom,
  log_ink_width,
  log_ink_area,
  stroke_width,
  log_upright_stroke,
  log_level_stroke,
  diagonal_lean,
  mass_x,
  mass_y,
  log_advance,  ///< ln(1 + advance). This and the next two need the advance.
  side_room,    ///< The sum of the side bearings.
  off_centre,   ///< From the middle of the advance to the middle of the ink.
  measure_count,
};
using Measures = std::array<float, measure_count>;

struct Description {
  std::array<float, picture_side * picture_side> picture;  ///< Ink from 0 to 1.
  Measures measures;
};

Description describe(const Letterform& letter);

/// Only those that need the advance.
void measure_spacing(const Letterform& letter, Measures& measures);

/// The size of a usual difference between fonts in each measure.
inline constexpr Measures measure_spreads = {3,    3,    0.2F, 0.4F, 3, 0.5F, 0.5F,
                                             0.1F, 1.5F, 1.5F, 0.2F, 4, 2};

/// The median of each measure for each character: (characters x measure_count).
Matrix<float> typical_measures(const Examples& examples);

}  // namespace glyphsift::synthesis
