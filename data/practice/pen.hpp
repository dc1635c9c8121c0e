// Draws a letter of the stroke alphabet in a style. Capitals are 100 units high.
#pragma once

#include <string_view>

#include "core/random.hpp"
#include "data/practice.hpp"

namespace glyphsift {

struct PenStyle {
  enum class Ends { plain, serif, slab, round };
  Ends ends = Ends::plain;
  float thick = 10;  ///< Of an upright stroke.
  float thin = 8;    ///< Of a level one.
  float width = 1;
  float x_height = 70;       ///< 0 for a capital.
  float squareness = 0.55F;  ///< How far the handles of a quarter oval reach; 0.55 is a circle.
  float serif_length = 10;
  float gap = 0;
  float roughness = 0;
  float slant = 0;  ///< Units to the right for each unit up.
};

struct PenDrawing {
  Outline outline;
  PlantedParts planted;  ///< In the outline's units.
};

PenDrawing draw_strokes(std::string_view strokes, const PenStyle& style, Random random);

}  // namespace glyphsift
