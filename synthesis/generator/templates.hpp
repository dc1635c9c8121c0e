// Learning the templates: for each of a few styles, one average shape of every character.
//
// Styles come first. A few probe letters of some dozens of varied fonts are warped onto those of
// every font, and the few candidates that together leave the least misfit become the exemplars.
// What a warp cannot explain, such as serifs, is therefore what tells styles apart.
//
// The plain mean of a style's letters is a hybrid, since their strokes do not line up. So the
// exemplar's letter is warped onto those of its nearest fonts, these are carried back along the
// warps, and the middle half of their distances is averaged at every texel. The result takes the
// mean of the warps, and so is no one font's letter.
#pragma once

#include <span>
#include <vector>

#include "core/checkpoint.hpp"
#include "synthesis/generator/examples.hpp"

namespace glyphsift::synthesis {

/// Style s of character c is at s * characters + c. Only the ink and a thin margin are kept.
using TemplateSet = std::vector<PackedField>;

struct Styles {
  TemplateSet templates;
  Matrix<float> misfits;  ///< (fonts x styles): the mean loss left after warping.
};

/// `probes` are indices of characters that show a font's style well.
Styles learn_styles(const Examples& examples, std::span<const std::size_t> probes,
                    std::size_t style_count, std::uint64_t seed, const Checkpoint& checkpoint);

void save_templates(TensorWriter& file, const TemplateSet& templates);

/// Throws Error unless the file holds `count` sound templates.
TemplateSet load_templates(const TensorFile& file, std::size_t count);

}  // namespace glyphsift::synthesis
