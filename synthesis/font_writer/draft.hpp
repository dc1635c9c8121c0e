// A font taken apart: what the files of this folder work on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/font.hpp"
#include "synthesis/font_writer/packing.hpp"

namespace glyphsift::synthesis {

/// Along one direction of writing. The bearing reaches from the pen to the glyph's box.
struct Metrics {
  int advance = 0;
  int bearing = 0;
};

struct Glyph {
  std::string record;  ///< As in the glyf table; empty for a blank.
  Metrics horizontal, vertical;
};

struct Draft {
  std::vector<Glyph> glyphs;
  std::map<char32_t, GlyphId> characters;
  Tables tables;  ///< Those that list glyphs or characters lag behind until they are rewritten.
  std::vector<std::string> notes;
};

}  // namespace glyphsift::synthesis
