// t-SNE: van der Maaten and Hinton, "Visualizing data using t-SNE" (2008).
//
// Points are laid out in the plane so that neighbours stay neighbours. Affinities p_ij come from a
// Gaussian around each point, as wide as holds `perplexity` neighbours. In the plane, q_ij is
// proportional to w_ij = 1 / (1 + |y_i - y_j|^2). Gradient descent lowers KL(p || q), whose
// gradient for y_i is 4 sum_j (p_ij - q_ij) w_ij (y_i - y_j).
//
// The start, schedule and step sizes are those of scikit-learn's exact method, but it never stops
// early. Every pair is visited, so time and memory are quadratic: it is meant for up to a few
// thousand points. Nothing is random, since the start is the first two principal components.
#pragma once

#include <cstddef>

#include "core/matrix.hpp"

namespace glyphsift::cluster {

struct TsneOptions {
  double perplexity = 30;   ///< Lowered to a third of the other points, if that is less.
  float exaggeration = 12;  ///< Factor on the affinities in the first 250 iterations.
  std::size_t iterations = 1000;
};

struct TsneResult {
  Matrix<float> positions;  ///< (points, 2)
  double perplexity = 0;    ///< The one that was used.
  double divergence = 0;    ///< KL(p || q) at the end.
};

TsneResult tsne(MatrixView<float> points, const TsneOptions& options = {});

}  // namespace glyphsift::cluster
