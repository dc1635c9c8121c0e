#pragma once

#include <algorithm>
#include <vector>

#include "core/files.hpp"

namespace glyphsift {

/// What a folder holds, in order, without hidden names such as .git and macOS's "._" files.
/// Nothing if it cannot be listed.
inline std::vector<std::filesystem::directory_entry> entries_of(const Path& folder) {
  std::vector<std::filesystem::directory_entry> entries;
  std::error_code failed;
  for (std::filesystem::directory_iterator at(folder, failed), end; at != end;
       at.increment(failed)) {
    if (!to_utf8(at->path().filename()).starts_with('.')) entries.push_back(*at);
  }
  std::sort(entries.begin(), entries.end(),
            [](const auto& a, const auto& b) { return a.path().native() < b.path().native(); });
  return entries;
}

}  // namespace glyphsift
