// The differentiable ops. They are coarse, so that a step is a few large device operations.
#pragma once

#include <cstdint>
#include <span>

#include "core/random.hpp"
#include "nn/tape.hpp"

namespace glyphsift::nn {

/// f(x weight + bias), for x (rows x inputs), weight (inputs x outputs) and bias (1 x outputs).
Variable dense(Tape& tape, const Variable& x, const Variable& weight, const Variable& bias,
               Activation f = Activation::none);

/// f of every element.
Variable activate(Tape& tape, const Variable& x, Activation f);

/// a + b, of one size.
Variable add(Tape& tape, const Variable& a, const Variable& b);

/// The channels of all the parts, side by side in each pixel. Their shapes must otherwise agree.
Variable concatenate(Tape& tape, std::span<const Variable> parts);

/// The same numbers and gradient, seen in another shape of the same size.
Variable reshape(const Variable& x, Shape shape);

/// The rows of x at `indices`, which may repeat: an embedding if x is a parameter.
Variable gather_rows(Tape& tape, const Variable& x, std::span<const std::size_t> indices);

/// x (1 + scale) + shift, so that zeros change nothing. Scale and shift hold a value for each
/// channel, in one row for each row of x (Perez et al., "FiLM", 2018) or in a single row for all.
Variable scale_and_shift(Tape& tape, const Variable& x, const Variable& scale,
                         const Variable& shift);

/// Each channel moved to mean 0 and scaled to variance 1 over all rows and pixels (Ioffe and
/// Szegedy, "Batch normalization", 2015). Training also updates the running averages in `mean` and
/// `variance` (1 x channels), and inference uses those instead of the batch's own.
Variable normalise(Tape& tape, const Variable& x, const Variable& mean, const Variable& variance);

/// In training, sets a share `rate` of the elements to 0 and divides the rest by 1 - rate.
Variable dropout(Tape& tape, const Variable& x, double rate, Random& random);

/// One row for each set of rows of x. Set s is the rows offsets[s] to offsets[s + 1] - 1, so sets
/// may be of any size and need no padding. An empty set gives zeros.
Variable pool_sets(Tape& tape, const Variable& x, std::span<const std::size_t> offsets,
                   Pooling pooling);

/// The mean over all elements of the cross-entropy between sigmoid(logits) and targets in [0, 1].
Variable binary_cross_entropy(Tape& tape, const Variable& logits, const Variable& targets);

/// The mean over all elements of (y - targets)^2.
Variable squared_error(Tape& tape, const Variable& y, const Variable& targets);

/// A constant: the rows at `indices` of a table of bytes, each scaled to length 1. The table stays
/// on the device (see Mirror), so a batch costs only its indices.
Variable gather_unit_rows(Tape& tape, const std::uint8_t* table, std::size_t columns,
                          std::span<const std::size_t> indices);

}  // namespace glyphsift::nn
