#pragma once

#include <algorithm>

#include "core/text.hpp"
#include "data/font.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {

inline bool has_harfbuzz() { return best_font_reader() == FontReader::harfbuzz; }

/// Runs `body` with stb, and with HarfBuzz if the build has it.
inline void with_each_reader(FunctionRef<void(FontReader)> body) {
  for (const FontReader reader : {FontReader::stb, FontReader::harfbuzz}) {
    if (reader == FontReader::harfbuzz && !has_harfbuzz()) continue;
    INFO("reader: ", std::string(name_of(reader)));
    body(reader);
  }
}

/// In whole pixels.
inline double ink_of(const Image& image) {
  double ink = 0;
  for (const int pixel : image.values()) ink += (255 - pixel) / 255.0;
  return ink;
}

}  // namespace glyphsift::testing
