// One curved piece of an outline, between two points with given tangents t0 and t1: a pair of
// quadratics that join midway between their controls, where TrueType needs no point.
//
//   control1 = from + a t0        control2 = to - b t1
//
// The handle lengths a and b are fitted by Gauss-Newton steps on the samples' distances along the
// curve's normal, with each sample's parameter projected anew before every step. A single quadratic
// is the special case in which both handles reach halfway to where the tangents meet.
#pragma once

#include <optional>
#include <span>

#include "data/outline.hpp"

namespace glyphsift::synthesis {

/// A point of a curve with its direction of travel, of length one.
struct Knot {
  Point at;
  Point tangent;
};

struct Arc {
  Point control1, control2;
  bool single = false;  ///< Then both controls are the one quadratic's.
  float error = 0;      ///< The distance of the farthest sample.
};

/// Nothing if the tangents do not meet between the knots.
std::optional<Arc> fit_single_arc(const Knot& from, const Knot& to, std::span<const Point> samples);

/// `samples` run evenly from one knot to the other.
Arc fit_double_arc(const Knot& from, const Knot& to, std::span<const Point> samples);

}  // namespace glyphsift::synthesis
