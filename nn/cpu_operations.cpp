// The CPU's operations: each cuts its arrays into fixed pieces and gives them to the kernels.
#include "core/isa.hpp"
#include "core/parallel.hpp"
#include "nn/kernels.hpp"
#include "nn/operations.hpp"

namespace glyphsift::nn {
namespace {

/// Floats per piece of an element-wise operation: enough to be worth waking a thread.
constexpr std::size_t piece = 8192;

const Kernels& kernel() { return kernels<Kernels>(); }

Destination operator+(Destination destination, std::size_t offset) {
  return {destination.data + offset, destination.accumulate};
}

float weight_of(Pooling pooling, std::size_t set_size) {
  return pooling == Pooling::mean && set_size > 0 ? 1.0F / static_cast<float>(set_size) : 1.0F;
}

class CpuOperations final : public Operations {
 public:
  void activate(Activation f, const float* x, float* y, std::size_t size) const override {
    parallel_chunks(size, piece, [&](std::size_t begin, std::size_t end) {
      kernel().activate(f, x + begin, y + begin, end - begin);
    });
  }

  void activate_backward(Activation f, const float* y, const float* dy, Destination dx,
                         std::size_t size) const override {
    parallel_chunks(size, piece, [&](std::size_t begin, std::size_t end) {
      kernel().activate_backward(f, y + begin, dy + begin, dx + begin, end - begin);
    });
  }

  void add_rows(const float* x, std::size_t rows, std::size_t columns,
                Destination total) const override {
    // Cut by columns, so that each sum stays on one thread.
    const std::size_t band = rows * columns > piece ? 64 : columns;
    parallel_chunks(columns, band, [&](std::size_t begin, std::size_t end) {
      kernel().add_rows(x + begin, rows, end - begin, columns, 1, total + begin);
    });
  }

  void pool(Pooling pooling, Sets sets, const float* x, std::size_t columns,
            float* y) const override {
    const auto pool_set = [&](std::size_t set) {
      const std::size_t rows = sets.offsets[set + 1] - sets.offsets[set];
      kernel().add_rows(x + sets.offsets[set] * columns, rows, columns, columns,
                        weight_of(pooling, rows), {y + set * columns});
    };
    parallel_for(sets.count, pool_set, Schedule::even);
  }

  void pool_backward(Pooling pooling, Sets sets, const float* dy, std::size_t columns,
                     Destination dx) const override {
    const auto spread_set = [&](std::size_t set) {
      const std::size_t rows = sets.offsets[set + 1] - sets.offsets[set];
      kernel().repeat_row(dy + set * columns, rows, columns, weight_of(pooling, rows),
                          dx + sets.offsets[set] * columns);
    };
    parallel_for(sets.count, spread_set, Schedule::even);
  }

  void cross_entropy(const float* logits, const float* targets, std::size_t size,
                     float* loss) const override {
    *loss = kernel().cross_entropy(logits, targets, size) / static_cast<float>(size);
  }

  void cross_entropy_backward(const float* logits, const float* targets, const float* dloss,
                              Destination dlogits, std::size_t size) const override {
    const float scale = *dloss / static_cast<float>(size);
    parallel_chunks(size, piece, [&](std::size_t begin, std::size_t end) {
      kernel().cross_entropy_backward(logits + begin, targets + begin, scale, dlogits + begin,
                                      end - begin);
    });
  }

  void gather_unit_rows(const std::uint8_t* table, const std::size_t* indices, std::size_t count,
                        std::size_t columns, float* y) const override {
    parallel_chunks(count, 64, [&](std::size_t begin, std::size_t end) {
      kernel().gather_unit_rows(table, indices + begin, end - begin, columns, y + begin * columns);
    });
  }

  void adam(const AdamStep& step, const float* gradient, float* mean, float* mean_square,
            float* value, std::size_t size) const override {
    parallel_chunks(size, piece, [&](std::size_t begin, std::size_t end) {
      kernel().adam(step, gradient + begin, mean + begin, mean_square + begin, value + begin,
                    end - begin);
    });
  }
};

}  // namespace

const Operations& operations_of(Device& device) {
  require(&device == &cpu_device(), "nn has no operations for this device");
  static const CpuOperations operations;
  return operations;
}

}  // namespace glyphsift::nn
