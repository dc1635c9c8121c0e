// The checks that stand between a font and stb_truetype.
#include "data/source.hpp"
#include "tests/data/made_fonts.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace glyphsift::fuzz {

using namespace testing;

void write_seeds(const Path& folder) {
  const std::string composite = words({-1, 0, 0, 0, 0, 0x2B, 1, 50, 0, 0x2000, 0x3, 1, 300, 0});
  write_file(folder / "composite", as_sfnt(font_tables({box_glyph(100, 700), composite})));
  write_file(folder / "collection",
             as_collection({capitals_font(), capitals_font("Made", "Bold")}));
}

void read(Bytes input) {
  const Font font(input, "input", {}, FontReader::stb);
  draw_specimen(font, {.cap_height = 12, .margin = 1, .characters = U"ABUag\u00C0\u0123\u82A6"});
  font.shape(U"AB");
}

}  // namespace glyphsift::fuzz
