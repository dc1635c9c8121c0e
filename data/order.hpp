#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace glyphsift {

/// The value that `share` of the others lie below; one of the values, of which there must be some.
template <typename T>
T value_at_share(std::vector<T> values, double share) {
  const auto place = values.begin() + std::lround(share * (values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace glyphsift
