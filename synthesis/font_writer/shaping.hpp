// What a font must declare so that Devanagari is shaped.
#pragma once

#include "synthesis/font_writer.hpp"
#include "synthesis/font_writer/draft.hpp"

namespace glyphsift::synthesis {

/// Lists the script in GSUB and GPOS, without which shapers do not move the sign i before its
/// consonant; tells bases from marks in GDEF; chooses that sign's form, by pres; and attaches the
/// marks, by abvm and blwm.
void add_devanagari_shaping(Draft& draft, const FontAdditions& additions);

}  // namespace glyphsift::synthesis
