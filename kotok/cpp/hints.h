// What differs between compilers and processors. None of it changes a result.
#pragma once

#include <cstdint>

#if defined(_MSC_VER) && !defined(__clang__)
#define KOTOK_INLINE __forceinline
#define KOTOK_NO_INLINE __declspec(noinline)
#define KOTOK_LIKELY(condition) (condition)
#define KOTOK_UNLIKELY(condition) (condition)
#else
#define KOTOK_INLINE inline __attribute__((always_inline))
#define KOTOK_NO_INLINE __attribute__((noinline))
#define KOTOK_LIKELY(condition) __builtin_expect(condition, 1)
#define KOTOK_UNLIKELY(condition) __builtin_expect(condition, 0)
#endif

// GCC turns a short loop into vector instructions only if it has not unrolled it first.
#if defined(__GNUC__) && !defined(__clang__)
#define KOTOK_KEEP_AS_LOOP _Pragma("GCC unroll 1")
#else
#define KOTOK_KEEP_AS_LOOP
#endif

// A function with KOTOK_AVX2 may only be called if has_avx2().
#if defined(__GNUC__) && defined(__x86_64__)
#define KOTOK_BUILDS_AVX2
#define KOTOK_AVX2 __attribute__((target("avx2")))
#else
#define KOTOK_AVX2
#endif

namespace kotok {

inline bool has_avx2() {
#ifdef KOTOK_BUILDS_AVX2
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

// Returns a mask. Code uses it in place of a branch that the processor would often mispredict.
inline uint32_t all_ones_if(bool condition) { return 0u - condition; }

}  // namespace kotok
