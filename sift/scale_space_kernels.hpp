// The part of kernels.cpp that builds and searches the scale space.
#pragma once

#include "core/simd.hpp"
#include "sift/kernels.hpp"

namespace glyphsift::sift {
namespace {

using namespace simd;

GLYPHSIFT_INLINE const float* row_of(const Plane& plane, int y) {
  return plane.pixels + y * plane.stride;
}

// ---- Resampling ----

inline void load_row(const std::uint8_t* __restrict from, int width, float* __restrict to) {
  for (int x = 0; x < width; ++x) to[x] = static_cast<float>(from[x]) + pedestal;
}

// Pixel u of the doubled image lies at u / 2 - 1/4, so its bilinear weights are 3/4 and 1/4.
inline void double_row(const std::uint8_t* __restrict nearer,
                       const std::uint8_t* __restrict farther, int width, float* __restrict to) {
  const auto column = [&](int x) { return 3 * nearer[x] + farther[x]; };
  const auto blend = [](int most, int least) {
    return static_cast<float>(3 * most + least) / 16 + pedestal;
  };
  to[0] = blend(column(0), column(0));
  for (int x = 0; x < width - 1; ++x) {
    to[2 * x + 1] = blend(column(x), column(x + 1));
    to[2 * x + 2] = blend(column(x + 1), column(x));
  }
  to[2 * width - 1] = blend(column(width - 1), column(width - 1));
}

inline void halve_row(const float* __restrict from, int count, float* __restrict to) {
  for (int x = 0; x < count; ++x) to[x] = from[2 * x];
}

// ---- Blurring ----

/// Reflects about the first and last pixel: ... 2 1 | 0 1 2 ...
GLYPHSIFT_INLINE int mirrored(int index, int size) {
  if (size == 1) return 0;
  while (index < 0 || index >= size) index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

/// Rows that are blurred together. Going down, they share their loads, which takes three
/// registers a row.
constexpr int blur_rows = registers / 4;

/// sums[r] = the filter applied to sample(r, -radius) ... sample(r, radius). With a known Radius
/// the loop is unrolled, and the compiler loads only once what several rows share.
template <int Radius, typename Sample>
GLYPHSIFT_INLINE void filter(Taps taps, Floats (&sums)[blur_rows], const Sample& sample) {
  const auto add_pair = [&](int k) {
    GLYPHSIFT_UNROLL
    for (int r = 0; r < blur_rows; ++r) sums[r] += taps.weights[k] * (sample(r, -k) + sample(r, k));
  };
  GLYPHSIFT_UNROLL
  for (int r = 0; r < blur_rows; ++r) sums[r] = taps.weights[0] * sample(r, 0);
  if constexpr (Radius > 0) {
    GLYPHSIFT_UNROLL
    for (int k = 1; k <= Radius; ++k) add_pair(k);
  } else {
    for (int k = 1; k <= taps.radius; ++k) add_pair(k);
  }
}

/// A few rows at a time are filtered downwards into `lines`, and from there across. Radius 0
/// stands for any radius.
template <int Radius>
void blur_with(const Plane source, Taps taps, Box box, float* to, std::ptrdiff_t to_stride) {
  constexpr int apron = ((Radius > 0 ? Radius : most_radius) / lanes + 2) * lanes;
  alignas(64) float lines[blur_rows][apron + most_blur_width + apron + lanes];
  const float* rows[2 * apron + blur_rows];
  const int radius = Radius > 0 ? Radius : taps.radius;
  const int shift = apron - box.left / lanes * lanes;  // From a column to its place in a line.
  const int first = max(box.left - radius, 0) / lanes * lanes;
  const int last = min(box.right + radius, source.width);
  Floats sums[blur_rows];

  // The last vector of a row reads past the columns that count.
  for (auto& line : lines) store(line + shift + box.right + radius, Floats{});

  for (int y = box.top; y < box.bottom; y += blur_rows) {
    for (int i = 0; i < 2 * radius + blur_rows; ++i) {
      rows[i] = row_of(source, mirrored(y - radius + i, source.height));
    }
    for (int x = first; x < last; x += lanes) {
      filter<Radius>(taps, sums, [&](int r, int k) { return load(rows[radius + r + k] + x); });
      GLYPHSIFT_UNROLL
      for (int r = 0; r < blur_rows; ++r) store(lines[r] + shift + x, sums[r]);
    }

    const auto reflect = [&](int x) {
      const int inside = mirrored(x, source.width);
      for (auto& line : lines) line[shift + x] = line[shift + inside];
    };
    for (int x = box.left - radius; x < 0; ++x) reflect(x);
    for (int x = source.width; x < box.right + radius; ++x) reflect(x);

    for (int x = box.left; x < box.right; x += lanes) {
      filter<Radius>(taps, sums, [&](int r, int k) { return load(lines[r] + shift + x + k); });
      float* corner = to + (y - box.top) * to_stride + (x - box.left);
      GLYPHSIFT_UNROLL
      for (int r = 0; r < blur_rows; ++r) {
        if (y + r < box.bottom) store(corner + r * to_stride, sums[r]);
      }
    }
  }
}

inline void blur(const Plane& source, Taps taps, Box box, float* to, std::ptrdiff_t to_stride) {
  // The radii of the default options. Plain arrays would only take long to compile.
  if constexpr (isa != Isa::plain) {
    if (taps.radius == 5) return blur_with<5>(source, taps, box, to, to_stride);
    if (taps.radius == 6) return blur_with<6>(source, taps, box, to, to_stride);
    if (taps.radius == 8) return blur_with<8>(source, taps, box, to, to_stride);
    if (taps.radius == 10) return blur_with<10>(source, taps, box, to, to_stride);
  }
  blur_with<0>(source, taps, box, to, to_stride);
}

// ---- Searching ----

/// A vector of differences, with the extremes of each and its left and right neighbour.
struct Triple {
  Floats centre, greatest, least;
};

// It walks down a strip one vector wide, so each row's differences are formed once and never
// stored.
inline int find_peaks(const Plane& fine, const Plane& coarse, Box box, float threshold,
                      int* peaks) {
  const auto difference = [fine, coarse](int x, int y) {
    return load(row_of(coarse, y) + x) - load(row_of(fine, y) + x);
  };
  const auto triple = [&](int x, int y) {
    const Floats left = difference(x - 1, y), right = difference(x + 1, y);
    const Floats centre = difference(x, y);
    return Triple{centre, max(max(left, right), centre), min(min(left, right), centre)};
  };
  int count = 0;
  for (int x = box.left; x < box.right; x += lanes) {
    const Floats limit =
        select(lane_numbers() + x < splat(box.right), splat(threshold), splat(1e30F));
    Triple above = triple(x, box.top - 1), here = triple(x, box.top);
    for (int y = box.top; y < box.bottom; ++y) {
      const Triple below = triple(x, y + 1);
      const Floats value = here.centre;
      const Floats greatest = max(max(above.greatest, below.greatest), here.greatest);
      const Floats least = min(min(above.least, below.least), here.least);
      const Ints extreme = value == select(value > Floats{}, greatest, least);
      const Ints level = (above.centre == below.centre) & (above.centre == value);
      const Ints found = extreme & (abs(value) > limit) & ~level;
      if (any(found)) {
        unsigned bits = lane_bits(found & (here.greatest != here.least));
        for (int column = x; bits != 0; ++column, bits >>= 1) {
          peaks[2 * count] = column;
          peaks[2 * count + 1] = y;
          count += static_cast<int>(bits & 1);
        }
      }
      above = here;
      here = below;
    }
  }
  return count;
}

}  // namespace
}  // namespace glyphsift::sift
