// The paper's last experiment (section 5.4): a residual CNN that sees whole letters instead of
// their parts. It shows what the parts cost in accuracy. It cannot say where an impression comes
// from.
//
//     64 x 64 letter - conv 32 (8 x 8, stride 4) - ReLU - block - conv 64 (stride 2) - ReLU - block
//                    - conv 128 (stride 2) - ReLU - block - mean - dense - sigmoid
//     block(x) = ReLU(x + conv(ReLU(conv(x))))                              (He et al., 2016)
//
// Convolutions are 3 x 3 unless stated. Batch normalisation follows each, and the mean of the
// pixels. The mean is over the pixels and the letters of a font: a few random letters in training,
// and all of them in prediction.
//
// Departures: the paper uses ResNet-50, which has 50 layers and some 24 million weights in
// bottleneck blocks, and usually sees 224 x 224 pixels. To train on a CPU, this has 10 layers and
// half a million weights in plain blocks, sees capitals 36 pixels tall, and starts from random
// weights. Expect it to score below a ResNet-50.
#pragma once

#include <span>
#include <string>

#include "core/checkpoint.hpp"
#include "core/matrix.hpp"
#include "data/source.hpp"

namespace glyphsift {

struct WholeImageOptions {
  std::size_t epochs = 40;
  std::uint64_t seed = 0;
  std::string label = "Training the CNN";

  /// Its fingerprint must cover the fonts, their targets and the choice of training fonts.
  Checkpoint checkpoint;
};

/// Trains on the `training` fonts and returns scores from 0 to 1 (test fonts x tags). `targets` is
/// (fonts x tags), from 0 to 1. Throws Error if one of these fonts cannot be drawn.
Matrix<float> score_by_whole_images(std::span<const Source> fonts, MatrixView<float> targets,
                                    std::span<const std::size_t> training,
                                    std::span<const std::size_t> test,
                                    const WholeImageOptions& options = {});

}  // namespace glyphsift
