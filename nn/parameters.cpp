#include "nn/parameters.hpp"

#include "core/tensor_file.hpp"

namespace glyphsift::nn {

Variable Parameters::add(std::string name, Shape shape) {
  parameters_.push_back({std::move(name), shape, Buffer<float>(*device_, shape.size()),
                         Buffer<float>(*device_, shape.size())});
  Parameter& parameter = parameters_.back();
  parameter.gradient.data = parameter.gradient_storage.data();
  return {shape, parameter.value.data(), &parameter.gradient};
}

Variable Parameters::add(std::string name, Shape shape, std::span<const float> values) {
  require(values.size() == shape.size(), "Parameters::add: the values must fill the shape");
  const Variable variable = add(std::move(name), shape);
  parameters_.back().value.upload(values);
  return variable;
}

Variable Parameters::add_normal(std::string name, Shape shape, double deviation, Random& random) {
  std::vector<float> values(shape.size());
  for (float& value : values) value = static_cast<float>(deviation * random.normal());
  return add(std::move(name), shape, values);
}

std::size_t Parameters::size() const {
  std::size_t total = 0;
  for (const Parameter& parameter : parameters_) total += parameter.shape.size();
  return total;
}

void Parameters::save(TensorWriter& file) const {
  for (const Parameter& each : parameters_) save_buffer(file, each.name, each.shape, each.value);
}

void Parameters::load(const TensorFile& file) {
  for (Parameter& each : parameters_) load_buffer(file, each.name, each.shape, each.value);
}

void save_buffer(TensorWriter& file, std::string_view name, Shape shape,
                 const Buffer<float>& buffer) {
  Matrix<float> values(shape.rows, shape.columns());
  buffer.download(values.values());
  file.add(name, values);
}

void load_buffer(const TensorFile& file, std::string_view name, Shape shape,
                 Buffer<float>& buffer) {
  buffer.upload(file.matrix<float>(name, shape.rows, shape.columns()).values());
}

}  // namespace glyphsift::nn
