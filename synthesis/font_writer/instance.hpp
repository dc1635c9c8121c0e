// A variable font stores its default instance, and deltas for the rest. The reader applies those of
// outlines and advances; these are the others.
#pragma once

#include "synthesis/font_writer/draft.hpp"

namespace glyphsift::synthesis {

/// Makes kerning, anchors, conditional features, line metrics, weight and slant those of the
/// instance at which `font` was opened. Throws Error for a kind of variation that it cannot apply.
void freeze_instance(const Font& font, Draft& draft);

}  // namespace glyphsift::synthesis
