// Synthetic fonts, drawn from a stroke alphabet of our own. Their tags have known causes, so they
// are both a lesson and a test of the method.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/outline.hpp"
#include "data/source.hpp"
#include "data/specimen.hpp"

namespace glyphsift {

/// The practice corpus is fonts 0 to practice_font_count - 1 of this seed. Any other seed gives
/// fonts that a model trained on it has not seen.
inline constexpr std::uint64_t practice_seed = 0;
inline constexpr std::size_t practice_font_count = 400;

/// The planted tags, and last "random", which has no cause in the letters.
inline constexpr const char* practice_tags[] = {"serif",   "slab", "rough",  "round",
                                                "stencil", "bold", "italic", "random"};

Source practice_source(std::uint64_t seed, std::size_t index);

/// Those of practice_tags that hold for a font.
std::vector<std::string> practice_tags_of(std::uint64_t seed, std::size_t index);

/// Centres of what was planted in one letter, as (column, row) in its pixels.
struct PlantedParts {
  std::vector<Point> serifs;  ///< Fine ones in a "serif" font, slabs in a "slab" font.
  std::vector<Point> gaps;
};

struct PracticeFont {
  Specimen specimen;
  std::vector<PlantedParts> planted;  ///< One for each of the specimen's letters.
};

PracticeFont draw_practice_font(std::uint64_t seed, std::size_t index,
                                const DrawOptions& options = {});

}  // namespace glyphsift
