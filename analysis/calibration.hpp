// From logits to probabilities that mean what they say (Platt, 1999).
//
// A model that is trained on weights from 0 to 100 and kept small by a penalty ranks well, but its
// scores are not the chance that a tag holds. So each tag gets a line, slope * logit + offset, that
// is fitted to logits of fonts that the model had not seen. A line can be folded into the weights
// and the bias, which keeps the logit an exact sum over parts.
//
// A rare tag has too few fonts to fix a slope, so all slopes are drawn towards their common mean.
#pragma once

#include <cstdint>
#include <vector>

#include "core/matrix.hpp"

namespace glyphsift {

struct Calibration {
  float slope = 1;  ///< Always positive, so that a ranking never turns over.
  float offset = 0;
};

/// One for each column of `logits` and `holds`, both (fonts, tags).
std::vector<Calibration> calibrate(const Matrix<float>& logits, const Matrix<std::uint8_t>& holds);

}  // namespace glyphsift
