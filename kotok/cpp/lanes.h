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
  KOTOK_INLINE PortableLanes(const int16_t* common_costs, const int16_t* tile_costs)
      : common_costs_(common_costs), tile_costs_(tile_costs) {
    for_each_lane([](size_t, int16_t& best) { best = INT16_MAX; });
  }

  // Adds a predecessor. The caller must make sure that no sum overflows 16 bits.
  KOTOK_INLINE void connect(int32_t cost, size_t column) {
    lower<kCommonLanes>(common_, cost, common_costs_ + column * kCommonScale);
    lower<kTileLanes>(tile_, cost, tile_costs_ + column);
  }

  KOTOK_INLINE int32_t first() const { return common_[0]; }

  // Lowers each lane to `limit` if it is above that, and then adds `amount`.
  KOTOK_INLINE void limit_and_add(int16_t limit, int32_t amount) {
    for_each_lane([&](size_t, int16_t& best) {
      best = static_cast<int16_t>((best < limit ? best : limit) + amount);
    });
  }

  KOTOK_INLINE void store(int32_t base, int16_t* out) {
    for_each_lane([&](size_t i, int16_t best) { out[i] = static_cast<int16_t>(best - base); });
  }

 private:
  template <typename Visit>
  KOTOK_INLINE void for_each_lane(Visit&& visit) {
    KOTOK_KEEP_AS_LOOP
    for (size_t i = 0; i < kCommonLanes; ++i) visit(i, common_[i]);
    KOTOK_KEEP_AS_LOOP
    for (size_t i = 0; i < kTileLanes; ++i) visit(kCommonLanes + i, tile_[i]);
  }

  template <size_t kCount>
  KOTOK_INLINE static void lower(int16_t* best, int32_t cost, const int16_t* connections) {
    KOTOK_KEEP_AS_LOOP
    for (size_t i = 0; i < kCount; ++i) {
      const auto sum = static_cast<int16_t>(cost + connections[i]);
      best[i] = sum < best[i] ? sum : best[i];
    }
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

  KOTOK_AVX2 Avx2Lanes(const int16_t* common_costs, const int16_t* tile_costs)
      : common_costs_(common_costs),
        tile_costs_(tile_costs),
        low_(in_all_lanes(INT16_MAX)),
        high_(low_),
        tile_(half_of(low_)) {}

  KOTOK_AVX2 void connect(int32_t cost, size_t column) {
    const auto* common = reinterpret_cast<const __m256i*>(common_costs_ + column * kCommonScale);
    const auto* tile = reinterpret_cast<const __m128i*>(tile_costs_ + column);
    const __m256i costs = in_all_lanes(cost);
    low_ = _mm256_min_epi16(low_, _mm256_add_epi16(costs, common[0]));
    high_ = _mm256_min_epi16(high_, _mm256_add_epi16(costs, common[1]));
    tile_ = _mm_min_epi16(tile_, _mm_add_epi16(half_of(costs), *tile));
  }

  KOTOK_AVX2 int32_t first() const { return static_cast<int16_t>(_mm256_cvtsi256_si32(low_)); }

  KOTOK_AVX2 void limit_and_add(int16_t limit, int32_t amount) {
    const __m256i limits = in_all_lanes(limit), amounts = in_all_lanes(amount);
    low_ = _mm256_add_epi16(_mm256_min_epi16(low_, limits), amounts);
    high_ = _mm256_add_epi16(_mm256_min_epi16(high_, limits), amounts);
    tile_ = _mm_add_epi16(_mm_min_epi16(tile_, half_of(limits)), half_of(amounts));
  }

  KOTOK_AVX2 void store(int32_t base, int16_t* out) {
    const __m256i bases = in_all_lanes(base);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_sub_epi16(low_, bases));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + 16), _mm256_sub_epi16(high_, bases));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out + 32), _mm_sub_epi16(tile_, half_of(bases)));
  }

 private:
  KOTOK_AVX2 KOTOK_INLINE static __m256i in_all_lanes(int32_t value) {
    return _mm256_set1_epi16(static_cast<int16_t>(value));
  }
  KOTOK_AVX2 KOTOK_INLINE static __m128i half_of(__m256i lanes) {
    return _mm256_castsi256_si128(lanes);
  }

  const int16_t* common_costs_;
  const int16_t* tile_costs_;
  __m256i low_;
  __m256i high_;
  __m128i tile_;
};
#else
using Avx2Lanes = PortableLanes;
#endif

}  // namespace kotok
