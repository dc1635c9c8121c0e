#include "cluster/kernels.hpp"

#include <cmath>

#include "core/simd.hpp"

namespace glyphsift {
namespace cluster {
namespace {

using namespace simd;

// ---- Nearest centres ----

// A tile of scores is summed in registers, as in the matrix product of core/kernels.cpp.
constexpr int tile_rows = registers == 32 ? 12 : 6;
constexpr int tile_vectors = 2;
constexpr int panel_width = tile_vectors * lanes;
static_assert(search_rows % tile_rows == 0);

GLYPHSIFT_INLINE Floats product(Floats a, Floats b) { return a * b; }
GLYPHSIFT_INLINE Ints product(Ints a, Ints b) { return multiply_pairs(a, b); }

/// One point's lowest score so far in each lane, and the first centre of the vector that had it.
template <typename Vector>
struct Best {
  Vector scores;
  Ints firsts;
};

template <typename Vector, typename Element, typename Score>
void search_tile(const Panels<Element, Score>& centres, std::size_t panel, const Element* rows,
                 Best<Vector>* best) {
  constexpr std::size_t per_word = 4 / sizeof(Element);
  const std::size_t length = centres.words * per_word;
  const Element* values = centres.values + panel * length * panel_width;
  Vector scores[tile_rows][tile_vectors];
  for (auto& row : scores) {
    for (int v = 0; v < tile_vectors; ++v) {
      row[v] = load_as<Vector>(centres.offsets + panel * panel_width + v * lanes);
    }
  }
  for (std::size_t k = 0; k < length; k += per_word) {
    GLYPHSIFT_UNROLL
    for (int r = 0; r < tile_rows; ++r) {
      const Vector word = splat(load_as<Score>(rows + r * length + k));
      GLYPHSIFT_UNROLL
      for (int v = 0; v < tile_vectors; ++v) {
        scores[r][v] +=
            product(word, load_as<Vector>(values + k * panel_width + v * lanes * per_word));
      }
    }
  }
  GLYPHSIFT_UNROLL
  for (int r = 0; r < tile_rows; ++r) {
    GLYPHSIFT_UNROLL
    for (int v = 0; v < tile_vectors; ++v) {
      const Ints first = splat(static_cast<std::int32_t>(panel * panel_width + v * lanes));
      best[r].firsts = select(scores[r][v] < best[r].scores, first, best[r].firsts);
      best[r].scores = min(scores[r][v], best[r].scores);
    }
  }
}

template <typename Scalar, typename Vector>
GLYPHSIFT_INLINE Scalar least_lane(Vector vector) {
  Scalar values[lanes];
  store(values, vector);
  GLYPHSIFT_UNROLL
  for (int half = lanes / 2; half > 0; half /= 2) {
    GLYPHSIFT_KEEP_LOOP
    for (int i = 0; i < half; ++i) values[i] = min(values[i], values[i + half]);
  }
  return values[0];
}

/// `rows` are the points as words, and `squares` their squared lengths.
template <typename Vector, typename Element, typename Score>
double search(const Panels<Element, Score>& centres, const Element* rows, const double* squares,
              std::size_t count, Score worst, std::int32_t* labels) {
  const std::size_t length = centres.words * (4 / sizeof(Element));
  Best<Vector> best[search_rows];
  for (auto& each : best) each = {splat(worst), Ints{}};
  for (std::size_t panel = 0; panel < centres.panels; ++panel) {
    for (std::size_t i = 0; i < count; i += tile_rows) {
      search_tile(centres, panel, rows + i * length, best + i);
    }
  }
  const double unit = 2 / centres.scale;
  double inertia = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto score = least_lane<Score>(best[i].scores);
    // Written so that a point that is not finite still gets a label that exists.
    const Ints beaten = best[i].scores > splat(score);
    labels[i] =
        least_lane<std::int32_t>(select(beaten, splat(INT32_MAX), best[i].firsts + lane_numbers()));
    inertia += max(0.0, squares[i] + unit * score);
  }
  return inertia;
}

double search_floats(const FloatPanels& centres, const float* const* points, std::size_t count,
                     float* scratch, std::int32_t* labels) {
  const std::size_t columns = centres.columns;
  double squares[search_rows];
  for (std::size_t i = 0; i < count; ++i) {
    Floats square{};
    for (std::size_t j = 0; j < columns; j += lanes) {
      const Floats part = load(points[i] + j, columns - j) - load(centres.origin + j, columns - j);
      store(scratch + i * columns + j, part, columns - j);
      square += part * part;
    }
    squares[i] = sum(square);
  }
  return search<Floats>(centres, scratch, squares, count, HUGE_VALF, labels);
}

double search_bytes(const IntegerPanels& centres, const std::uint8_t* const* points,
                    std::size_t count, std::int16_t* scratch, std::int32_t* labels) {
  double squares[search_rows];
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t* __restrict point = points[i];
    std::int16_t* __restrict wide = scratch + i * 2 * centres.words;
    std::int32_t square = 0;
    for (std::size_t j = 0; j < centres.columns; ++j) wide[j] = point[j];
    for (std::size_t j = 0; j < centres.columns; ++j) square += wide[j] * wide[j];
    squares[i] = square;
  }
  return search<Ints>(centres, scratch, squares, count, INT32_MAX, labels);
}

template <typename T>
void add_point(const T* __restrict point, std::size_t columns, double sign,
               double* __restrict sums) {
  for (std::size_t j = 0; j < columns; ++j) sums[j] += sign * point[j];
}

// ---- Distances ----

/// Several rows at a time, so that no sum waits for the last.
template <int Rows>
GLYPHSIFT_INLINE void distances_of(const float* rows, std::size_t columns, const float* other,
                                   float* distances) {
  Floats squares[Rows] = {};
  const auto add = [&](std::size_t j, std::size_t count) {
    const Floats part = load(other + j, count);
    GLYPHSIFT_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Floats difference = load(rows + r * columns + j, count) - part;
      squares[r] += difference * difference;
    }
  };
  std::size_t j = 0;
  for (; j + lanes <= columns; j += lanes) add(j, lanes);
  if (j < columns) add(j, columns - j);
  GLYPHSIFT_UNROLL
  for (int r = 0; r < Rows; ++r) distances[r] = sum(squares[r]);
}

void squared_distances(const float* rows, std::size_t count, std::size_t columns,
                       const float* other, float* distances) {
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) distances_of<8>(rows + i * columns, columns, other, distances + i);
  for (; i < count; ++i) distances_of<1>(rows + i * columns, columns, other, distances + i);
}

// ---- t-SNE ----

GLYPHSIFT_INLINE Ints below(std::size_t first, std::size_t count) {
  return lane_numbers() < splat(static_cast<std::int32_t>(count - first));
}

// With e = exp(-t) and Z = sum e, the entropy of e / Z is ln Z + sum(e t) / Z.
float gaussian_shares(const float* distances, std::size_t count, float precision, float* shares) {
  Floats heights{}, moments{};
  for (std::size_t j = 0; j < count; j += lanes) {
    // The cap keeps a share from becoming subnormal, and slow.
    const Floats exponent = min(load(distances + j, count - j) * precision, splat(40.0F));
    const Floats height = select(below(j, count), exp(-exponent), Floats{});
    store(shares + j, height, count - j);
    heights += height;
    moments += height * exponent;
  }
  const float total = sum(heights);
  for (std::size_t j = 0; j < count; ++j) shares[j] *= 1 / total;
  return ::logf(total) + sum(moments) / total;
}

Forces forces(const float* x, const float* y, const float* affinities, std::size_t count,
              std::size_t i) {
  Floats pull_x{}, pull_y{}, push_x{}, push_y{}, weights{};
  for (std::size_t j = 0; j < count; j += lanes) {
    const Floats dx = x[i] - load(x + j), dy = y[i] - load(y + j);
    const Floats weight = select(below(j, count), 1.0F / (dx * dx + 1.0F + dy * dy), Floats{});
    const Floats pull = load(affinities + j) * weight, push = weight * weight;
    pull_x += pull * dx;
    pull_y += pull * dy;
    push_x += push * dx;
    push_y += push * dy;
    weights += weight;
  }
  // The point itself adds a weight of 1, and no force.
  return {{sum(pull_x), sum(pull_y)}, {sum(push_x), sum(push_y)}, sum(weights) - 1};
}

}  // namespace
}  // namespace cluster

template <>
const cluster::Kernels& compiled_for<cluster::Kernels, simd::isa>() {
  using namespace cluster;
  static constexpr Kernels table = {
      panel_width,       search_floats,   search_bytes, add_point<float>, add_point<std::uint8_t>,
      squared_distances, gaussian_shares, forces};
  return table;
}

}  // namespace glyphsift
