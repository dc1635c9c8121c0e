#include "analysis/kernels.hpp"

#include "core/simd.hpp"

namespace glyphsift {
namespace {

using namespace simd;

float dot(const float* a, const float* b, std::size_t size) {
  Floats total{};
  for (std::size_t i = 0; i < size; i += lanes) {
    total += load(a + i, size - i) * load(b + i, size - i);
  }
  return sum(total);
}

void take_roots(const std::uint8_t* bytes, std::size_t size, float* unit) {
  Floats total{};
  for (std::size_t i = 0; i < size; i += lanes) total += load(bytes + i);
  const float scale = 1 / max(sum(total), 1.0F);
  for (std::size_t i = 0; i < size; i += lanes) store(unit + i, sqrt(scale * load(bytes + i)));
}

void add_product(const float* row, const std::uint8_t* weights, std::size_t depth,
                 std::size_t columns, float* totals) {
  // A vector may run past the end of a row of weights, into lanes that are never stored. Only
  // the end of the whole block must not be passed.
  const std::size_t size = depth * columns;
  for (std::size_t j = 0; j < columns; j += lanes) {
    Floats sums[4] = {};  // Side by side, to hide the latency of an addition.
    for (std::size_t k = 0; k < depth; k += 4) {
      GLYPHSIFT_UNROLL
      for (std::size_t i = 0; i < 4; ++i) {
        const std::size_t at = (k + i) * columns + j;
        sums[i] += row[k + i] * (load(weights + at, size - at) - zero_weight);
      }
    }
    const Floats total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    store(totals + j, load(totals + j, columns - j) + total, columns - j);
  }
}

}  // namespace

template <>
const AnalysisKernels& compiled_for<AnalysisKernels, simd::isa>() {
  static constexpr AnalysisKernels table = {dot, take_roots, add_product};
  return table;
}

}  // namespace glyphsift
