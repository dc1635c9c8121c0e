// Descriptors of one size and direction, at points along the outline of the ink.
//
// SIFT's keypoints are sparse, and its descriptor forgets slant and scale, which matter to a
// typeface. This one keeps them. It has the same 4 x 4 cells of 8 gradient directions, with each
// gradient shared bilinearly among cells and directions, but no rotation, Gaussian window or
// clipping. The histogram h is stored as round(512 sqrt(h / sum h)), capped at 255: the RootSIFT of
// Arandjelovic and Zisserman (2012), again of length 512.
#pragma once

#include <span>
#include <vector>

#include "sift/sift.hpp"

namespace glyphsift::sift {

struct Pixel {
  int x = 0;
  int y = 0;

  bool operator==(const Pixel&) const = default;
};

/// Walks round every contour of the dark ink (values below 128), outer or inner, and keeps about
/// every `spacing`-th boundary pixel, evenly spread. Each contour gives at least one.
std::vector<Pixel> contour_points(const Image& image, int spacing = 8);

struct UprightOptions {
  float sigma = 1;     ///< Blur before the gradients are taken.
  int cell_size = 12;  ///< Pixels: even, from 2 to 32. A descriptor sees a square of five cells.
};

/// One row of descriptor_size bytes for each point, which must lie in the image. Outside the image
/// there are no gradients, and a window without any gives zeros.
Matrix<std::uint8_t> describe_upright(const Image& image, std::span<const Pixel> points,
                                      const UprightOptions& options = {},
                                      Workspace& workspace = thread_workspace());

}  // namespace glyphsift::sift
