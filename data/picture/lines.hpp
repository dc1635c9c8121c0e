// The layout of a picture of text: which pieces of ink make which letter of which line.
#pragma once

#include <vector>

#include "data/image.hpp"
#include "data/specimen.hpp"

namespace glyphsift {

/// Paler than the usual threshold, so that the hairlines of small text hold together.
inline constexpr int faint_ink_threshold = 192;

/// The ink of some components, as far as it lies in the box: a letter, or part of a joined word.
struct Cluster {
  Box box;
  std::vector<int> pieces;
};

struct TextLine {
  std::vector<Cluster> letters;  ///< From left to right.
  float baseline = 0;
  float cap_height = 0;
};

/// The components that may be parts of letters: not specks, rules, frames or a photo's surround.
std::vector<int> plausible_pieces(const Components& components);

/// From top to bottom.
std::vector<TextLine> find_lines(const Image& picture, const Components& components);

/// Whether the ink was drawn or saved without greys, so that its curves are staircases.
bool has_hard_edges(const Image& image);

/// Crops a letter to its ink and a margin, and scales it as the options say. `baseline` and
/// `cap_height` are in the pixels given. The result has no pixels if it has no ink.
Letter fit_letter(const Image& pixels, float baseline, float cap_height, bool hard_edged,
                  const DrawOptions& options);

}  // namespace glyphsift
