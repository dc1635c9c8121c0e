// One training step of the networks that draw letters: forward, backward and Adam.
#include "nn/adam.hpp"
#include "nn/ops.hpp"
#include "synthesis/frame.hpp"
#include "synthesis/generator/network.hpp"
#include "synthesis/post/networks.hpp"
#include "tests/bench/workload.hpp"

namespace glyphsift::bench {
namespace {

using nn::Tape;
using nn::Variable;

/// The number of steps in; every weight at the start, and then the loss of each step, out.
void time_steps(Job& job, nn::Parameters& parameters, FunctionRef<Variable(Tape&)> loss_of) {
  for (const nn::Parameter& parameter : parameters) {
    Matrix<float> values(parameter.shape.rows, parameter.shape.columns());
    parameter.value.download(values.values());
    job.output(values);
  }
  Tape tape(parameters.device(), nn::Mode::training);
  nn::Adam adam(parameters);
  Matrix<float> losses(1, job.number(0));
  std::size_t step = 0;
  job.time(losses.width(), [&] {
    tape.reset();
    const Variable loss = loss_of(tape);
    tape.backward(loss);
    adam.step(1e-5);
    losses(0, step++) = tape.download_scalar(loss);
  });
  job.output(losses);
}

/// Three batches of references and one of targets in.
void post_step(Job& job, std::string_view name) {
  Random random(0);
  nn::Parameters parameters;
  synthesis::post::Network network(name, 3, 1, parameters, &random);
  time_steps(job, parameters, [&](Tape& tape) {
    const auto images = [&](std::size_t index) {
      const MatrixView<float> pixels = job.input<float>(index);
      return tape.input(pixels.values(),
                        {pixels.rows(), 1, synthesis::frame_side, synthesis::frame_side});
    };
    const Variable references[] = {images(0), images(1), images(2)};
    return nn::squared_error(tape, network(tape, references, random), images(3));
  });
}

/// Pictures, their measures, their characters (a row a font), requests (set, character, style), and
/// the counts of characters and styles in; the dropout mask, which is the same in all steps, out.
/// A squared error stands in for the warp's loss, which PyTorch has no op for.
void generator_step(Job& job) {
  synthesis::ReferenceSets sets;
  const auto copy_input = [&](std::size_t index, std::vector<float>& values) {
    values.assign(job.input<float>(index).values().begin(), job.input<float>(index).values().end());
  };
  copy_input(0, sets.pictures);
  copy_input(1, sets.measures);
  const MatrixView<std::uint8_t> characters = job.input<std::uint8_t>(2);
  sets.characters.assign(characters.values().begin(), characters.values().end());
  for (std::size_t set = 1; set <= characters.rows(); ++set)
    sets.offsets.push_back(set * characters.columns());
  const MatrixView<std::uint8_t> asked = job.input<std::uint8_t>(3);
  std::vector<synthesis::Request> requests(asked.rows());
  for (std::size_t i = 0; i < asked.rows(); ++i)
    requests[i] = {asked(i, 0), asked(i, 1), asked(i, 2)};

  Random random(0);
  synthesis::Network network(job.number(1), job.number(2), &random);
  const Matrix<float> targets(requests.size(), synthesis::letter_outputs, 1);
  Tape masking(cpu_device(), nn::Mode::training);
  Random mask = random;
  const Variable ones = masking.input(Matrix<float>(sets.characters.size(), 4 * 4 * 48, 1));
  job.output(masking.download(nn::dropout(masking, ones, 0.2, mask)));
  time_steps(job, network.parameters(), [&](Tape& tape) {
    mask = random;
    const Variable outputs = network.decode(tape, network.encode(tape, sets, 0, mask), requests);
    return nn::squared_error(tape, outputs, tape.input(targets));
  });
}

const Workload step_generator("step-generator", generator_step);
const Workload step_2a("step-2a", [](Job& job) { post_step(job, "2a"); });
const Workload step_2d("step-2d", [](Job& job) { post_step(job, "2d"); });

}  // namespace
}  // namespace glyphsift::bench
