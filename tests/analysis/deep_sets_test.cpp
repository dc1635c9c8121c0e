#include "analysis/deep_sets.hpp"

#include "analysis/statistics.hpp"
#include "nn/ops.hpp"
#include "nn/training.hpp"
#include "tests/analysis/torch_losses.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {
namespace {

/// The sequence that make_torch_losses.py also uses.
class Pattern {
 public:
  std::vector<float> next(std::size_t count, double scale) {
    std::vector<float> values;
    for (; values.size() < count; ++index_) {
      values.push_back(((index_ * index_ * 7 + index_ * 31) % 10007 / 5003.0 - 1) * scale);
    }
    return values;
  }

 private:
  std::uint64_t index_ = 0;
};

}  // namespace

TEST_CASE("the paper's network follows PyTorch's loss curve from the same weights") {
  on_each_isa([] {
    DeepSets model(5, nullptr);
    Pattern pattern;
    for (nn::Parameter& each : model.parameters()) {
      each.value.upload(pattern.next(each.shape.size(), 0.2));
    }
    const std::vector<std::size_t> offsets = {0, 3, 10, 11, 23, 28, 37};
    const std::vector<float> parts = pattern.next(37 * 128, 0.15);
    std::vector<float> targets = pattern.next(6 * 5, 1);
    for (float& target : targets) target = target > 0 ? 1 : 0;

    const auto loss = [&](nn::Tape& tape, std::span<const std::size_t>, Random&) {
      const nn::Variable logits = model.logits(tape, tape.input(parts, {37, 128}), offsets);
      return nn::binary_cross_entropy(tape, logits, tape.input(targets, {6, 5}));
    };
    const std::vector<float> losses =
        nn::train(model.parameters(), 1, loss, {.epochs = 40, .peak_rate = 1e-3});
    CHECK(largest_difference(losses, torch_losses) < 5e-4);
    CHECK(losses.back() < losses.front() / 2);
  });
}

TEST_CASE("prediction pools all parts as training would, and importance is the length of g") {
  Random random(1);
  DeepSets model(3, &random);
  Matrix<std::uint8_t> descriptors(700, sift::descriptor_size);
  for (std::uint8_t& value : descriptors.values()) value = random.below(100);
  const PartsView parts{descriptors, {}};

  nn::Tape tape(cpu_device(), nn::Mode::inference);
  const std::vector<std::size_t> rows = random.permutation(700);
  const std::vector<std::size_t> one_set = {0, 700};
  const nn::Variable x = nn::gather_unit_rows(tape, descriptors.data(), 128, rows);
  CHECK(largest_difference(model.judge(parts).logits,
                           tape.download(model.logits(tape, x, one_set)).values()) < 1e-5);

  // The embedding of a set of one part is that part's g(x).
  const std::vector<float> g = model.judge({descriptors.view().slice(555, 1), {}}).embedding;
  CHECK(model.importance(parts)[555] == doctest::Approx(length_of(g)).epsilon(1e-5));

  const auto draw = [&](int seed) { return judge_single_draw(model, parts, Random(seed)).logits; };
  CHECK(draw(1) == draw(1));
  CHECK(draw(1) != draw(2));
}

}  // namespace glyphsift::testing
