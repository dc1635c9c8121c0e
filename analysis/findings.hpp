// What the tags' histograms show when they are compared (sections 5.1 to 5.3).
#pragma once

#include <vector>

#include "analysis/histograms.hpp"

namespace glyphsift {

/// One bicluster: words that run high, or low, in the same tags.
struct Block {
  std::vector<std::size_t> words;  ///< Highest mean delta first.
  std::vector<std::size_t> tags;   ///< Likewise.
  std::size_t first_row = 0;       ///< Its corner in the reordered matrix.
  std::size_t first_column = 0;
  float mean_delta = 0;
};

/// The words x tags matrix of deltas, reordered by spectral biclustering (figure 6).
struct Checkerboard {
  std::vector<std::size_t> word_order;
  std::vector<std::size_t> tag_order;
  std::vector<Block> blocks;  ///< Highest mean delta first.
};

/// t-SNE of the histograms of the 150 most frequent tags (figure 7).
struct TagMap {
  std::vector<std::size_t> tags;  ///< Most frequent first.
  Matrix<float> positions;        ///< (tags, 2)
};

struct TagPair {
  std::size_t first = 0;
  std::size_t second = 0;
  float similarity = 0;  ///< The cosine of their delta histograms.
  float overlap = 0;     ///< Fonts with both tags, over fonts with either.
};

struct Findings {
  TagHistograms histograms;
  Matrix<float> p_values;                       ///< (tags, words)
  std::vector<std::vector<std::size_t>> peaks;  ///< For each tag.
  Checkerboard checkerboard;
  TagMap map;

  /// Most similar first (figure 8). No tag is in two pairs, or paired with its own parent.
  std::vector<TagPair> pairs;

  /// For each tag, up to five of its fonts from different groups, the most typical first.
  std::vector<FontList> examples;
};

Findings draw_findings(const Dataset& dataset, const VisualWords& words, std::uint64_t seed);

}  // namespace glyphsift
