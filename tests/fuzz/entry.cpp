#include "core/error.hpp"
#include "tests/fuzz/fuzz.hpp"

// NOLINTBEGIN(readability-identifier-naming)

/// The first argument is the folder of inputs, unless one input is being run again.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  if (*count > 1 && std::filesystem::is_directory((*arguments)[1])) {
    glyphsift::fuzz::write_seeds((*arguments)[1]);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    glyphsift::fuzz::read({bytes, size});
  } catch (const glyphsift::Error&) {
    return 0;
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming)
