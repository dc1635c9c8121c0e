// Each kernel against a naive twin in double precision.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "core/isa.hpp"
#include "sift/planes.hpp"
#include "sift/upright.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {
namespace {

using namespace sift;
using Grid = Matrix<double>;

constexpr double turn = 2 * std::numbers::pi;

Image noise(int width, int height, Random& random) {
  Image image(height, width);
  for (std::uint8_t& pixel : image.values()) pixel = static_cast<std::uint8_t>(random.below(256));
  return image;
}

Plane loaded(const Image& image, PlaneStore& store) {
  const Plane plane = store.plane(image.width(), image.height());
  load(image, {0, 0, image.width(), image.height()}, plane);
  return plane;
}

std::vector<float> levels_of(const Plane& plane) {
  std::vector<float> levels;
  for (int y = 0; y < plane.height; ++y) {
    for (int x = 0; x < plane.width; ++x) levels.push_back(row(plane, y)[x] - pedestal);
  }
  return levels;
}

Image blurred(Image image, double sigma) {
  PlaneStore first, second;
  const Plane result = second.plane(image.width(), image.height());
  blur(loaded(image, first), Gaussian(sigma), result);
  const std::vector<float> levels = levels_of(result);
  std::transform(levels.begin(), levels.end(), image.data(),
                 [](float level) { return static_cast<std::uint8_t>(std::lround(level)); });
  return image;
}

template <typename T>
Grid grid_of(const Matrix<T>& image) {
  Grid grid(image.rows(), image.columns());
  std::copy(image.values().begin(), image.values().end(), grid.data());
  return grid;
}

Grid naive_blur(Grid grid, double sigma) {
  const int radius = static_cast<int>(std::lround(8 * sigma + 1)) / 2;
  for (int pass = 0; pass < 2; ++pass) {
    Grid turned(grid.columns(), grid.rows());
    const int period = std::max(2 * grid.width() - 2, 1);
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) {
        double total = 0;
        for (int k = -radius; k <= radius; ++k) {
          const int phase = std::abs(x + k) % period;
          const double weight = std::exp(-k * k / (2 * sigma * sigma));
          turned(x, y) += weight * grid(y, std::min(phase, period - phase));
          total += weight;
        }
        turned(x, y) /= total;
      }
    }
    grid = turned;
  }
  return grid;
}

/// Calls visit(x, y, magnitude, turns anticlockwise) for every pixel but the outer ring.
void for_each_gradient(const Grid& grid, FunctionRef<void(int, int, double, double)> visit) {
  for (int y = 1; y < grid.height() - 1; ++y) {
    for (int x = 1; x < grid.width() - 1; ++x) {
      const double dx = grid(y, x + 1) - grid(y, x - 1), dy = grid(y - 1, x) - grid(y + 1, x);
      visit(x, y, std::hypot(dx, dy), std::atan2(dy, dx) / turn);
    }
  }
}

/// `across` and `down` are in cells from the descriptor's centre.
void vote(std::vector<double>& histogram, double across, double down, double turns, double weight) {
  const auto tent = [](double distance) { return std::max(0.0, 1 - std::abs(distance)); };
  for (int cell = 0; cell < 16; ++cell) {
    const int r = cell / 4, c = cell % 4;
    const double share = weight * tent(down + 1.5 - r) * tent(across + 1.5 - c);
    for (int d = 0; d < 8 && share > 0; ++d) {
      histogram[8 * cell + d] += share * tent(std::remainder(8 * turns - d, 8));
    }
  }
}

double length_of(const std::vector<double>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

/// How far the bytes are from the histogram at length 512.
double byte_error(std::span<const std::uint8_t> bytes, std::vector<double> histogram) {
  const double scale = 512 / length_of(histogram);
  for (double& value : histogram) value = std::min(255.0, value * scale);
  return largest_difference(std::vector<float>(bytes.begin(), bytes.end()), histogram);
}

// Within the plane, across its corner, and larger than all of it.
constexpr Frame frames[] = {{30, 25, 1.9F, 0},
                            {31, 22, 2.3F, 90},
                            {5, 6, 3.1F, 217.4F},
                            {55, 40, 1.7F, 45},
                            {20, 30, 9, 359.9F}};

}  // namespace

TEST_CASE("a blur agrees with the naive one at any radius and size") {
  Random random(1);
  PlaneStore first, second;
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 9}, {37, 21}, {64, 3}, {1031, 5}}) {
    const Image image = noise(width, height, random);
    for (const double sigma : {0.3, 1.0, 1.2263, 1.545, 1.9466, 2.4525, 3.09, 11.0}) {
      const Grid expected = naive_blur(grid_of(image), sigma);
      on_each_isa([&] {
        const Plane result = second.plane(image.width(), image.height());
        blur(loaded(image, first), Gaussian(sigma), result);
        CHECK(largest_difference(levels_of(result), expected.values()) < 2e-4);
      });
      const Image rounded = blurred(image, sigma);
      const std::vector<float> levels(rounded.values().begin(), rounded.values().end());
      CHECK(largest_difference(levels, expected.values()) < 0.501);
    }
    CHECK(blurred(image, 0) == image);
  }
}

TEST_CASE("a smooth image is blurred with every other tap, to the same result") {
  Random random(7);
  Image image = noise(75, 43, random);
  for (std::uint8_t& pixel : image.values()) pixel = pixel < 128 ? 0 : 255;
  for (int y = 10; y < 30; ++y) std::fill_n(&image(y, 20), 40, y < 20 ? 0 : 255);
  CHECK(Gaussian(1.545, 2.016).taps().spacing == 1);
  for (const auto& [from, sigma] :
       {std::pair{2.54, 1.9466}, {3.2, 2.4525}, {4.032, 3.09}, {2.0, 2.4}, {5.0, 4.4}}) {
    const Gaussian gaussian(sigma, from);
    CHECK(gaussian.taps().spacing == 2);
    const Grid expected = naive_blur(naive_blur(grid_of(image), from), sigma);
    on_each_isa([&, source_sigma = from] {
      PlaneStore first, second;
      const Plane sharp = loaded(image, first), smooth = second.plane(75, 43);
      blur(sharp, Gaussian(source_sigma), smooth);
      blur(smooth, gaussian, sharp);
      CHECK(largest_difference(levels_of(sharp), expected.values()) < 0.005);
    });
  }
}

TEST_CASE("doubling is bilinear about pixel centres, and halving takes the even pixels") {
  Random random(2);
  const Image image = noise(37, 5, random);
  Grid expected(10, 74);
  for (int v = 0; v < 10; ++v) {
    for (int u = 0; u < 74; ++u) {
      const double x = std::clamp(u / 2.0 - 0.25, 0.0, 36.0),
                   y = std::clamp(v / 2.0 - 0.25, 0.0, 4.0);
      for (int i = 0; i < 5 * 37; ++i) {
        const int top = i / 37, left = i % 37;
        expected(v, u) += image(top, left) * std::max(0.0, 1 - std::abs(x - left)) *
                          std::max(0.0, 1 - std::abs(y - top));
      }
    }
  }
  on_each_isa([&] {
    PlaneStore store;
    const Plane doubled = store.plane(74, 10);
    load_doubled(image, {0, 0, 37, 5}, doubled);
    CHECK(largest_difference(levels_of(doubled), expected.values()) == 0);
    float halved[37];
    kernels<Kernels>().halve_row(doubled.pixels, 37, halved);
    for (int x = 0; x < 37; ++x) CHECK(halved[x] == doubled.pixels[2 * x]);
  });
}

TEST_CASE("peaks are the differences that no neighbour exceeds, unless on a level ridge") {
  Random random(3);
  Image fine = noise(53, 29, random), coarse = noise(53, 29, random);
  for (int i = 0; i < 29; ++i) {
    fine(i, 20) = coarse(9, i + 23) = 0;
    coarse(i, 20) = fine(9, i + 23) = 255;
  }
  const auto at = [&](int x, int y) { return coarse(y, x) - fine(y, x); };
  std::set<std::pair<int, int>> expected;
  for (int y = 2; y < 27; ++y) {
    for (int x = 3; x < 50; ++x) {
      const int value = at(x, y);
      bool peak = std::abs(value) >= 100 && (at(x, y - 1) != value || at(x, y + 1) != value) &&
                  (at(x - 1, y) != value || at(x + 1, y) != value);
      for (int i = 0; i < 9; ++i) peak &= value * (value - at(x - 1 + i % 3, y - 1 + i / 3)) >= 0;
      if (peak) expected.emplace(x, y);
    }
  }
  REQUIRE(expected.size() > 100);
  on_each_isa([&] {
    PlaneStore first, second;
    std::vector<int> peaks(2 * 53 * 29);
    const int count = kernels<Kernels>().find_peaks(loaded(fine, first), loaded(coarse, second),
                                                    {3, 2, 50, 27}, 100, peaks.data());
    std::set<std::pair<int, int>> found;
    for (int i = 0; i < count; ++i) found.emplace(peaks[2 * i], peaks[2 * i + 1]);
    CHECK(found == expected);
  });
}

TEST_CASE("an orientation histogram agrees with the naive one") {
  Random random(4);
  const Image image = noise(61, 47, random);
  for (const Frame& frame : frames) {
    // A gradient within the arctangent's error of a bin's edge may go either way.
    std::vector<double> expected(orientation_bins), doubt(orientation_bins, 0.01);
    const double radius = std::round(4.5 * frame.sigma - 1e-6), sigma = 1.5 * frame.sigma;
    for_each_gradient(grid_of(image), [&](int x, int y, double magnitude, double turns) {
      if (std::max(std::abs(x - frame.x), std::abs(y - frame.y)) > radius) return;
      const double weight =
          std::exp(-std::pow(std::hypot(x - frame.x, y - frame.y) / sigma, 2) / 2);
      const auto bin = [&](double nudge) { return std::lround(36 * (turns + 1) + nudge) % 36; };
      expected[bin(0)] += magnitude * weight;
      if (bin(-0.002) == bin(0.002)) return;
      for (const double nudge : {-0.002, 0.002}) doubt[bin(nudge)] += magnitude * weight;
    });
    on_each_isa([&] {
      PlaneStore store;
      float histogram[orientation_bins];
      kernels<Kernels>().orientation_histogram(loaded(image, store), frame, histogram);
      for (int bin = 0; bin < orientation_bins; ++bin) {
        CHECK(std::abs(histogram[bin] - expected[bin]) <= doubt[bin]);
      }
    });
  }
}

TEST_CASE("a descriptor agrees with the naive one") {
  Random random(5);
  const Image image = blurred(noise(61, 47, random), 2);
  for (const Frame& frame : frames) {
    std::vector<double> expected(descriptor_size);
    const double cosine = std::cos(frame.angle / 360 * turn) / (3 * frame.sigma);
    const double sine = std::sin(frame.angle / 360 * turn) / (3 * frame.sigma);
    for_each_gradient(grid_of(image), [&](int x, int y, double magnitude, double turns) {
      const double u = (x - frame.x) * cosine - (y - frame.y) * sine;
      const double v = (x - frame.x) * sine + (y - frame.y) * cosine;
      vote(expected, u, v, turns - frame.angle / 360, magnitude * std::exp(-(u * u + v * v) / 8));
    });
    const double ceiling = 0.2 * length_of(expected);
    for (double& value : expected) value = std::min(value, ceiling);
    on_each_isa([&] {
      PlaneStore store;
      std::uint8_t descriptor[descriptor_size];
      float histogram[descriptor_size];
      kernels<Kernels>().descriptor_histogram(loaded(image, store), frame, histogram);
      kernels<Kernels>().clip_and_quantise(histogram, descriptor);
      CHECK(byte_error(descriptor, expected) < 0.6);
    });
  }
}

TEST_CASE("an upright descriptor agrees with the naive one") {
  Random random(6);
  Image image = noise(75, 59, random);
  // Paper above and to the left, which is skipped; and the steepest edges there can be.
  for (int y = 0; y < 59; ++y) {
    for (int x = 0; x < 75; ++x) {
      if (x > 45) image(y, x) = (x + y) % 4 < 2 ? 0 : 255;
      if (x < 13 || y < 10) image(y, x) = 255;
    }
  }
  const std::vector<Pixel> points = {{74, 58}, {40, 30}, {12, 11}, {60, 30}, {13, 58}, {40, 30}};
  for (const UprightOptions options : {UprightOptions{}, {0.01F, 2}, {2.5F, 6}, {0.01F, 32}}) {
    const Grid blurred = naive_blur(grid_of(image), options.sigma);
    for (std::size_t i = 0; i < points.size(); ++i) {
      std::vector<double> expected(descriptor_size);
      const double cell = options.cell_size;
      for_each_gradient(blurred, [&](int x, int y, double magnitude, double turns) {
        vote(expected, (x - points[i].x) / cell, (y - points[i].y) / cell, turns, magnitude);
      });
      for (double& value : expected) value = std::sqrt(value);
      // On sharp diagonals, the root magnifies the arctangent's error in an almost empty bin.
      const double limit = options.sigma < 1 ? 4 : 1.5;
      on_each_isa([&] {
        CHECK(byte_error(describe_upright(image, points, options).row(i), expected) < limit);
      });
    }
  }
}

}  // namespace glyphsift::testing
