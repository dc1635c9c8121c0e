// Spectral biclustering: Kluger, Basri, Chang and Gerstein, "Spectral biclustering of microarray
// data: coclustering genes and conditions" (2003).
//
// If rows and columns can be reordered into a checkerboard, then the singular vectors of the
// normalised matrix are constant on each group. So the vectors that a step function fits best are
// chosen, the matrix is projected on them, and k-means groups the projected rows and columns.
//
// The steps are scikit-learn's. Departures: the singular vectors are exact, not randomised, and so
// are the step functions; a row or column that is all zeros stays so when normalised, where
// scikit-learn fails; and a small matrix uses as many vectors as it has.
#pragma once

#include <cstdint>
#include <vector>

#include "cluster/kmeans.hpp"
#include "core/matrix.hpp"

namespace glyphsift::cluster {

enum class Normalisation {
  scale,         ///< Divide each entry by the square roots of its row's and its column's sum.
  bistochastic,  ///< Repeat that until all rows have one sum, and all columns another.
  log,           ///< Take logarithms, and remove the means of rows and columns.
};

struct BiclusterOptions {
  std::size_t row_clusters = 3;  ///< Lowered to the number of rows, if that is less.
  std::size_t column_clusters = 3;
  Normalisation normalisation = Normalisation::bistochastic;
  std::size_t components = 6;       ///< Singular vectors to choose from.
  std::size_t best_components = 3;  ///< How many of them to project on.
  std::size_t restarts = 10;        ///< Of k-means.
  std::uint64_t seed = 0;
};

/// A bicluster is the rows of one label and the columns of one label. A label goes unused only
/// when there are fewer different rows, or columns, than clusters.
struct Biclusters {
  std::vector<Label> row_labels;
  std::vector<Label> column_labels;
};

/// The matrix is first shifted up if it has entries below 0, or below 1 for the logarithm.
Matrix<float> normalised(MatrixView<float> matrix, Normalisation normalisation);

Biclusters bicluster(MatrixView<float> matrix, const BiclusterOptions& options = {});

}  // namespace glyphsift::cluster
