// The workloads of core, sift and cluster.
#include <algorithm>

#include "cluster/bicluster.hpp"
#include "cluster/kmeans.hpp"
#include "cluster/tsne.hpp"
#include "core/multiply.hpp"
#include "core/parallel.hpp"
#include "sift/sift.hpp"
#include "tests/bench/workload.hpp"

namespace glyphsift::bench {
namespace {

/// A square matrix in; nothing out.
void square(Job& job) {
  job.time(10, [&] { multiply(job.input<float>(0), job.input<float>(0)); });
}

/// Images in; for each, its keypoints (x, y, size, angle) and descriptors out.
void features(Job& job) {
  std::vector<Image> images;
  for (std::size_t i = 0; i < job.input_count(); ++i)
    images.emplace_back(job.input<std::uint8_t>(i));
  std::vector<sift::Features> found(images.size());
  job.time(3, [&] {
    parallel_for(images.size(),
                 [&](std::size_t i) { found[i] = sift::detect_and_describe(images[i]); });
  });
  for (const sift::Features& each : found) {
    Matrix<float> places(0, 4);
    for (const sift::Keypoint& point : each.keypoints) {
      const float place[] = {point.x, point.y, point.size, point.angle};
      places.append(place);
    }
    job.output(places);
    job.output(each.descriptors);
  }
}

void output_centres(Job& job, const cluster::KMeansOptions& options) {
  cluster::KMeansResult result;
  job.time(1, [&] { result = cluster::kmeans(job.input<std::uint8_t>(0), options); });
  job.output(result.centres);
}

/// Points and the number of clusters in; centres out.
void kmeans(Job& job) { output_centres(job, {.clusters = job.number(0)}); }

/// Points, initial centres and the number of rounds in; centres out.
void lloyd(Job& job) {
  output_centres(job, {.clusters = job.input<float>(1).rows(),
                       .most_rounds = job.number(0),
                       .tolerance = 0,
                       .least_gain = 0,
                       .initial_centres = Matrix<float>(job.input<float>(1))});
}

/// A matrix and the numbers of row and column clusters in; the two lists of labels out.
void bicluster(Job& job) {
  cluster::Biclusters found;
  job.time(3, [&] {
    found = cluster::bicluster(job.input<float>(0), {job.number(0), job.number(1)});
  });
  for (const std::vector<cluster::Label>& labels : {found.row_labels, found.column_labels}) {
    Matrix<float> row(1, labels.size());
    std::copy(labels.begin(), labels.end(), row.data());
    job.output(row);
  }
}

/// Points in; their positions out.
void tsne(Job& job) {
  cluster::TsneResult result;
  job.time(3, [&] { result = cluster::tsne(job.input<float>(0)); });
  job.output(result.positions);
}

const Workload workloads[] = {{"square", square}, {"sift", features},       {"kmeans", kmeans},
                              {"lloyd", lloyd},   {"bicluster", bicluster}, {"tsne", tsne}};

}  // namespace
}  // namespace glyphsift::bench
