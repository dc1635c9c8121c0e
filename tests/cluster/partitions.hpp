#pragma once

#include <set>
#include <vector>

#include "cluster/kmeans.hpp"

namespace glyphsift::testing {

/// Whether two labellings differ only in how their groups are numbered.
inline bool same_groups(const std::vector<cluster::Label>& a,
                        const std::vector<cluster::Label>& b) {
  if (a.size() != b.size()) return false;
  std::set<std::pair<cluster::Label, cluster::Label>> pairs;
  for (std::size_t i = 0; i < a.size(); ++i) pairs.emplace(a[i], b[i]);
  return pairs.size() == std::set(a.begin(), a.end()).size() &&
         pairs.size() == std::set(b.begin(), b.end()).size();
}

/// 0, 1, ... groups - 1, 0, 1, ...
inline std::vector<cluster::Label> labels_in_turn(std::size_t count, std::size_t groups) {
  std::vector<cluster::Label> labels(count);
  for (std::size_t i = 0; i < count; ++i) labels[i] = static_cast<cluster::Label>(i % groups);
  return labels;
}

}  // namespace glyphsift::testing
