// Merges a short row of tokens, one step at a time. It has so few pairs that a look at all of them
// is quicker than a heap. Each step leaves lookups under way for the next one, so several rows that
// take turns wait for memory together.
#pragma once

#include <algorithm>

#include "pair_ranks.h"

namespace kotok {

class ShortRow {
 public:
  static constexpr size_t kMaxTokens = 32;

  // After this, call `finish_lookups` and `merge_next` in turn, until `merge_next` returns false.
  void start(const uint32_t* tokens, size_t size, const PairRanks& ranks) {
    size_ = static_cast<uint32_t>(size);
    for (uint8_t place = 0; place < kPlaces; ++place) {
      next_[place] = static_cast<uint8_t>(place + 1);
      previous_[place] = static_cast<uint8_t>(place - 1);
    }
    std::fill_n(merges_, kPlaces, kNoMerge);
    tokens_[0] = tokens_[size + 1] = PairRanks::kNoToken;
    uint32_t all_bits = 0;
    for (size_t i = 0; i < size; ++i) {
      tokens_[i + 1] = tokens[i];
      all_bits |= tokens[i];
    }
    pending_ = 0;
    for (uint32_t place = 1; place < size; ++place) {
      if (all_bits < 256) {
        set_rank(place, ranks.of_bytes(tokens_[place], tokens_[place + 1]));
      } else {
        start_lookup(pending_++, place, ranks);
      }
    }
  }

  KOTOK_INLINE void finish_lookups(const PairRanks& ranks) {
    for (size_t i = 0; i < pending_; ++i) set_rank(places_[i], ranks.finish_lookup(lookups_[i]));
  }

  // Returns false if no pair has a rank below `limit`.
  KOTOK_INLINE bool merge_next(uint32_t limit, const PairRanks& ranks) {
    const uint32_t first = size_ <= 16 ? first_merge<16>() : first_merge<kMaxTokens>();
    const uint32_t rank = first >> kPlaceBits, left = first - (rank << kPlaceBits);
    if (rank >= limit) return false;

    const uint32_t right = next_[left];
    tokens_[left] = ranks.merged(rank);
    tokens_[right] = kAbsent;
    merges_[right] = kNoMerge;
    next_[left] = next_[right];
    previous_[next_[left]] = static_cast<uint8_t>(left);
    start_lookup(0, previous_[left], ranks);
    start_lookup(1, left, ranks);
    pending_ = 2;
    return true;
  }

  // A merged token is in the place of its first part, and the other places are kAbsent.
  void copy_to(uint32_t* tokens) const { std::copy_n(tokens_ + 1, size_, tokens); }

 private:
  // The tokens start at place 1. There is a kNoToken before and after them.
  static constexpr size_t kPlaces = kMaxTokens + 2;
  static constexpr int kPlaceBits = 6;
  static constexpr int32_t kNoMerge = PairRanks::kNoRank << kPlaceBits;

  void start_lookup(size_t index, uint32_t place, const PairRanks& ranks) {
    places_[index] = place;
    lookups_[index] = ranks.start_lookup(tokens_[place], tokens_[next_[place]]);
  }

  void set_rank(size_t place, uint32_t rank) {
    merges_[place] = static_cast<int32_t>(rank << kPlaceBits | place);
  }

  template <size_t kCount>
  uint32_t first_merge() const {
    int32_t first = INT32_MAX;
    KOTOK_KEEP_AS_LOOP
    for (size_t place = 0; place < kCount; ++place) first = std::min(first, merges_[place]);
    return static_cast<uint32_t>(first);
  }

  // By place. A pair has the place of its left token.
  int32_t merges_[kPlaces];  // the rank in the high bits, and the place in the low bits
  uint32_t tokens_[kPlaces];
  uint8_t next_[kPlaces];
  uint8_t previous_[kPlaces];
  uint32_t size_;
  // The lookups that are under way, and the places of their pairs.
  uint32_t pending_;
  uint32_t places_[kMaxTokens];
  PairRanks::Lookup lookups_[kMaxTokens];
};

}  // namespace kotok
