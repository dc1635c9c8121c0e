// Training a generator: first its templates, which are then frozen, and then its network.
//
// A step takes a few fonts, each under a random variation. The network sees one to eight of a
// font's letters and draws some others, on the templates of a style that is drawn by how well it
// fits the font. Three losses add up: the warp's (warp.hpp), the absolute error of the spacing, and
// the gate's cross-entropy against the chances of those styles.
#pragma once

#include <string>
#include <vector>

#include "synthesis/generator/model.hpp"
#include "synthesis/script.hpp"

namespace glyphsift::synthesis {

struct GeneratorOptions {
  std::string script = "custom";
  std::u32string characters;
  /// The references that users are likeliest to bring, the most telling first. The first three are
  /// shown together in many of the steps. May be empty.
  std::u32string favourites;
  std::u32string signs;  ///< Never references, like all characters that are small or marks.

  std::size_t styles = 0;  ///< At 0, about half the square root of the number of fonts.
  std::size_t steps = 3000;
  double favourite_chance = 0.5;  ///< The share of fonts that are shown by three favourites.
  double dropout = 0;             ///< Of the pooled references.
  double lift = 0.3;              ///< How far fonts are moved off their baseline, in texels.
  std::uint64_t seed = 0;
  Checkpoint checkpoint;  ///< Its fingerprint must cover the fonts; the options are added.
};

GeneratorOptions options_for(const Script& script);

/// `examples` holds the options' characters, in their order.
GeneratorModel train_generator(const Examples& examples, const GeneratorOptions& options);

}  // namespace glyphsift::synthesis
