// The vector type of the kernels: `Floats` and `Ints` hold `lanes` values each and have the usual
// arithmetic operators, with scalars too. A comparison gives a mask: Ints of all ones or all zeros.
//
// Only a kernels.cpp includes this file, and it is the only place with conditionals on the
// instruction set. Everything has internal linkage, because the linker keeps a single copy of an
// inline function and could hand AVX code to a CPU without AVX. For the same reason kernels use
// nothing from std:: that is a template or inline; scalar stand-ins are in this file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/isa.hpp"

#if defined(GLYPHSIFT_PLAIN_ARRAYS)
#include <cmath>
#elif defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__GNUC__)
#define GLYPHSIFT_INLINE [[gnu::always_inline]] inline
#define GLYPHSIFT_UNROLL _Pragma("GCC unroll 64")
// For a loop whose length may be unknown.
#define GLYPHSIFT_UNROLL_SOME _Pragma("GCC unroll 6")
// For a short loop that should become one vector operation: unrolled first, it often stays scalar.
#define GLYPHSIFT_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define GLYPHSIFT_INLINE inline
#define GLYPHSIFT_UNROLL
#define GLYPHSIFT_UNROLL_SOME
#define GLYPHSIFT_KEEP_LOOP
#endif

namespace glyphsift::simd {
namespace {

// The plain arrays are as wide as the widest vector, so every machine tests that width.
#if defined(GLYPHSIFT_PLAIN_ARRAYS)
inline constexpr Isa isa = Isa::plain;
inline constexpr int lanes = 16, registers = 16;
#elif defined(__AVX512F__)
inline constexpr Isa isa = Isa::avx512;
inline constexpr int lanes = 16, registers = 32;
#elif defined(__AVX2__)
inline constexpr Isa isa = Isa::avx2;
inline constexpr int lanes = 8, registers = 16;
#elif defined(__aarch64__)
inline constexpr Isa isa = Isa::baseline;
inline constexpr int lanes = 4, registers = 32;
#else
inline constexpr Isa isa = Isa::baseline;
inline constexpr int lanes = 4, registers = 16;
#endif

// ---- What differs between instruction sets ----

#if defined(GLYPHSIFT_PLAIN_ARRAYS)

template <typename T>
struct Array {
  T lane[lanes];

  Array() = default;
  Array(T value) {
    for (T& each : lane) each = value;
  }
  T& operator[](int index) { return lane[index]; }
  T operator[](int index) const { return lane[index]; }
  friend Array operator-(const Array& a) { return T{} - a; }
  friend Array operator~(const Array& a) { return a ^ -1; }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define GLYPHSIFT_ARITHMETIC(op)                                \
  friend Array& operator op##=(Array& a, const Array& b) {      \
    for (int i = 0; i < lanes; ++i) a.lane[i] op## = b.lane[i]; \
    return a;                                                   \
  }                                                             \
  friend Array operator op(Array a, const Array& b) { return a op## = b; }
#define GLYPHSIFT_COMPARISON(op)                                           \
  friend Array<std::int32_t> operator op(const Array& a, const Array& b) { \
    Array<std::int32_t> mask;                                              \
    for (int i = 0; i < lanes; ++i) mask[i] = a[i] op b[i] ? -1 : 0;       \
    return mask;                                                           \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  GLYPHSIFT_ARITHMETIC(+)
  GLYPHSIFT_ARITHMETIC(-)
  GLYPHSIFT_ARITHMETIC(*)
  GLYPHSIFT_ARITHMETIC(/)
  GLYPHSIFT_ARITHMETIC(&)
  GLYPHSIFT_ARITHMETIC(|)
  GLYPHSIFT_ARITHMETIC(^)
  GLYPHSIFT_ARITHMETIC(<<)
  GLYPHSIFT_ARITHMETIC(>>)
  GLYPHSIFT_COMPARISON(<)
  GLYPHSIFT_COMPARISON(<=)
  GLYPHSIFT_COMPARISON(>)
  GLYPHSIFT_COMPARISON(>=)
  GLYPHSIFT_COMPARISON(==)
  GLYPHSIFT_COMPARISON(!=)
#undef GLYPHSIFT_ARITHMETIC
#undef GLYPHSIFT_COMPARISON
};

using Floats = Array<float>;
using Ints = Array<std::int32_t>;

inline Floats to_floats(Ints a) {
  Floats result;
  for (int i = 0; i < lanes; ++i) result[i] = static_cast<float>(a[i]);
  return result;
}

inline Ints truncate(Floats a) {
  Ints result;
  for (int i = 0; i < lanes; ++i) result[i] = static_cast<std::int32_t>(a[i]);
  return result;
}

template <typename Vector>
inline Vector select(Ints mask, Vector yes, Vector no) {
  for (int i = 0; i < lanes; ++i) no[i] = mask[i] != 0 ? yes[i] : no[i];
  return no;
}

inline Floats sqrt(Floats a) {
  for (float& each : a.lane) each = ::sqrtf(each);
  return a;
}

#else

using Floats = float __attribute__((vector_size(4 * lanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * lanes)));

GLYPHSIFT_INLINE Floats to_floats(Ints a) { return __builtin_convertvector(a, Floats); }

/// Towards zero.
GLYPHSIFT_INLINE Ints truncate(Floats a) { return __builtin_convertvector(a, Ints); }

template <typename Vector>
GLYPHSIFT_INLINE Vector select(Ints mask, Vector yes, Vector no) {
  return mask ? yes : no;
}

GLYPHSIFT_INLINE Floats sqrt(Floats a) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_ps(0xFFFF, a);
#elif defined(__AVX2__)
  return _mm256_sqrt_ps(a);
#elif defined(__SSE2__)
  return _mm_sqrt_ps(a);
#elif defined(__aarch64__)
  return vsqrtq_f32(a);
#else
  for (int i = 0; i < lanes; ++i) a[i] = __builtin_sqrtf(a[i]);
  return a;
#endif
}

#endif

/// Asks for a cache line that will be read soon.
GLYPHSIFT_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address, 0, 2);
#endif
}

/// Bit i is set where lane i of the mask is.
GLYPHSIFT_INLINE unsigned lane_bits(Ints mask) {
#if defined(__AVX512F__)
  return _mm512_movepi32_mask(reinterpret_cast<__m512i>(mask));
#elif defined(__AVX2__)
  return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<__m256>(mask)));
#elif defined(__SSE2__) && !defined(GLYPHSIFT_PLAIN_ARRAYS)
  return static_cast<unsigned>(_mm_movemask_ps(reinterpret_cast<__m128>(mask)));
#else
  unsigned bits = 0;
  for (int i = 0; i < lanes; ++i) bits |= static_cast<unsigned>(mask[i] & 1) << i;
  return bits;
#endif
}

/// The number of the lowest bit that is set. There must be one.
GLYPHSIFT_INLINE std::size_t lowest_bit(std::uint64_t bits) {
#if defined(__GNUC__)
  return static_cast<unsigned>(__builtin_ctzll(bits));
#else
  std::size_t number = 0;
  while ((bits >> number & 1) == 0) ++number;
  return number;
#endif
}

/// `lanes` bytes, each widened to a float.
GLYPHSIFT_INLINE Floats load(const std::uint8_t* from) {
  Ints wide;
#if defined(__AVX512F__)
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
  wide = reinterpret_cast<Ints>(_mm512_maskz_cvtepu8_epi32(0xFFFF, bytes));
#elif defined(__AVX2__)
  const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from));
  wide = reinterpret_cast<Ints>(_mm256_cvtepu8_epi32(bytes));
#else
  for (int i = 0; i < lanes; ++i) wide[i] = from[i];
#endif
  return to_floats(wide);
}

/// With each lane taken as two signed 16-bit halves: low * low + high * high.
GLYPHSIFT_INLINE Ints multiply_pairs(Ints a, Ints b) {
#if defined(__AVX512F__)
  return reinterpret_cast<Ints>(
      _mm512_madd_epi16(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
#elif defined(__AVX2__)
  return reinterpret_cast<Ints>(
      _mm256_madd_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
#elif defined(__SSE2__) && !defined(GLYPHSIFT_PLAIN_ARRAYS)
  return reinterpret_cast<Ints>(
      _mm_madd_epi16(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
#elif defined(__aarch64__) && !defined(GLYPHSIFT_PLAIN_ARRAYS)
  const int16x8_t x = reinterpret_cast<int16x8_t>(a), y = reinterpret_cast<int16x8_t>(b);
  return reinterpret_cast<Ints>(
      vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#else
  return ((a << 16) >> 16) * ((b << 16) >> 16) + (a >> 16) * (b >> 16);
#endif
}

/// Deals lanes from a and b in turn, within each group of four: a0 b0 a1 b1, or a2 b2 a3 b3.
template <bool upper>
GLYPHSIFT_INLINE Floats interleave(Floats a, Floats b) {
#if defined(__AVX512F__)
  return upper ? _mm512_maskz_unpackhi_ps(0xFFFF, a, b) : _mm512_maskz_unpacklo_ps(0xFFFF, a, b);
#elif defined(__AVX2__)
  return upper ? _mm256_unpackhi_ps(a, b) : _mm256_unpacklo_ps(a, b);
#elif defined(__SSE2__) && !defined(GLYPHSIFT_PLAIN_ARRAYS)
  return upper ? _mm_unpackhi_ps(a, b) : _mm_unpacklo_ps(a, b);
#elif defined(__aarch64__) && !defined(GLYPHSIFT_PLAIN_ARRAYS)
  return upper ? vzip2q_f32(a, b) : vzip1q_f32(a, b);
#else
  Floats result;
  for (int i = 0; i < lanes; ++i) {
    result[i] = (i % 2 == 0 ? a : b)[i / 4 * 4 + (upper ? 2 : 0) + i % 4 / 2];
  }
  return result;
#endif
}

/// Asks for memory that will soon be read.
GLYPHSIFT_INLINE void prefetch([[maybe_unused]] const void* start,
                               [[maybe_unused]] std::size_t bytes) {
#if defined(__GNUC__)
  const char* first = static_cast<const char*>(start);
  for (std::size_t done = 0; done < bytes; done += 64) __builtin_prefetch(first + done);
  __builtin_prefetch(first + bytes - 1);
#endif
}

// ---- The same on every instruction set ----

GLYPHSIFT_INLINE Floats splat(float value) { return value - Floats{}; }
GLYPHSIFT_INLINE Ints splat(std::int32_t value) { return value - Ints{}; }

/// 0, 1, 2, ...
GLYPHSIFT_INLINE Ints lane_numbers() {
  Ints numbers{};
  for (int i = 0; i < lanes; ++i) numbers[i] = i;
  return numbers;
}

template <typename To, typename From>
GLYPHSIFT_INLINE To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

/// Loads and stores need no alignment.
template <typename T>
GLYPHSIFT_INLINE T load_as(const void* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof value);
  return value;
}
GLYPHSIFT_INLINE Floats load(const float* from) { return load_as<Floats>(from); }
GLYPHSIFT_INLINE void store(float* to, Floats vector) { std::memcpy(to, &vector, sizeof vector); }
GLYPHSIFT_INLINE void store(std::int32_t* to, Ints vector) {
  std::memcpy(to, &vector, sizeof vector);
}

/// The first min(count, lanes) floats or bytes, then zeros. It reads nothing past them, so one
/// loop body serves whole vectors and the tail of a row.
template <typename T>
GLYPHSIFT_INLINE Floats load(const T* from, std::size_t count) {
  if (count >= lanes) return load(from);
  T padded[lanes] = {};
  for (std::size_t i = 0; i < count; ++i) padded[i] = from[i];
  return load(padded);
}

/// Stores the first min(count, lanes) values.
template <typename T, typename Vector>
GLYPHSIFT_INLINE void store(T* to, Vector vector, std::size_t count) {
  if (count >= lanes) return store(to, vector);
  T values[lanes];
  store(values, vector);
  for (std::size_t i = 0; i < count; ++i) to[i] = values[i];
}

/// Stores four vectors as the columns of a table, of which it writes the first `count` rows. Row i
/// starts at to + i * stride.
GLYPHSIFT_INLINE void store_columns(float* to, std::ptrdiff_t stride, const Floats* columns,
                                    int count = lanes) {
  const Floats even[] = {interleave<false>(columns[0], columns[2]),
                         interleave<true>(columns[0], columns[2])};
  const Floats odd[] = {interleave<false>(columns[1], columns[3]),
                        interleave<true>(columns[1], columns[3])};
  GLYPHSIFT_UNROLL
  for (int i = 0; i < 4; ++i) {
    float rows[lanes];  // Rows i, i + 4, ...
    store(rows, i % 2 == 0 ? interleave<false>(even[i / 2], odd[i / 2])
                           : interleave<true>(even[i / 2], odd[i / 2]));
    GLYPHSIFT_UNROLL
    for (int group = 0; group < lanes; group += 4) {
      if (group + i < count) std::memcpy(to + (group + i) * stride, rows + group, 4 * sizeof *to);
    }
  }
}

template <typename T>
GLYPHSIFT_INLINE constexpr T select(bool condition, T yes, T no) {
  return condition ? yes : no;
}

/// For vectors and scalars alike.
template <typename T>
GLYPHSIFT_INLINE constexpr T min(T a, T b) {
#if defined(GLYPHSIFT_PLAIN_ARRAYS)
  return select(a < b, a, b);
#else
  return a < b ? a : b;  // Spelled so that compilers recognise the instruction.
#endif
}
template <typename T>
GLYPHSIFT_INLINE constexpr T max(T a, T b) {
#if defined(GLYPHSIFT_PLAIN_ARRAYS)
  return select(a > b, a, b);
#else
  return a > b ? a : b;
#endif
}

GLYPHSIFT_INLINE Floats abs(Floats a) { return bits_as<Floats>(bits_as<Ints>(a) & 0x7FFFFFFF); }
GLYPHSIFT_INLINE bool any(Ints mask) { return lane_bits(mask) != 0; }

/// To the nearest whole number, ties to even, for |a| < 2^22: adding 1.5 * 2^23 leaves no bits
/// for a fraction.
GLYPHSIFT_INLINE Floats round(Floats a) { return (a + 0x1.8p23F) - 0x1.8p23F; }

/// Adds the lanes pairwise, in a fixed order.
GLYPHSIFT_INLINE float sum(Floats a) {
  float values[lanes];
  store(values, a);
  GLYPHSIFT_UNROLL
  for (int half = lanes / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) values[i] += values[i + half];
  }
  return values[0];
}

/// e^x to a relative error of 3e-7, with x clamped to [-87, 87].
/// With n = round(x / ln 2) and r = x - n ln 2, e^x = 2^n e^r, and |r| <= 0.35 suits Taylor's
/// series.
GLYPHSIFT_INLINE Floats exp(Floats x) {
  x = min(max(x, splat(-87.0F)), splat(87.0F));
  const Floats n = round(x * 1.44269504F);
  // ln 2 in two pieces: the first has so few bits that its product with n is exact.
  const Floats r = x - n * 0.693359375F + n * 2.12194440e-4F;
  Floats series = r * (1.0F / 720) + 1.0F / 120;
  series = series * r + 1.0F / 24;
  series = series * r + 1.0F / 6;
  series = series * r + 0.5F;
  series = series * r + 1.0F;
  series = series * r + 1.0F;
  return series * bits_as<Floats>((truncate(n) + 127) << 23);
}

/// ln(1 + x) for x in [0, 1], to a relative error of 5e-7.
/// With s = x / (2 + x) <= 1/3 it is 2 (s + s^3/3 + s^5/5 + ...).
GLYPHSIFT_INLINE Floats log1p(Floats x) {
  const Floats s = x / (x + 2.0F);
  Floats series = splat(1.0F / 13);
  GLYPHSIFT_UNROLL
  for (int odd = 11; odd >= 1; odd -= 2) series = series * (s * s) + 1.0F / static_cast<float>(odd);
  return 2.0F * s * series;
}

}  // namespace
}  // namespace glyphsift::simd
