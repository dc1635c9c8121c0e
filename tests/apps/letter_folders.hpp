// Practice fonts written out as image files, so that commands can be tested without font files.
#pragma once

#include "core/files.hpp"
#include "core/text.hpp"
#include "data/image.hpp"
#include "data/practice.hpp"

namespace glyphsift::testing {

/// Writes STEM_AA.png, STEM_a.png and so on, as the MyFonts layout names them.
inline void write_letters(const Path& stem, std::size_t index, const DrawOptions& options) {
  const PracticeFont font = draw_practice_font(5, index, options);
  for (const Letter& letter : font.specimen.letters) {
    const std::string name = encode_utf8(letter.character);
    const std::string file = concat('_', name, letter.character < U'a' ? name : "", ".png");
    write_file(Path(stem) += file, encode_png(letter.pixels));
  }
}

}  // namespace glyphsift::testing
