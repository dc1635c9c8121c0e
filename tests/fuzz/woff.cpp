#include "data/font/woff.hpp"

#include "data/font/sfnt.hpp"
#include "tests/data/made_fonts.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace glyphsift::fuzz {

void write_seeds(const Path& folder) {
  write_file(folder / "capitals", testing::as_woff(testing::capitals_font()));
}

void read(Bytes input) {
  const std::string font = unpack_font(input);
  check_drawable(Sfnt(as_bytes(font), 0));
}

}  // namespace glyphsift::fuzz
