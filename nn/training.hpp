// The one training loop: shuffled minibatches, Adam, a one-cycle learning rate, checkpoints.
//
// Every epoch draws from its own random stream. A run that resumes from a checkpoint therefore
// ends with the same bytes as one that was never stopped.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/checkpoint.hpp"
#include "core/function_ref.hpp"
#include "nn/adam.hpp"

namespace glyphsift::nn {

struct TrainingOptions {
  std::size_t epochs = 100;
  std::size_t batch_size = 32;
  double peak_rate = 2e-3;
  AdamOptions adam;
  std::uint64_t seed = 0;
  std::string label = "Training";  ///< For the progress bar.

  /// The caller's fingerprint covers the examples and the network; the loop adds these options.
  Checkpoint checkpoint;
  double seconds_between_checkpoints = 10;

  /// Called after each epoch, with the number of epochs done.
  std::function<void(std::size_t)> after_epoch;
};

/// Builds the loss of one minibatch on the tape. Any randomness must come from `random`.
using BatchLoss =
    FunctionRef<Variable(Tape& tape, std::span<const std::size_t> examples, Random& random)>;

/// Trains on the examples 0 to example_count - 1, and returns the mean loss of each epoch.
std::vector<float> train(Parameters& parameters, std::size_t example_count, BatchLoss batch_loss,
                         const TrainingOptions& options);

/// The learning rate as a share of its peak, at `progress` from 0 to 1: along cosines up from 1/25
/// in the first 30% of training, and then down to nearly 0 (Smith and Topin, 2019).
double one_cycle(double progress);

}  // namespace glyphsift::nn
