// The rank of the merge for each pair of tokens, and the token that each merge makes.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "buffers.h"
#include "hash_slots.h"
#include "hints.h"

namespace kotok {

// A lookup mostly waits for memory. So it has two halves, with time for other work between them.
class PairRanks {
 public:
  // Two tokens and a rank fit in 64 bits.
  static constexpr int kBits = 21;
  static constexpr uint32_t kNoRank = (1 << kBits) - 1;
  static constexpr uint32_t kNoToken = kNoRank;  // never merges

  struct Lookup {
    uint64_t key;
    size_t bucket;
  };

  // Ranks go from 0 up to `size`. Tokens 0 to 255 are the bytes.
  explicit PairRanks(size_t size) : buckets_(table_for<Bucket>(size + 1)), merged_(size) {
    if (size > kNoRank) throw std::invalid_argument("there are too many merges");
  }

  // The pair must be new.
  void add(uint32_t rank, uint32_t left, uint32_t right, uint32_t merged) {
    if (std::max({left, right, merged}) >= kNoToken) {
      throw std::invalid_argument("a token is out of range");
    }
    const Lookup lookup = start_lookup(left, right);
    size_t index = lookup.bucket;
    while (buckets_[index].back() != 0) index = next_slot(index, buckets_.size());
    *std::find(buckets_[index].begin(), buckets_[index].end(), uint64_t{0}) = lookup.key ^ rank;
    if ((left | right) < 256) byte_ranks_[left << 8 | right] = rank;
    merged_[rank] = merged;
    makes_own_ranks_ &= merged == rank;
  }

  size_t size() const { return merged_.size(); }

  uint32_t merged(uint32_t rank) const { return makes_own_ranks_ ? rank : merged_[rank]; }

  // Returns kNoRank if the pair has no merge.
  uint32_t find(uint32_t left, uint32_t right) const {
    return finish_lookup(start_lookup(left, right));
  }

  // The same for two bytes, but quicker.
  uint32_t of_bytes(uint32_t left, uint32_t right) const { return byte_ranks_[left << 8 | right]; }

  Lookup start_lookup(uint32_t left, uint32_t right) const {
    const uint64_t pair = uint64_t{left} << kBits | right;
    // All pairs with kNoToken share one bucket, so that they never wait for memory.
    const uint32_t may_merge = all_ones_if(std::max(left, right) != kNoToken);
    const size_t bucket = slot_of(pair * kHashMultiplier, buckets_.size()) & may_merge;
    prefetch(&buckets_[bucket]);
    return {pair << kBits | kUsed, bucket};
  }

  uint32_t finish_lookup(Lookup lookup) const {
    for (size_t index = lookup.bucket;; index = next_slot(index, buckets_.size())) {
      // Only in the pair's own entry does the key cancel out. That leaves the rank.
      uint64_t rank = kNoRank;
      for (const uint64_t entry : buckets_[index]) rank = std::min(rank, entry ^ lookup.key);
      const bool has_room = buckets_[index].back() == 0;
      if (KOTOK_LIKELY(has_room) || rank != kNoRank) return static_cast<uint32_t>(rank);
    }
  }

 private:
  // An entry is kUsed, the left token, the right token and the rank, or else 0.
  using Bucket = std::array<uint64_t, 4>;
  static constexpr uint64_t kUsed = uint64_t{1} << 63;

  LargeArray<Bucket> buckets_;
  std::vector<uint32_t> byte_ranks_ = std::vector<uint32_t>(256 * 256, kNoRank);
  std::vector<uint32_t> merged_;  // by rank
  bool makes_own_ranks_ = true;   // if so, `merged_` need not be read
};

}  // namespace kotok
