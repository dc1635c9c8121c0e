// Learning the templates: for each of a few styles, one average shape of every character.
//
// The plain mean of a style's letters is a hybrid, since their strokes do not line up. So the most
// central letter is warped onto each of its neighbours, the neighbours are carried back along those
// warps, and the middle half of their distances is averaged at every texel (congealing;
// Learned-Miller, 2006). The result takes the mean of the warps, and so is no one font's letter.
//
// Styles are found as in k-means. Fonts start in clusters of their pictures; then templates of a
// few probe letters are made for each style, and every font moves to the style that fits it best
// after warping. What a warp cannot explain, such as serifs, is what comes to tell styles apart.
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
