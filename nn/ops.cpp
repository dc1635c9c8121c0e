// Each op is its forward computation, followed by the step that differentiates it.
// dy stands for dloss/dy throughout.
#include "nn/ops.hpp"

#include "nn/operations.hpp"

namespace glyphsift::nn {

Variable dense(Tape& tape, const Variable& x, const Variable& weight, const Variable& bias,
               Activation f) {
  const std::size_t rows = x.shape.rows;
  const std::size_t inputs = x.shape.columns();
  const std::size_t outputs = weight.shape.columns();
  require(weight.shape.rows == inputs && bias.shape.size() == outputs, "dense: shapes must agree");
  Device& device = tape.device();
  const Operations& operations = tape.operations();

  // The product applies the bias and a ReLU itself, while each tile is in registers.
  const bool rectify = f == Activation::relu;
  const Variable y = tape.result({rows, outputs}, x, weight, bias);
  device.multiply({rows, outputs, inputs, as_stored(x.value, inputs),
                   as_stored(weight.value, outputs), y.value, outputs, false, bias.value, rectify});

  // With z = x weight + bias: dweight = x^T dz, dbias = the sum of dz's rows, dx = dz weight^T.
  tape.record(y, [=, &device, &operations](float* dz) {
    if (rectify) operations.activate_backward(f, y.value, dz, {dz}, rows * outputs);
    if (bias.needs_gradient()) operations.add_rows(dz, rows, outputs, bias.gradient->receive());
    if (weight.needs_gradient()) {
      const Destination dweight = weight.gradient->receive();
      device.multiply({inputs, outputs, rows, as_transposed(x.value, inputs),
                       as_stored(dz, outputs), dweight.data, outputs, dweight.accumulate});
    }
    if (x.needs_gradient()) {
      const Destination dx = x.gradient->receive();
      device.multiply({rows, inputs, outputs, as_stored(dz, outputs),
                       as_transposed(weight.value, outputs), dx.data, inputs, dx.accumulate});
    }
  });
  return rectify ? y : activate(tape, y, f);
}

Variable activate(Tape& tape, const Variable& x, Activation f) {
  if (f == Activation::none) return x;
  const Operations& operations = tape.operations();
  const Variable y = tape.result(x.shape, x);
  operations.activate(f, x.value, y.value, x.shape.size());
  tape.record(y, [=, &operations](const float* dy) {
    operations.activate_backward(f, y.value, dy, x.gradient->receive(), x.shape.size());
  });
  return y;
}

Variable pool_sets(Tape& tape, const Variable& x, std::span<const std::size_t> offsets,
                   Pooling pooling) {
  require(!offsets.empty() && offsets.front() == 0 && offsets.back() == x.shape.rows,
          "pool_sets: the sets must cover the rows");
  const Operations& operations = tape.operations();
  const Sets sets{tape.upload(offsets), offsets.size() - 1};
  Shape shape = x.shape;
  shape.rows = sets.count;
  const Variable y = tape.result(shape, x);
  operations.pool(pooling, sets, x.value, shape.columns(), y.value);
  tape.record(y, [=, &operations](const float* dy) {
    operations.pool_backward(pooling, sets, dy, shape.columns(), x.gradient->receive());
  });
  return y;
}

Variable binary_cross_entropy(Tape& tape, const Variable& logits, const Variable& targets) {
  const std::size_t size = logits.shape.size();
  require(size > 0 && targets.shape.size() == size, "binary_cross_entropy: shapes must agree");
  const Operations& operations = tape.operations();
  const Variable loss = tape.result({1, 1}, logits);
  operations.cross_entropy(logits.value, targets.value, size, loss.value);
  // The sigmoid's derivative cancels the logarithm's: dlogit = sigmoid(logit) - target.
  tape.record(loss, [=, &operations](const float* dloss) {
    operations.cross_entropy_backward(logits.value, targets.value, dloss,
                                      logits.gradient->receive(), size);
  });
  return loss;
}

Variable gather_unit_rows(Tape& tape, const std::uint8_t* table, std::size_t columns,
                          std::span<const std::size_t> indices) {
  const Variable y = tape.result({indices.size(), columns});
  tape.operations().gather_unit_rows(table, tape.upload(indices), indices.size(), columns, y.value);
  return y;
}

}  // namespace glyphsift::nn
