#pragma once

#include <cstddef>
#include <vector>

#include "core/device.hpp"

namespace glyphsift::nn {

/// Memory that is handed out by moving a mark forward, and taken back all at once. Its blocks are
/// kept, so a repeat of the same requests allocates nothing and gets the same addresses.
class Arena {
 public:
  explicit Arena(Device& device) : device_(&device) {}

  /// Starts on a cache line.
  void* take(std::size_t bytes);
  void rewind();

 private:
  Device* device_;
  std::vector<Buffer<std::byte>> blocks_;
  std::size_t block_ = 0;
  std::size_t used_ = 0;  ///< Of the current block.
};

}  // namespace glyphsift::nn
