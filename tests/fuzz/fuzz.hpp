// Each fuzzer defines two functions. An Error is a right answer to any input; a crash, a hang, a
// sanitizer's report or any other exception is a finding.
#pragma once

#include "core/files.hpp"

namespace glyphsift::fuzz {

/// Puts a few sound inputs into the folder, for libFuzzer to start from.
void write_seeds(const Path& folder);

void read(Bytes input);

}  // namespace glyphsift::fuzz
