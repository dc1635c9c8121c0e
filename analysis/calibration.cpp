#include "analysis/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/statistics.hpp"
#include "core/parallel.hpp"

namespace glyphsift {
namespace {

/// The standard deviations of the Gaussian priors.
constexpr double slope_spread = 0.2;
constexpr double offset_spread = 3;

constexpr double least_slope = 0.1;

/// Maximises the posterior by Newton's method, with steps of limited length.
Calibration fit_line(std::span<const float> logits, std::span<const std::uint8_t> holds,
                     double expected_slope) {
  double slope = expected_slope;
  double offset = 0;
  for (int step = 0; step < 25; ++step) {
    // The gradient g and the Hessian h of the negative log posterior, by (slope, offset).
    double h_ss = 1 / (slope_spread * slope_spread);
    double h_oo = 1 / (offset_spread * offset_spread);
    double h_so = 0;
    double g_s = h_ss * (slope - expected_slope);
    double g_o = h_oo * offset;
    for (std::size_t i = 0; i < logits.size(); ++i) {
      const double z = logits[i];
      const double p = sigmoid(static_cast<float>(slope * z + offset));
      g_s += (p - holds[i]) * z;
      g_o += p - holds[i];
      h_ss += p * (1 - p) * z * z;
      h_so += p * (1 - p) * z;
      h_oo += p * (1 - p);
    }
    const double newton = (h_so * g_o - h_oo * g_s) / (h_ss * h_oo - h_so * h_so);
    const double slope_change = std::max(std::clamp(newton, -0.3, 0.3), least_slope - slope);
    slope += slope_change;
    offset += std::clamp(-(g_o + h_so * slope_change) / h_oo, -1.0, 1.0);
  }
  return {static_cast<float>(slope), static_cast<float>(offset)};
}

}  // namespace

std::vector<Calibration> calibrate(const Matrix<float>& logits, const Matrix<std::uint8_t>& holds) {
  const Matrix<float> logits_by_tag = transposed(logits);
  const Matrix<std::uint8_t> holds_by_tag = transposed(holds);
  std::vector<Calibration> lines(logits.columns());
  double common_slope = 1;
  for (int round = 0; round < 3; ++round) {
    parallel_for(lines.size(), [&](std::size_t tag) {
      lines[tag] = fit_line(logits_by_tag.row(tag), holds_by_tag.row(tag), common_slope);
    });
    common_slope = 0;
    for (const Calibration& line : lines) common_slope += line.slope / lines.size();
  }
  return lines;
}

}  // namespace glyphsift
