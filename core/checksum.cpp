#include "core/checksum.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace glyphsift {
namespace {

constexpr std::uint64_t prime1 = 0x9E3779B185EBCA87;
constexpr std::uint64_t prime2 = 0xC2B2AE3D27D4EB4F;
constexpr std::uint64_t prime3 = 0x165667B19E3779F9;
constexpr std::uint64_t prime4 = 0x85EBCA77C2B2AE63;
constexpr std::uint64_t prime5 = 0x27D4EB2F165667C5;

template <typename Word>
std::uint64_t read(const std::uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

std::uint64_t absorb(std::uint64_t sum, std::uint64_t word) {
  return std::rotl(sum + word * prime2, 31) * prime1;
}

}  // namespace

Checksum::Checksum() : sums_{prime1 + prime2, prime2, 0, 0 - prime1} {}

void Checksum::consume(const std::uint8_t* stripes, std::size_t count) {
  auto sums = sums_;  // A local copy cannot alias the bytes, so it stays in registers.
  for (; count > 0; --count, stripes += stripe) {
    for (std::size_t i = 0; i < 4; ++i) {
      sums[i] = absorb(sums[i], read<std::uint64_t>(stripes + 8 * i));
    }
  }
  sums_ = sums;
}

Checksum& Checksum::add(std::span<const std::uint8_t> bytes) {
  const std::size_t waiting = length_ % stripe;
  const std::size_t filling = std::min(bytes.size(), stripe - waiting);
  std::copy_n(bytes.begin(), filling, pending_.begin() + waiting);
  length_ += bytes.size();
  if (waiting + filling < stripe) return *this;
  consume(pending_.data(), 1);
  bytes = bytes.subspan(filling);
  consume(bytes.data(), bytes.size() / stripe);
  bytes = bytes.last(bytes.size() % stripe);
  std::copy(bytes.begin(), bytes.end(), pending_.begin());
  return *this;
}

Checksum& Checksum::add(std::string_view text) {
  return add({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

std::uint64_t Checksum::value() const {
  std::uint64_t hash = prime5;
  if (length_ >= stripe) {
    hash = std::rotl(sums_[0], 1) + std::rotl(sums_[1], 7) + std::rotl(sums_[2], 12) +
           std::rotl(sums_[3], 18);
    for (const std::uint64_t sum : sums_) hash = (hash ^ absorb(0, sum)) * prime1 + prime4;
  }
  hash += length_;
  const std::uint8_t* next = pending_.data();
  const std::uint8_t* end = next + length_ % stripe;
  for (; end - next >= 8; next += 8) {
    hash = std::rotl(hash ^ absorb(0, read<std::uint64_t>(next)), 27) * prime1 + prime4;
  }
  for (; end - next >= 4; next += 4) {
    hash = std::rotl(hash ^ read<std::uint32_t>(next) * prime1, 23) * prime2 + prime3;
  }
  for (; next < end; ++next) hash = std::rotl(hash ^ *next * prime5, 11) * prime1;
  hash = (hash ^ hash >> 33) * prime2;
  hash = (hash ^ hash >> 29) * prime3;
  return hash ^ hash >> 32;
}

std::string Checksum::hex() const {
  const std::uint64_t hash = value();
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[hash >> shift & 15];
  return digits;
}

}  // namespace glyphsift
