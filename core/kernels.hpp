#pragma once

#include <cstddef>

#include "core/product.hpp"

namespace glyphsift {

/// The floats of the right matrix that are packed at a time: a part of the second-level cache.
inline constexpr std::size_t packed_floats = 32 * 1024;

/// The deepest slab that the kernel takes.
inline constexpr std::size_t most_slab_depth = 512;

struct ProductKernels {
  /// The tile of the result that is summed in registers. Blocks are best cut at its multiples.
  std::size_t tile_rows;
  std::size_t tile_columns;

  /// Computes a whole product on the calling thread, `slab_depth` terms of each sum at a time.
  /// `workspace` holds packed_floats.
  void (*multiply)(const Product& product, std::size_t slab_depth, float* workspace);
};

}  // namespace glyphsift
