#pragma once

#include <cstddef>

#include "core/product.hpp"

namespace glyphsift {

struct ProductKernels {
  /// The tile of the result that is summed in registers. Blocks are best cut at its multiples.
  std::size_t tile_rows;
  std::size_t tile_columns;

  /// Computes a whole product on the calling thread.
  void (*multiply)(const Product& product);
};

}  // namespace glyphsift
