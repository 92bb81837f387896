// Applies a list of BPE merges to a row of tokens.
#pragma once

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <vector>

#include "buffers.h"
#include "pair_map.h"

namespace kotok {

class MergeList {
 public:
  struct Scratch {
    struct Link {
      uint32_t previous;
      uint32_t next;
    };
    std::vector<Link> links;
    std::vector<uint64_t> queue;
  };

  static constexpr uint32_t kMaxRank = (1 << 25) - 1;

  // Ranks go from 0 up to `size`. Tokens 0 to 255 are the bytes.
  explicit MergeList(size_t size) : ranks_(size), merged_(size) {
    if (size > kMaxRank) throw std::invalid_argument("there are too many merges");
  }

  // A pair that has a merge already keeps it.
  void add(uint32_t rank, uint32_t left, uint32_t right, uint32_t merged) {
    if (rank_of(left, right) != kAbsent) return;
    merged_[rank] = merged;
    if ((left | right) < 256) {
      byte_ranks_[left << 8 | right] = rank;
    } else {
      ranks_.insert(left, right, rank);
    }
  }

  // Merges the pair of the lowest rank, and in a tie the leftmost, until no pair has a rank below
  // `limit`. A merged token takes the place of its first part, and the other places become kAbsent.
  void apply(uint32_t* tokens, size_t size, uint32_t limit, Scratch& scratch) const {
    if (size < 2) return;
    const auto count = static_cast<uint32_t>(size);
    if (size <= 8) return apply_by_scanning<8>(tokens, count, limit);
    if (size <= 16) return apply_by_scanning<16>(tokens, count, limit);
    if (size <= 32) return apply_by_scanning<32>(tokens, count, limit);
    apply_with_heap(tokens, count, limit, scratch);
  }

 private:
  uint32_t rank_of(uint32_t left, uint32_t right) const {
    return (left | right) < 256 ? byte_ranks_[left << 8 | right] : ranks_.find(left, right);
  }

  // A short row has so few pairs that a look at all of them is quicker than a heap.
  template <uint32_t kMaxSize>
  void apply_by_scanning(uint32_t* tokens, uint32_t size, uint32_t limit) const {
    // The rank is in the high bits, and the position in the low bits.
    constexpr int kPositionBits = 5;
    uint32_t merges[kMaxSize], next[kMaxSize], previous[kMaxSize + 1];
    const auto merge_at = [&](uint32_t left) {
      if (next[left] >= size) return kAbsent;
      return rank_of(tokens[left], tokens[next[left]]) << kPositionBits | left;
    };
    for (uint32_t i = 0; i < kMaxSize; ++i) {
      next[i] = i + 1;
      previous[i + 1] = i;
      merges[i] = merge_at(i);
    }
    for (;;) {
      uint32_t first = merges[0];
      for (uint32_t i = 1; i < kMaxSize; ++i) first = std::min(first, merges[i]);
      const uint32_t rank = first >> kPositionBits, left = first & (kMaxSize - 1);
      if (rank >= limit) return;
      const uint32_t right = next[left];
      tokens[left] = merged_[rank];
      tokens[right] = merges[right] = kAbsent;
      next[left] = next[right];
      previous[next[left]] = left;
      merges[left] = merge_at(left);
      if (left > 0) merges[previous[left]] = merge_at(previous[left]);
    }
  }

  void apply_with_heap(uint32_t* tokens, uint32_t size, uint32_t limit, Scratch& scratch) const {
    Scratch::Link* links = room_for(scratch.links, size);
    for (uint32_t i = 0; i < size; ++i) links[i] = {i - 1, i + 1};
    const auto rank_at = [&](uint32_t left) {
      const uint32_t right = links[left].next;
      return right == size ? kAbsent : rank_of(tokens[left], tokens[right]);
    };
    auto& queue = scratch.queue;  // a heap of (rank, position)
    queue.clear();
    const auto offer = [&](uint32_t left) {
      const uint32_t rank = rank_at(left);
      if (rank >= limit) return;
      queue.push_back(uint64_t{rank} << 32 | left);
      std::push_heap(queue.begin(), queue.end(), std::greater<>());
    };
    for (uint32_t i = 0; i < size; ++i) offer(i);

    while (!queue.empty()) {
      std::pop_heap(queue.begin(), queue.end(), std::greater<>());
      const auto rank = static_cast<uint32_t>(queue.back() >> 32);
      const auto left = static_cast<uint32_t>(queue.back());
      queue.pop_back();
      if (tokens[left] == kAbsent || rank_at(left) != rank) continue;  // a part is merged already
      const uint32_t right = links[left].next, after = links[right].next;
      tokens[left] = merged_[rank];
      tokens[right] = kAbsent;
      links[left].next = after;
      if (after < size) links[after].previous = left;
      if (left > 0) offer(links[left].previous);
      offer(left);
    }
  }

  std::vector<uint32_t> byte_ranks_ = std::vector<uint32_t>(256 * 256, kAbsent);
  PairMap ranks_;
  std::vector<uint32_t> merged_;  // by rank
};

}  // namespace kotok
