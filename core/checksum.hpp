// XXH64 (Collet), with seed 0: a 64-bit checksum that runs at the speed of memory. It tells that
// bytes have changed by accident; it is no defence against someone who wants them to collide.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace glyphsift {

class Checksum {
 public:
  Checksum();

  /// Adding bytes in several pieces gives the same value as adding them at once.
  Checksum& add(std::span<const std::uint8_t> bytes);
  Checksum& add(std::string_view text);

  std::uint64_t value() const;

  /// The value as 16 hexadecimal digits.
  std::string hex() const;

 private:
  static constexpr std::size_t stripe = 32;

  void consume(const std::uint8_t* stripes, std::size_t count);

  std::array<std::uint64_t, 4> sums_;
  std::array<std::uint8_t, stripe> pending_{};
  std::uint64_t length_ = 0;
};

}  // namespace glyphsift
