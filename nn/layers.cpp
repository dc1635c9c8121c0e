#include "nn/layers.hpp"

#include <cmath>

#include "nn/ops.hpp"

namespace glyphsift::nn {

Variable add_weight(Parameters& parameters, std::string name, std::size_t inputs,
                    std::size_t outputs, Random* random) {
  if (random == nullptr) return parameters.add(std::move(name), {inputs, outputs});
  const double deviation = std::sqrt(2.0 / static_cast<double>(inputs));
  return parameters.add_normal(std::move(name), {inputs, outputs}, deviation, *random);
}

Dense::Dense(Parameters& parameters, const std::string& name, std::size_t inputs,
             std::size_t outputs, Activation activation, Random* random)
    : weight_(add_weight(parameters, name + ".weight", inputs, outputs, random)),
      bias_(parameters.add(name + ".bias", {1, outputs})),
      activation_(activation) {}

Variable Dense::operator()(Tape& tape, const Variable& x) const {
  return dense(tape, x, weight_, bias_, activation_);
}

}  // namespace glyphsift::nn
