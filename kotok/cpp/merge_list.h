// Applies a list of BPE merges to a row of tokens.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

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

  explicit MergeList(size_t expected_size) : ranks_(expected_size) {}

  // Adds a merge after all others. A pair that is in the list already keeps its first merge.
  void append(uint32_t left, uint32_t right, uint32_t merged) {
    if (ranks_.find(left, right) != kAbsent) return;
    ranks_.insert(left, right, static_cast<uint32_t>(merged_.size()));
    merged_.push_back(merged);
  }

  // Merges the earliest pair of the list, and in a tie the leftmost, until none is left. A merged
  // token takes the place of its first part, and the other places become kAbsent.
  void apply(std::vector<uint32_t>& tokens, Scratch& scratch) const {
    const auto size = static_cast<uint32_t>(tokens.size());
    auto& links = scratch.links;
    links.resize(size);
    for (uint32_t i = 0; i < size; ++i) links[i] = {i - 1, i + 1};
    const auto rank_at = [&](uint32_t left) {
      const uint32_t right = links[left].next;
      return right == size ? kAbsent : ranks_.find(tokens[left], tokens[right]);
    };
    auto& queue = scratch.queue;  // a heap of (rank, position)
    const auto offer = [&](uint32_t left) {
      const uint32_t rank = rank_at(left);
      if (rank == kAbsent) return;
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

 private:
  PairMap ranks_;
  std::vector<uint32_t> merged_;  // by rank
};

}  // namespace kotok
