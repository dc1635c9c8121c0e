// The cheapest chain of lines and arcs along a boundary, as a shortest path over candidate knots.
//
// A piece costs the points that TrueType stores for it (a line 1, a quadratic 2, a pair 3) plus a
// fraction for its error. Neighbours share the tangent at their knot, so the chain is smooth except
// at corners. No arc may pass an extreme in x or y, which puts a knot on each. Afterwards, lines
// that are all but level or upright are made exactly so, and the arcs beside them follow.
#pragma once

#include "synthesis/tracing.hpp"
#include "synthesis/tracing/corners.hpp"

namespace glyphsift::synthesis {

Contour fit_contour(const Boundary& boundary, const TraceOptions& options);

}  // namespace glyphsift::synthesis
