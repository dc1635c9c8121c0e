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

/// Rows that are blurred together. Filtering down takes three registers for each.
inline constexpr int blur_rows = registers / 4;

/// Room on either side of a line, for the columns that a filter reaches.
inline constexpr int apron = most_radius + 2 * widest_vector;
using Line = float[apron + most_blur_width + apron];

/// Filters rows[0] to rows[blur_rows - 1] at column x. The rows that lie k above them are those
/// that lay k - 1 above, moved by one, so a step loads just one new row on each side.
GLYPHSIFT_INLINE void filter_down(Taps taps, const float* const* rows, int x, Line* lines,
                                  int place) {
  Floats above[blur_rows], below[blur_rows], sums[blur_rows];
  GLYPHSIFT_UNROLL
  for (int r = 0; r < blur_rows; ++r) {
    above[r] = below[r] = load(rows[r] + x);
    sums[r] = taps.weights[0] * above[r];
  }
  for (int k = 1; k <= taps.radius; ++k) {
    GLYPHSIFT_UNROLL
    for (int r = 1; r < blur_rows; ++r) {
      above[blur_rows - r] = above[blur_rows - r - 1];
      below[r - 1] = below[r];
    }
    above[0] = load(rows[-k] + x);
    below[blur_rows - 1] = load(rows[blur_rows - 1 + k] + x);
    GLYPHSIFT_UNROLL
    for (int r = 0; r < blur_rows; ++r) sums[r] += taps.weights[k] * (above[r] + below[r]);
  }
  GLYPHSIFT_UNROLL
  for (int r = 0; r < blur_rows; ++r) store(lines[r] + place, sums[r]);
}

/// Filters every line at `place`, and writes the first `count` of them.
GLYPHSIFT_INLINE void filter_across(Taps taps, const Line* lines, int place, int count, float* to,
                                    std::ptrdiff_t to_stride) {
  Floats sums[blur_rows];
  GLYPHSIFT_UNROLL
  for (int r = 0; r < blur_rows; ++r) sums[r] = taps.weights[0] * load(lines[r] + place);
  for (int k = 1; k <= taps.radius; ++k) {
    GLYPHSIFT_UNROLL
    for (int r = 0; r < blur_rows; ++r) {
      sums[r] += taps.weights[k] * (load(lines[r] + place - k) + load(lines[r] + place + k));
    }
  }
  GLYPHSIFT_UNROLL
  for (int r = 0; r < blur_rows; ++r) {
    if (r < count) store(to + r * to_stride, sums[r]);
  }
}

/// A few rows at a time are filtered downwards into lines that stay in the cache, and then across.
inline void blur(const Plane& source, Taps taps, Box box, float* to, std::ptrdiff_t to_stride) {
  alignas(64) Line lines[blur_rows];
  const float* rows[2 * most_radius + blur_rows];
  const int radius = taps.radius, width = source.width;
  const int shift = apron - box.left / lanes * lanes;  // From a column to its place in a line.
  const int first = max(box.left - radius, 0) / lanes * lanes;
  const int last = min(box.right + radius, width);

  // The last vector of a row reads past the columns that count.
  for (Line& line : lines) store(line + shift + box.right + radius, Floats{});

  for (int y = box.top; y < box.bottom; y += blur_rows) {
    for (int i = 0; i < 2 * radius + blur_rows; ++i) {
      rows[i] = row_of(source, mirrored(y - radius + i, source.height));
    }
    for (int x = first; x < last; x += lanes) filter_down(taps, rows + radius, x, lines, shift + x);

    const auto reflect = [&](int x) {
      const int inside = mirrored(x, width);
      for (Line& line : lines) line[shift + x] = line[shift + inside];
    };
    for (int x = box.left - radius; x < 0; ++x) reflect(x);
    for (int x = width; x < box.right + radius; ++x) reflect(x);

    for (int x = box.left; x < box.right; x += lanes) {
      filter_across(taps, lines, shift + x, box.bottom - y,
                    to + (y - box.top) * to_stride + (x - box.left), to_stride);
    }
  }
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
    const unsigned inside = lane_bits(lane_numbers() + x < splat(box.right));
    Triple above = triple(x, box.top - 1), here = triple(x, box.top);
    for (int y = box.top; y < box.bottom; ++y) {
      const Triple below = triple(x, y + 1);
      const Floats value = here.centre, limit = splat(threshold);
      const Floats greatest = max(max(above.greatest, here.greatest), max(below.greatest, limit));
      const Floats least = min(min(above.least, here.least), min(below.least, -limit));
      unsigned bits = inside & (lane_bits(value >= greatest) | lane_bits(value <= least));
      if (bits != 0) {
        const Ints level =
            ((above.centre == value) & (below.centre == value)) | (here.greatest == here.least);
        bits &= ~lane_bits(level);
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
