// Which parts determine an impression (section 4.3).
//
// k-means sorts all parts into Q visual words. A font's histogram H^i adds each part's importance
// |g(x)| to the bin of its word. A tag's histogram H_k is the bin-wise median over its fonts, the
// average histogram is the mean of H_k over the tags, and the delta histogram is H_k minus that.
// The peaks of a delta histogram are the words that matter to the tag.
//
// Beyond the paper: a bin counts as a peak only if shuffled tags rarely give one as clear.
#pragma once

#include <vector>

#include "analysis/model.hpp"

namespace glyphsift {

/// Words are numbered from the highest bin of the average histogram to the lowest.
struct VisualWords {
  Matrix<float> centres;          ///< (words, 128), in the units of descriptor bytes.
  Matrix<float> font_histograms;  ///< (fonts, words)
  std::vector<float> shares;      ///< (words): of all parts, unweighted.
};

/// The two steps are apart so that they can be timed apart.
struct Quantisation {
  Matrix<float> centres;
  std::vector<std::int32_t> labels;  ///< One for each of the dataset's parts.
};
Quantisation quantise_parts(const Dataset& dataset, std::size_t words, std::uint64_t seed);
VisualWords weigh_words(const Dataset& dataset, const ImpressionModel& model,
                        const Quantisation& quantisation);

struct TagHistograms {
  Matrix<float> medians;       ///< (tags, words): H_k. A tag without fonts gets the average.
  std::vector<float> average;  ///< (words)
  Matrix<float> deltas;        ///< (tags, words)
};

TagHistograms tag_histograms(const Dataset& dataset, const Matrix<float>& font_histograms);

/// (tags, words): the chance that a shuffled tag has any word at all whose fonts rank as high as
/// this tag's fonts do in this word. Whole groups of fonts are shuffled, 1,000 times.
Matrix<float> peak_p_values(const Dataset& dataset, const Matrix<float>& font_histograms,
                            std::uint64_t seed);

/// Up to four words with a positive delta and p <= 0.05, highest first.
std::vector<std::size_t> peaks_of(std::span<const float> deltas, std::span<const float> p_values);

}  // namespace glyphsift
