#pragma once

#include <algorithm>
#include <vector>

namespace glyphsift {

/// The value that `share` of the others lie below; one of the values, of which there must be some.
template <typename T>
T value_at_share(std::vector<T> values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1) + 0.5);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace glyphsift
