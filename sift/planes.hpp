// Images of floats, and what is done to a whole one: loading, blurring, and sharing out its rows.
#pragma once

#include <cstdlib>
#include <memory>
#include <vector>

#include "core/function_ref.hpp"
#include "core/matrix.hpp"
#include "sift/kernels.hpp"
#include "sift/sift.hpp"

namespace glyphsift::sift {

inline float* row(const Plane& plane, int y) { return plane.pixels + y * plane.stride; }

/// Memory for one plane at a time. It only ever grows.
class PlaneStore {
 public:
  /// The plane's pixels are finite, but otherwise arbitrary.
  Plane plane(int width, int height);

 private:
  std::unique_ptr<void, decltype(&std::free)> memory_{nullptr, std::free};
  std::size_t bytes_ = 0;
};

struct Workspace::Memory {
  std::vector<PlaneStore> stores;

  Plane plane(std::size_t index, int width, int height);
};

/// A sampled Gaussian of sum 1, cut at four sigmas. Sigma is from 0, which blurs nothing, to 128.
///
/// On an image that is already smooth, every other tap at twice the weight gives the same sum for
/// half the work. Dropping taps adds a copy of the filter's spectrum at the frequency pi, where
/// such an image has next to nothing. With s its own blur, what passes is at most
///
///     exp(-pi^2 v / 2),   v = s^2 sigma^2 / (s^2 + sigma^2)
///
/// of its contrast. Taps are dropped where that is about 1e-5 or less.
class Gaussian {
 public:
  /// `source_sigma` is the blur that the image has already.
  explicit Gaussian(double sigma, double source_sigma = 0);
  Taps taps() const {
    return {weights_.data(), (static_cast<int>(weights_.size()) - 1) * spacing_, spacing_};
  }

 private:
  std::vector<float> weights_;
  int spacing_ = 1;
};

/// The least box that holds every pixel that differs from the top left one. Around it the image is
/// flat, so nothing there needs computing. It is empty for a blank image.
Box ink_box(const Image& image);

/// `box` with a margin on every side, but within an image of the given size.
Box grown(Box box, int margin, int width, int height);

/// Calls body(top, bottom) on bands that cover the plane's rows: on all threads if it is large,
/// else once.
void for_each_band(const Plane& plane, FunctionRef<void(int, int)> body);

/// Fills `plane` from the image's pixels in `box`, which is as large.
void load(const Image& image, Box box, const Plane& plane);

/// The same for a plane twice as wide and high as the box.
void load_doubled(const Image& image, Box box, const Plane& plane);

/// Between two different planes of one size. Borders mirror, without repeating the edge pixel.
void blur(const Plane& source, const Gaussian& gaussian, const Plane& result);

}  // namespace glyphsift::sift
