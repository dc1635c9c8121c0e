// Choosing an instruction set at run time.
//
// A module keeps its inner loops in one file, kernels.cpp, written against core/simd.hpp. The build
// compiles that file once per instruction set, and each copy exports one table of function
// pointers by specialising compiled_for(). Callers reach the right copy through kernels<Table>().
#pragma once

namespace glyphsift {

enum class Isa {
  plain,     ///< Arrays of floats in standard C++, for any compiler.
  baseline,  ///< The 128-bit vectors that every CPU of the architecture has: SSE2, or NEON.
  avx2,
  avx512,
};

constexpr Isa every_isa[] = {Isa::plain, Isa::baseline, Isa::avx2, Isa::avx512};

const char* name_of(Isa isa);

/// Whether this build has kernels for `isa` and this CPU can run them.
bool is_available(Isa isa);

/// The widest available set, unless the environment variable GLYPHSIFT_ISA or set_isa() names one.
Isa active_isa();

/// Throws Error if `isa` is not available.
void set_isa(Isa isa);

template <typename Table, Isa>
const Table& compiled_for();

template <typename Table>
const Table& kernels() {
  switch (active_isa()) {
#if defined(__GNUC__) && defined(__x86_64__)
    case Isa::avx512:
      return compiled_for<Table, Isa::avx512>();
    case Isa::avx2:
      return compiled_for<Table, Isa::avx2>();
#endif
#if defined(__GNUC__)
    case Isa::baseline:
      return compiled_for<Table, Isa::baseline>();
#endif
    default:
      return compiled_for<Table, Isa::plain>();
  }
}

}  // namespace glyphsift
