// Reads the files of a source that has one image for each letter.
#pragma once

#include "data/source.hpp"

namespace glyphsift {

/// An image that cannot be read is left out, with a note.
Specimen load_letter_images(const Source& source, const DrawOptions& options);

}  // namespace glyphsift
