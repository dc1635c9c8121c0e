#include "synthesis/tracing/corners.hpp"

#include <algorithm>
#include <numbers>
#include <optional>

namespace glyphsift::synthesis {
namespace {

// The curve is sampled in proportion to the corner radius, so these lengths count samples.
constexpr int samples_per_radius = 8;
constexpr float smoothing = 2;   // The deviation of the Gaussian on the curvature.
constexpr int longest_tail = 3;  // Of a bend, beyond where it passes the threshold.
constexpr int longest_flank = 5;
constexpr int fewest_samples = 24;

constexpr float degree = std::numbers::pi_v<float> / 180;

// An array whose indices wrap around.
template <typename T>
struct Ring {
  std::vector<T> items;
  int size() const { return static_cast<int>(items.size()); }
  T operator[](int index) const {
    while (index < 0) index += size();
    while (index >= size()) index -= size();
    return items[index];
  }
};

// The samples from `first` to `last`.
struct Bend {
  int first, last;
};

struct Corner {
  Bend bend;
  Point tip;
};

// The angle through which the curve turns at each sample, smoothed.
Ring<float> curvature_of(const Ring<Point>& points) {
  Ring<float> turns;
  for (int i = 0; i < points.size(); ++i) {
    const Point in = points[i] - points[i - 1], out = points[i + 1] - points[i];
    turns.items.push_back(std::atan2(cross(in, out), dot(in, out)));
  }
  Ring<float> smoothed{std::vector<float>(turns.size())};
  const int reach = static_cast<int>(3 * smoothing);
  for (int offset = -reach; offset <= reach; ++offset) {
    const float weight = std::exp(-offset * offset / (2 * smoothing * smoothing)) /
                         (smoothing * std::sqrt(360 * degree));
    for (int i = 0; i < turns.size(); ++i) smoothed.items[i] += weight * turns[i + offset];
  }
  return smoothed;
}

// In order, apart from each other, and within one turn around the ring.
std::vector<Bend> find_bends(const Ring<float>& curvature) {
  constexpr float threshold = 1.0f / samples_per_radius;
  const auto flattest = std::min_element(curvature.items.begin(), curvature.items.end(),
                                         [](float a, float b) { return a * a < b * b; });
  const int begin = static_cast<int>(flattest - curvature.items.begin());
  const int end = begin + curvature.size();

  std::vector<Bend> bends;
  for (int i = begin + 1; i < end; ++i) {
    if (std::abs(curvature[i]) < threshold) continue;
    const auto bent = [&, sign = std::copysign(1.0f, curvature[i])](int index) {
      return sign * curvature[index];
    };
    Bend bend{i, i};
    float peak = bent(i);
    while (bend.last + 1 < end && bent(bend.last + 1) >= threshold) {
      peak = std::max(peak, bent(++bend.last));
    }
    i = bend.last;

    const auto falls = [&](int from, int to) {
      return bent(to) < bent(from) && bent(to) > threshold / 4;
    };
    const int earliest = bends.empty() ? begin : bends.back().last + 1;
    for (int step = 0; step < longest_tail; ++step) {
      if (bend.first > earliest && falls(bend.first, bend.first - 1)) --bend.first;
      if (bend.last + 1 < end && falls(bend.last, bend.last + 1)) ++bend.last;
    }
    if (bent(bend.first - 1) + bent(bend.last + 1) < peak) bends.push_back(bend);
  }
  return bends;
}

// Where the flanks meet, if that is close to the bend. `room` is what the neighbours leave of them.
std::optional<Point> tip_of(const Ring<Point>& points, Bend bend, Bend room, float radius) {
  const Point from = points[bend.first], to = points[bend.last];
  const Point in = unit(from - points[std::max(room.first, bend.first - longest_flank)]);
  const Point out = unit(points[std::min(room.last, bend.last + longest_flank)] - to);
  const float sine = cross(in, out);
  if (std::abs(sine) < 1e-3f) return {};
  const float before = cross(to - from, out) / sine, after = cross(in, to - from) / sine;
  if (before < 0 || after < 0) return {};

  const Point tip = from + before * in;
  for (int i = bend.first; i <= bend.last; ++i) {
    if (length(tip - points[i]) < radius) return tip;
  }
  return {};
}

std::vector<Corner> find_corners(const Ring<Point>& points, float radius) {
  const Ring<float> curvature = curvature_of(points);
  const std::vector<Bend> bends = find_bends(curvature);

  std::vector<Corner> corners;
  for (std::size_t b = 0; b < bends.size(); ++b) {
    const Bend bend = bends[b];
    const Bend room{b > 0 ? bends[b - 1].last : bends.back().last - points.size(),
                    b + 1 < bends.size() ? bends[b + 1].first : bends[0].first + points.size()};
    if (const auto tip = tip_of(points, bend, room, radius)) {
      corners.push_back({bend, *tip});
      continue;
    }

    // A blunt end is cut where it has made half of its turn.
    float turn = 0;
    for (int i = bend.first; i <= bend.last; ++i) turn += std::abs(curvature[i]);
    if (turn < 100 * degree || turn > 230 * degree) continue;
    int middle = bend.first;
    for (float made = 0; (made += std::abs(curvature[middle])) < turn / 2;) ++middle;
    const Bend entry{bend.first, middle - 1}, exit{middle + 1, bend.last};
    if (entry.first > entry.last || exit.first > exit.last) continue;
    const auto entry_tip = tip_of(points, entry, {room.first, exit.first}, radius);
    const auto exit_tip = tip_of(points, exit, {entry.last, room.last}, radius);
    if (entry_tip && exit_tip) {
      corners.insert(corners.end(), {{entry, *entry_tip}, {exit, *exit_tip}});
    }
  }
  return corners;
}

void extend_straight(std::vector<Point>& run, Point to, float spacing) {
  const Point from = run.back();
  const int steps = std::max(1, static_cast<int>(std::lround(length(to - from) / spacing)));
  for (int step = 1; step < steps; ++step)
    run.push_back(from + (1.0f * step / steps) * (to - from));
  run.push_back(to);
}

}  // namespace

Boundary sharpen_corners(const Polygon& level, float radius) {
  const float perimeter = perimeter_of(level);
  const int count =
      std::max(fewest_samples, static_cast<int>(perimeter * samples_per_radius / radius));
  Ring<Point> points{resample(level, count)};
  const std::vector<Corner> corners = find_corners(points, radius);

  if (corners.empty()) {
    std::vector<Point>& run = points.items;
    const auto top =
        std::max_element(run.begin(), run.end(), [](Point a, Point b) { return a.y < b.y; });
    std::rotate(run.begin(), top, run.end());
    run.push_back(run.front());
    return {.runs = {run}, .smooth = true};
  }

  Boundary boundary;
  for (std::size_t c = 0; c < corners.size(); ++c) {
    const Corner &from = corners[c], &to = corners[(c + 1) % corners.size()];
    const int last = to.bend.first + (c + 1 == corners.size() ? count : 0);
    std::vector<Point> run{from.tip};
    extend_straight(run, points[from.bend.last], perimeter / count);
    for (int i = from.bend.last + 1; i <= last; ++i) run.push_back(points[i]);
    extend_straight(run, to.tip, perimeter / count);
    boundary.runs.push_back(std::move(run));
  }
  return boundary;
}

}  // namespace glyphsift::synthesis
