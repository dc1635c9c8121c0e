// Seeded random numbers. The standard library's distributions differ between implementations, so
// the project has its own: SplitMix64 (Steele, Lea and Flood, 2014) and the Box-Muller transform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace glyphsift {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// An independent generator for one font, epoch or restart. It does not advance this one, so
  /// work can be done in any order and on any thread.
  Random stream(std::uint64_t index) const { return Random(mix(mix(state_) ^ (index + step))); }

  std::uint64_t bits() { return mix(state_ += step); }

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// Uniform in 0 to count - 1. The bias of the remainder, count / 2^64, is too small to matter.
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }

  bool chance(double probability) { return uniform() < probability; }

  /// Mean 0, standard deviation 1.
  double normal();

  template <typename Sequence>
  void shuffle(Sequence& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

  /// 0 to count - 1 in random order.
  std::vector<std::size_t> permutation(std::size_t count);

  /// Replaces `chosen` by min(count, population) different numbers below `population`, ascending.
  void choose(std::size_t count, std::size_t population, std::vector<std::size_t>& chosen);

 private:
  static constexpr std::uint64_t step = 0x9E3779B97F4A7C15;

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace glyphsift
