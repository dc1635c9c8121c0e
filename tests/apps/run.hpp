// Runs the command inside the test program, as a user would type it.
#pragma once

#include <string>
#include <vector>

namespace glyphsift::testing {

struct Outcome {
  int status = 0;
  std::string results;   ///< Standard output.
  std::string messages;  ///< Standard error.
};

Outcome run(const std::vector<std::string>& words);

inline bool contains(std::string_view text, std::string_view phrase) {
  return text.find(phrase) != std::string_view::npos;
}

}  // namespace glyphsift::testing
