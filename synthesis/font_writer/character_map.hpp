#pragma once

#include "synthesis/font_writer/draft.hpp"

namespace glyphsift::synthesis {

/// Rewrites cmap for Unicode, in formats 4 and 12 as needed, and keeps its variation sequences.
void write_character_map(Draft& draft);

}  // namespace glyphsift::synthesis
