#include "sift/sift.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <tuple>

#include "core/error.hpp"
#include "core/isa.hpp"
#include "sift/detector.hpp"

namespace glyphsift::sift {
namespace {

static_assert(descriptor_size == cells * cells * directions);

struct Feature {
  Keypoint keypoint;
  std::array<std::uint8_t, descriptor_size> descriptor;
};

void check(const Options& options) {
  require(options.layers >= 1 && options.layers <= 16, "SIFT needs 1 to 16 layers");
  require(options.sigma >= 0.5F && options.sigma <= 16, "SIFT needs a sigma from 0.5 to 16");
  require(options.contrast_threshold >= 0, "SIFT's contrast threshold must not be negative");
  require(options.edge_threshold > 0, "SIFT's edge threshold must be positive");
}

Keypoint keypoint_in_image(const Octave& octave, const Extremum& extremum, const Frame& frame) {
  const float clockwise = 360 - frame.angle;
  return {(extremum.x + static_cast<float>(octave.window().left)) * octave.pixel_size(),
          (extremum.y + static_cast<float>(octave.window().top)) * octave.pixel_size(),
          2 * extremum.sigma * octave.pixel_size(), clockwise < 360 ? clockwise : 0,
          extremum.response};
}

/// The features that start from candidates in rows `top` to `bottom` - 1.
std::vector<Feature> search_band(const Octave& octave, const Options& options, int top,
                                 int bottom) {
  // Section 3.1: extrema among neighbours in position and scale.
  const std::vector<Sample> candidates = find_candidates(octave, options, top, bottom);

  // Section 4: locate each between the samples, and keep the distinct and well-placed ones.
  std::vector<Extremum> extrema;
  for (const Sample& candidate : candidates) {
    const std::optional<Extremum> found = refine(octave, options, candidate);
    if (found && has_contrast(*found, options) && !lies_on_edge(*found, options)) {
      extrema.push_back(*found);
    }
  }

  // Sections 5 and 6: a keypoint for each strong direction, described in its own frame.
  std::vector<Feature> features;
  const auto describe = kernels<Kernels>().describe;
  for (const Extremum& extremum : extrema) {
    for (const Frame& frame : orient(octave, extremum)) {
      Feature& feature = features.emplace_back();
      feature.keypoint = keypoint_in_image(octave, extremum, frame);
      describe(octave.layer(extremum.sample.layer), frame, feature.descriptor.data());
    }
  }
  return features;
}

/// Two candidates may settle on one extremum, and bands finish in any order.
Features sorted_without_repeats(const std::vector<Feature>& found) {
  std::vector<const Feature*> order;
  order.reserve(found.size());
  for (const Feature& feature : found) order.push_back(&feature);
  const auto key = [](const Feature* feature) {
    const Keypoint& point = feature->keypoint;
    return std::tuple(point.x, point.y, -point.size, point.angle, point.response);
  };
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return key(a) < key(b); });

  Features features;
  for (const Feature* feature : order) {
    if (!features.keypoints.empty() && features.keypoints.back() == feature->keypoint) continue;
    features.keypoints.push_back(feature->keypoint);
    features.descriptors.append(feature->descriptor);
  }
  return features;
}

}  // namespace

Features detect_and_describe(const Image& image, const Options& options, Workspace& workspace) {
  check(options);
  std::vector<Feature> found;
  std::mutex mutex;
  for (Octave octave(image, options, workspace); !octave.exhausted(); octave.halve()) {
    for_each_band(octave.layer(0), [&](int top, int bottom) {
      const std::vector<Feature> features = search_band(octave, options, top, bottom);
      const std::lock_guard lock(mutex);
      found.insert(found.end(), features.begin(), features.end());
    });
  }
  return sorted_without_repeats(found);
}

}  // namespace glyphsift::sift
