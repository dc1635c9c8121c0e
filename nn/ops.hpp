// The differentiable ops. They are coarse, so that a step is a few large device operations.
#pragma once

#include <cstdint>
#include <span>

#include "nn/tape.hpp"

namespace glyphsift::nn {

/// f(x weight + bias), for x (rows x inputs), weight (inputs x outputs) and bias (1 x outputs).
Variable dense(Tape& tape, const Variable& x, const Variable& weight, const Variable& bias,
               Activation f = Activation::none);

/// f of every element.
Variable activate(Tape& tape, const Variable& x, Activation f);

/// One row for each set of rows of x. Set s is the rows offsets[s] to offsets[s + 1] - 1, so sets
/// may be of any size and need no padding. An empty set gives zeros.
Variable pool_sets(Tape& tape, const Variable& x, std::span<const std::size_t> offsets,
                   Pooling pooling);

/// The mean over all elements of the cross-entropy between sigmoid(logits) and targets in [0, 1].
Variable binary_cross_entropy(Tape& tape, const Variable& logits, const Variable& targets);

/// A constant: the rows at `indices` of a table of bytes, each scaled to length 1. The table stays
/// on the device (see Mirror), so a batch costs only its indices.
Variable gather_unit_rows(Tape& tape, const std::uint8_t* table, std::size_t columns,
                          std::span<const std::size_t> indices);

}  // namespace glyphsift::nn
