#pragma once

#include "core/matrix.hpp"

namespace glyphsift::sift {

/// Convolves with a Gaussian that is cut at four sigmas. Borders mirror, without repeating the
/// edge pixel. A sigma of 0 changes nothing.
Image gaussian_blur(const Image& image, float sigma);

}  // namespace glyphsift::sift
