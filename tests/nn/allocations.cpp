// Replaces the global operator new of the test program with one that counts.
#include "tests/nn/allocations.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> count = 0;

void* allocate(std::size_t bytes, std::size_t alignment) {
  ++count;
  void* address = nullptr;
  if (::posix_memalign(&address, alignment, bytes) != 0) throw std::bad_alloc();
  return address;
}

}  // namespace

std::size_t glyphsift::testing::allocations_so_far() { return count; }

void* operator new(std::size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
  return std::malloc(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* address) noexcept { std::free(address); }
void operator delete(void* address, std::size_t /*bytes*/) noexcept { std::free(address); }
void operator delete(void* address, std::align_val_t /*alignment*/) noexcept { std::free(address); }
void operator delete(void* address, std::size_t /*bytes*/, std::align_val_t /*unused*/) noexcept {
  std::free(address);
}
