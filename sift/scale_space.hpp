// The Gaussian scale space (Lowe, section 3), one octave at a time.
//
// Layer l of an octave is the image blurred to sigma * 2^(l / layers) of the octave's pixels. The
// next octave starts from every other pixel of layer `layers`, whose blur is twice the first's.
// Difference l is layer l + 1 minus layer l, and differences 1 to `layers` are searched.
//
// Three things save work without changing the result. Differences are never stored. The top layer,
// the costliest, is needed only around a few candidates, and is blurred there on demand. And an
// octave holds only the ink and a margin, beyond which the blur has died away.
#pragma once

#include <array>
#include <vector>

#include "sift/planes.hpp"

namespace glyphsift::sift {

/// Keypoints keep this many pixels from the edge of their octave.
constexpr int border = 5;

/// 3 x 3 values around a pixel, as patch[y][x].
using Patch = std::array<std::array<float, 3>, 3>;

class Octave {
 public:
  /// The first octave of `image`. The workspace holds the layers.
  Octave(const Image& image, const Options& options, Workspace& workspace);

  /// Whether there is nothing left to search, and so no layers.
  bool exhausted() const;

  /// Becomes the next octave.
  void halve();

  /// Layers 0 to options.layers + 1.
  const Plane& layer(int index) const { return layers_[index]; }

  /// Differences 0 to options.layers + 1, around a pixel that is not on the edge.
  Patch differences(int index, int x, int y) const;

  /// Pixel (x, y) of a layer lies at (window().left + x, window().top + y) * pixel_size() in the
  /// image.
  Box window() const { return window_; }
  float pixel_size() const { return pixel_size_; }

 private:
  void place_layer(int index);
  void blur_layers();

  Workspace::Memory& memory_;
  std::vector<Gaussian> steps_;  ///< steps_[l] blurs layer l into layer l + 1.
  std::vector<Plane> layers_;
  int margin_;
  float paper_ = 0;

  // In this octave's pixels.
  int width_, height_;
  Box ink_, window_;
  float pixel_size_ = 1;
};

}  // namespace glyphsift::sift
