// The network: from a set of reference letters to a style, and from a style to any letter's warp.
//
// The encoder is a DeepSets network, f(mean of g(reference)) (Zaheer et al., 2017), so references
// may be any letters, in any number and order. g reads a reference's picture and measures, and is
// told which character it is by a learned scale and shift. A gate picks the style of templates, and
// the decoder, told the character and that style, gives the warp and the spacing.
#pragma once

#include <span>
#include <vector>

#include "nn/layers.hpp"
#include "synthesis/generator/description.hpp"

namespace glyphsift::synthesis {

/// A letter's outputs are its warp's coefficients, and then how its last three measures differ from
/// the typical ones, in units of measure_spreads.
inline constexpr std::size_t spacing_outputs = measure_count - log_advance;
inline constexpr std::size_t letter_outputs = warp_coefficients + spacing_outputs;

/// The references of one font or of several.
struct ReferenceSets {
  struct Member {
    std::size_t character = 0;
    Letterform form;
    bool has_advance = true;
  };

  /// Adds a set. Nothing tells how large a font's letters are meant to be, so they are scaled to
  /// have together the height that is typical of them. Returns that scale.
  float add(std::vector<Member> members, const Matrix<float>& typical);
  void append(const ReferenceSets& more);

  std::vector<float> pictures;
  std::vector<float> measures;
  std::vector<std::size_t> characters;
  std::vector<std::size_t> offsets = {0};
};

/// A letter to draw.
struct Request {
  std::size_t set = 0;
  std::size_t character = 0;
  std::size_t style = 0;
};

class Network {
 public:
  /// Without a generator all weights start at 0, for a network that is about to be loaded.
  Network(std::size_t characters, std::size_t styles, Random* random);

  nn::Parameters& parameters() { return parameters_; }
  const nn::Parameters& parameters() const { return parameters_; }

  /// One code for each set. `random` serves dropout, in training.
  nn::Variable encode(nn::Tape& tape, const ReferenceSets& sets, double pooled_dropout,
                      Random& random) const;

  /// (sets x styles) logits.
  nn::Variable rate_styles(nn::Tape& tape, const nn::Variable& codes) const;

  /// (requests x letter_outputs).
  nn::Variable decode(nn::Tape& tape, const nn::Variable& codes,
                      std::span<const Request> requests) const;

 private:
  nn::Parameters parameters_;
  std::size_t characters_;
  nn::Convolution strokes_, joints_, parts_;
  nn::Dense picture_, reference_, member_, code_, gate_, spread_, inner_, outer_, output_;
  nn::Variable reference_scales_, reference_shifts_, count_shifts_;
  nn::Variable character_scales_, character_shifts_, style_scales_, template_shifts_;
};

}  // namespace glyphsift::synthesis
