// Tells ink from paper, whatever their colours.
//
// Paper is the commonest colour, or under uneven light a quadratic surface fitted to it. A pixel's
// coverage is its distance from the paper in RGB, over that of solid ink. For anti-aliased text in
// any two colours this gives back the coverage that the renderer computed.
#pragma once

#include <array>
#include <cstdint>

#include "data/image.hpp"

namespace glyphsift {

using Rgba = std::array<std::uint8_t, 4>;

/// Dark ink on white. `lossy` also removes the ripples that JPEG leaves around edges. The paper is
/// flat and of the colour `usual`, if that is given; otherwise `usual` is set.
Image separate_ink(Matrix<Rgba> pixels, bool lossy, std::optional<Rgb>& usual);

}  // namespace glyphsift
