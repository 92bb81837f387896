// Finds the cheapest way to reach one position, for the left ids of all lanes at once.
#pragma once

#include <algorithm>
#include <cstdint>

#include "connections.h"
#include "hints.h"

#ifdef KOTOK_BUILDS_AVX2
#include <immintrin.h>
#endif

namespace kotok {

// Plain loops of a fixed length, which compilers turn into the available vector instructions.
class PortableLanes {
 public:
  KOTOK_INLINE PortableLanes(const Connections& connections, size_t tile)
      : common_costs_(connections.common()), tile_costs_(connections.tile(tile)) {
    for_each_lane<kCommonLanes>([&](size_t i) { common_[i] = INT16_MAX; });
    for_each_lane<kTileLanes>([&](size_t i) { tile_[i] = INT16_MAX; });
  }

  // Adds a predecessor. The caller must make sure that no sum overflows 16 bits.
  KOTOK_INLINE void connect(int16_t cost, size_t column) {
    lower<kCommonLanes>(common_, cost, common_costs_ + column * kCommonLanes);
    lower<kTileLanes>(tile_, cost, tile_costs_ + column * kTileLanes);
  }

  KOTOK_INLINE int32_t first() const { return common_[0]; }

  KOTOK_INLINE void store(int32_t base, int16_t* out) const {
    for_each_lane<kCommonLanes>(
        [&](size_t i) { out[i] = static_cast<int16_t>(common_[i] - base); });
    for_each_lane<kTileLanes>(
        [&](size_t i) { out[kCommonLanes + i] = static_cast<int16_t>(tile_[i] - base); });
  }

 private:
  template <size_t kCount, typename Visit>
  KOTOK_INLINE static void for_each_lane(Visit&& visit) {
    KOTOK_KEEP_AS_LOOP
    for (size_t i = 0; i < kCount; ++i) visit(i);
  }

  template <size_t kCount>
  KOTOK_INLINE static void lower(int16_t* best, int16_t cost, const int16_t* connections) {
    for_each_lane<kCount>([&](size_t i) {
      const auto sum = static_cast<int16_t>(cost + connections[i]);
      best[i] = sum < best[i] ? sum : best[i];
    });
  }

  const int16_t* common_costs_;
  const int16_t* tile_costs_;
  int16_t common_[kCommonLanes];
  int16_t tile_[kTileLanes];
};

#ifdef KOTOK_BUILDS_AVX2
class Avx2Lanes {
 public:
  static_assert(kCommonLanes == 32 && kTileLanes == 8);

  KOTOK_AVX2 Avx2Lanes(const Connections& connections, size_t tile)
      : common_costs_(reinterpret_cast<const __m256i*>(connections.common())),
        tile_costs_(reinterpret_cast<const __m128i*>(connections.tile(tile))),
        low_(_mm256_set1_epi16(INT16_MAX)),
        high_(low_),
        tile_(_mm256_castsi256_si128(low_)) {}

  KOTOK_AVX2 void connect(int16_t cost, size_t column) {
    const __m256i costs = _mm256_set1_epi16(cost);
    low_ = _mm256_min_epi16(low_, _mm256_add_epi16(costs, common_costs_[2 * column]));
    high_ = _mm256_min_epi16(high_, _mm256_add_epi16(costs, common_costs_[2 * column + 1]));
    tile_ = _mm_min_epi16(tile_, _mm_add_epi16(_mm256_castsi256_si128(costs), tile_costs_[column]));
  }

  KOTOK_AVX2 int32_t first() const { return static_cast<int16_t>(_mm256_cvtsi256_si32(low_)); }

  KOTOK_AVX2 void store(int32_t base, int16_t* out) const {
    const __m256i bases = _mm256_set1_epi16(static_cast<int16_t>(base));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_sub_epi16(low_, bases));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + 16), _mm256_sub_epi16(high_, bases));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out + 32),
                     _mm_sub_epi16(tile_, _mm256_castsi256_si128(bases)));
  }

 private:
  const __m256i* common_costs_;
  const __m128i* tile_costs_;
  __m256i low_;
  __m256i high_;
  __m128i tile_;
};
#else
using Avx2Lanes = PortableLanes;
#endif

}  // namespace kotok
