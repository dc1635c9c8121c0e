// The tables that describe a font as a whole: name, post, OS/2 and the fixed parts of the headers.
#pragma once

#include "synthesis/font_writer/draft.hpp"

namespace glyphsift::synthesis {

/// head, hhea, maxp, OS/2 and post for an upright, regular font that has no glyphs yet.
Tables blank_tables(int units_per_em, int ascent, int descent);

/// Replaces the names that identify the font. Its copyright, licence and other names stay.
void rename_font(Tables& tables, const std::string& family, const std::string& style);

/// Names the glyphs that post does not list yet, if it lists any.
void name_new_glyphs(Draft& draft);

/// Makes OS/2 tell of these characters: their scripts, and the height that Windows clips to.
void announce_characters(Draft& draft, std::u32string_view added);

}  // namespace glyphsift::synthesis
