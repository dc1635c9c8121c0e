#include "sift/scale_space.hpp"

#include <algorithm>
#include <cmath>

#include "core/isa.hpp"

namespace glyphsift::sift {
namespace {

/// The blur that an image is taken to have already, in its own pixels.
constexpr double camera_sigma = 0.5;

double layer_sigma(const Options& options, int layer) {
  return options.sigma * std::exp2(static_cast<double>(layer) / options.layers);
}

/// Variances add when one blur follows another.
Gaussian blur_between(double from, double to) {
  return Gaussian(std::sqrt(std::max(to * to - from * from, 0.0)));
}

/// Wide enough for the layers that are described to fall flat, and for the ink's mirror image to
/// stay out of the top one. It is even, so that it is whole in the image before doubling.
int margin_for(const Options& options) {
  const double margin = std::max(3.75 * layer_sigma(options, options.layers),
                                 border + 1.35 * layer_sigma(options, options.layers + 2));
  return 2 * static_cast<int>(std::ceil(margin / 2 - 0.01));
}

Box doubled(Box box) { return {2 * box.left, 2 * box.top, 2 * box.right, 2 * box.bottom}; }

/// The pixels whose doubles lie in `box`.
Box even_pixels(Box box) {
  return {(box.left + 1) / 2, (box.top + 1) / 2, (box.right + 1) / 2, (box.bottom + 1) / 2};
}

}  // namespace

Octave::Octave(const Image& image, const Options& options, Workspace& workspace)
    : memory_(workspace.memory()),
      layers_(options.layers + 2),
      margin_(margin_for(options)),
      width_(image.width()),
      height_(image.height()),
      ink_(ink_box(image)) {
  for (int l = 0; l < options.layers + 2; ++l) {
    steps_.push_back(blur_between(layer_sigma(options, l), layer_sigma(options, l + 1)));
  }
  const int zoom = options.double_image ? 2 : 1;
  const Box crop = window_ = grown(ink_, margin_ / zoom, width_, height_);
  if (options.double_image) {
    width_ *= 2;
    height_ *= 2;
    ink_ = doubled(ink_);
    window_ = doubled(crop);
    pixel_size_ = 0.5F;
  }
  if (exhausted()) return;
  paper_ = static_cast<float>(image(0, 0)) + pedestal;

  // Layer 1 holds the sharp image until it is needed.
  place_layer(0);
  place_layer(1);
  (options.double_image ? load_doubled : load)(image, crop, layers_[1]);
  blur(layers_[1], blur_between(zoom * camera_sigma, options.sigma), layers_[0]);
  blur_layers();
}

bool Octave::exhausted() const {
  return ink_.right == 0 || std::min(width_, height_) <= 2 * border;
}

void Octave::halve() {
  const Plane source = layers_[layers_.size() - 2];
  const Box source_window = window_;
  width_ /= 2;
  height_ /= 2;
  pixel_size_ *= 2;
  ink_ = even_pixels(ink_);
  window_ = grown(ink_, margin_, width_, height_);
  if (exhausted()) return;

  // The margin now reaches twice as far, onto paper that the last octave did not hold.
  const Box known = grown(even_pixels(source_window), 0, width_, height_);
  place_layer(0);
  const auto halve_row = kernels<Kernels>().halve_row;
  for_each_band(layers_[0], [&](int top, int bottom) {
    for (int y = window_.top + top; y < window_.top + bottom; ++y) {
      float* to = row(layers_[0], y - window_.top);
      std::fill_n(to, layers_[0].width, paper_);
      if (y < known.top || y >= known.bottom) continue;
      halve_row(row(source, 2 * y - source_window.top) + (2 * known.left - source_window.left),
                known.right - known.left, to + (known.left - window_.left));
    }
  });
  blur_layers();
}

void Octave::place_layer(int index) {
  layers_[index] = memory_.plane(index, window_.right - window_.left, window_.bottom - window_.top);
}

void Octave::blur_layers() {
  for (int l = 1; l < static_cast<int>(layers_.size()); ++l) {
    place_layer(l);
    blur(layers_[l - 1], steps_[l - 1], layers_[l]);
  }
}

Patch Octave::differences(int index, int x, int y) const {
  const Plane& fine = layers_[index];
  float top_layer[3 * widest_vector];
  const float* coarse = top_layer;
  std::ptrdiff_t stride = widest_vector;
  if (index + 1 < static_cast<int>(layers_.size())) {
    coarse = row(layers_[index + 1], y - 1) + (x - 1);
    stride = fine.stride;
  } else {
    const Box box{x - 1, y - 1, x + 2, y + 2};
    kernels<Kernels>().blur(fine, steps_[index].taps(), box, top_layer, stride);
  }
  Patch patch;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j)
      patch[i][j] = coarse[i * stride + j] - row(fine, y - 1 + i)[x - 1 + j];
  }
  return patch;
}

}  // namespace glyphsift::sift
