// Which point of a variable font's design space to draw. A font's own default is often its
// thinnest master, so Regular is drawn unless something else is asked for.
#pragma once

#include <string>
#include <vector>

#include "data/font/sfnt.hpp"

namespace glyphsift {

struct Instance {
  std::string name;  ///< Its own if it has one, else the values that differ from Regular's.
  std::vector<std::pair<std::string, float>> axes;  ///< Both are empty for a static font.
};

/// The instance whose outlines are stored, which is all that stb can draw.
Instance default_instance(const Sfnt& sfnt);

/// Throws an Error that lists what the font offers if it does not offer this.
Instance choose_instance(const Sfnt& sfnt, const FontChoice& choice);

}  // namespace glyphsift
