#pragma once

#include "core/matrix.hpp"

namespace glyphsift::sift {

/// Convolves with a Gaussian that is cut at four sigmas. Borders mirror, without repeating the
/// edge pixel. Sigma is from 0, which changes nothing, to 128.
Image gaussian_blur(const Image& image, float sigma);

}  // namespace glyphsift::sift
