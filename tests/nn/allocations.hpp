#pragma once

#include <cstddef>

namespace glyphsift::testing {

/// Calls of operator new since the program began.
std::size_t allocations_so_far();

}  // namespace glyphsift::testing
