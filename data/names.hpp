#pragma once

#include <string>

#include "core/text.hpp"

namespace glyphsift {

/// A name without case, spaces or ASCII punctuation, for matching "Open Sans" with "opensans".
inline std::string folded(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](unsigned char c) {
    return c < 128 && !(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9');
  });
  return key;
}

}  // namespace glyphsift
