#include "nn/training.hpp"

#include "nn/layers.hpp"
#include "nn/ops.hpp"
#include "tests/nn/allocations.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {
namespace {

using namespace nn;

/// Learns whether a set of 40 random rows has a positive first column on average.
class SetLearner {
 public:
  SetLearner()
      : first_(parameters_, "first", 48, 64, Activation::relu, &initial_),
        last_(parameters_, "last", 64, 1, Activation::none, &initial_) {}

  std::vector<float> learn(
      const TrainingOptions& options, FunctionRef<void()> on_step = [] {}) {
    const auto batch_loss = [&](Tape& tape, std::span<const std::size_t> examples, Random& random) {
      on_step();
      rows_.clear();
      targets_.clear();
      offsets_.assign(1, 0);
      for (const std::size_t example : examples) {
        for (int i = 0; i < 40 * 48; ++i) {
          rows_.push_back(random.uniform(-1, 1) + (i % 48 == 0 ? example % 2 : 0));
        }
        offsets_.push_back(offsets_.back() + 40);
        targets_.push_back(example % 2);
      }
      const Variable hidden = first_(tape, tape.input(rows_, {offsets_.back(), 48}));
      return binary_cross_entropy(tape,
                                  last_(tape, pool_sets(tape, hidden, offsets_, Pooling::mean)),
                                  tape.input(targets_, {examples.size(), 1}));
    };
    return train(parameters_, 70, batch_loss, options);
  }

  std::vector<float> weights() {
    std::vector<float> values(parameters_.begin()->value.size());
    parameters_.begin()->value.download(values);
    return values;
  }

 private:
  Parameters parameters_;
  Random initial_{1};
  Dense first_, last_;
  std::vector<float> rows_, targets_;
  std::vector<std::size_t> offsets_;
};

const TrainingOptions quick = {.epochs = 12, .batch_size = 16, .peak_rate = 0.03};

}  // namespace

TEST_CASE("training learns, and gives the same bits on any number of threads") {
  SetLearner alone, together;
  std::vector<float> losses;
  with_threads(1, [&] { losses = alone.learn(quick); });
  with_threads(3, [&] { CHECK(together.learn(quick) == losses); });
  CHECK(losses.back() < losses.front() / 5);
  CHECK(alone.weights() == together.weights());
}

TEST_CASE("no training step after the first allocates") {
  std::vector<std::size_t> counts;
  counts.reserve(100);
  SetLearner().learn(quick, [&] { counts.push_back(allocations_so_far()); });
  CHECK(counts[1] > counts[0]);
  for (std::size_t step = 1; step + 1 < counts.size(); ++step) {
    const bool ends_epoch = step % 5 == 4;  // Then the next order of examples is drawn.
    if (!ends_epoch) CHECK(counts[step + 1] == counts[step]);
  }
}

TEST_CASE("a run that is stopped resumes to the same bits, unless a setting has changed") {
  SetLearner unbroken;
  const std::vector<float> losses = unbroken.learn(quick);

  const TemporaryFolder folder;
  TrainingOptions options = quick;
  options.checkpoint = {folder / "run", "data"};
  options.seconds_between_checkpoints = 0;
  int steps = 0;
  check_error("stopped", [&] {
    SetLearner().learn(options, [&] {
      if (++steps == 38) throw Error("stopped");
    });
  });

  SetLearner resumed;
  steps = 0;
  CHECK(resumed.learn(options, [&] { ++steps; }) == losses);
  CHECK(steps == 60 - 35);
  CHECK(resumed.weights() == unbroken.weights());

  options.peak_rate /= 2;
  steps = 0;
  SetLearner().learn(options, [&] { ++steps; });
  CHECK(steps == 60);
}

}  // namespace glyphsift::testing
