// The one gradient checker: autodiff against central differences.
#pragma once

#include <algorithm>
#include <cmath>

#include "nn/ops.hpp"
#include "nn/parameters.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {

/// The largest error over every element of every parameter, relative to the largest gradient of
/// that parameter. The function may return any shape: it is reduced to sum(c * y) with fixed random
/// c, so that each output counts differently. Keep its inputs further than `step` from any kink.
inline double gradient_error(nn::Parameters& parameters,
                             FunctionRef<nn::Variable(nn::Tape&)> function, float step = 1e-2F) {
  nn::Tape tape(parameters.device(), nn::Mode::training);
  const auto evaluate = [&] {
    tape.reset();
    nn::Variable y = function(tape);
    y.shape = {1, y.shape.size()};
    Random random(7);
    const nn::Variable factors = tape.input(random_matrix(y.shape.size(), 1, random));
    return nn::dense(tape, y, factors, tape.input(Matrix<float>(1, 1)));
  };
  for (nn::Parameter& parameter : parameters) parameter.gradient.written = false;
  tape.backward(evaluate());

  double worst = 0;
  for (nn::Parameter& parameter : parameters) {
    REQUIRE_MESSAGE(parameter.gradient.written, parameter.name);
    std::vector<float> values(parameter.shape.size());
    std::vector<float> gradient(values.size());
    std::vector<double> differences;
    parameter.value.download(values);
    parameter.gradient_storage.download(gradient);
    double scale = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto loss_at = [&](float value) -> double {
        parameter.value.upload({&value, 1}, i);
        return tape.download_scalar(evaluate());
      };
      differences.push_back((loss_at(values[i] + step) - loss_at(values[i] - step)) / (2 * step));
      parameter.value.upload({&values[i], 1}, i);
      scale = std::max(scale, std::abs(differences.back()));
    }
    REQUIRE_MESSAGE(scale > 0, parameter.name);
    worst = std::max(worst, largest_difference(gradient, differences) / scale);
  }
  return worst;
}

}  // namespace glyphsift::testing
