// Keeps strokes whole and counters open.
//
// Thinning a letter can break a hairline, and thickening it can fill a counter or join two dots.
// So the move from the warped template to the new letter is replayed pixel by pixel, deepest first,
// and a pixel may change only if that changes no piece or hole (it is "simple"; Yokoi et al.,
// 1975). The pixels that had to stay are the middle lines of the bridges and gaps to be restored.
#pragma once

#include "synthesis/generator/field.hpp"

namespace glyphsift::synthesis {

/// Gives `letter` the pieces and holes of `model`, a field on the same grid. Nothing changes where
/// no stroke or gap is about to vanish.
void keep_whole(Field& letter, const Matrix<float>& model);

}  // namespace glyphsift::synthesis
