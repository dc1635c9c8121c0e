// What a search asks for, and how well a font answers it.
#pragma once

#include <string>
#include <vector>

#include "analysis/library.hpp"

namespace glyphsift {

/// One word of a query. It stands for tags, or for a measured trait.
struct Term {
  std::string word;
  bool negated = false;
  std::vector<std::size_t> tags;
  const TraitWord* trait = nullptr;

  /// The probability that the font is what the term asks for. Several tags count equally.
  double fit(const Profile& profile) const;
};

/// Reads "elegant -stiff" or "art deco, bold". Throws Error for a word that is unknown or
/// ambiguous.
std::vector<Term> parse_query(std::string_view text, const std::vector<std::string>& tags);

/// From -1 to 1: half the cosine of the two fonts' pooled parts, which tells designs apart, and
/// half the correlation of their logits, which holds up better in a picture.
class Likeness {
 public:
  /// `card` tells what the logits of an ordinary font are.
  Likeness(const Profile& example, const ModelCard& card);
  float operator()(const Profile& profile) const;

 private:
  std::vector<float> departures(const Profile& profile) const;

  std::vector<float> ordinary_;
  std::vector<float> embedding_;
  std::vector<float> departures_;
};

}  // namespace glyphsift
