// Merges a row of tokens of any length.
//
// The pairs of a very long row wait in one list for each rank, and the lists are merged in order.
// That takes linear time if each piece ranks after its two parts, as training makes them. A pair
// whose rank has had its turn goes to a heap, which is emptied at once. Shorter rows use only
// the heap.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "pair_ranks.h"

namespace kotok {

class LongRow {
 public:
  struct Scratch {
    struct Link {
      uint32_t previous;
      uint32_t next;
    };
    std::vector<Link> links;
    std::vector<uint64_t> heap;  // of (rank, place)
  };

  LongRow(uint32_t* tokens, size_t size, uint32_t limit, const PairRanks& ranks, Scratch& scratch)
      : tokens_(tokens),
        size_(static_cast<uint32_t>(size)),
        limit_(std::min(limit, static_cast<uint32_t>(ranks.size()))),
        ranks_(ranks),
        links_(room_for(scratch.links, size)),
        heap_(scratch.heap) {
    heap_.clear();
    for (uint32_t place = 0; place < size_; ++place) links_[place] = {place - 1, place + 1};
  }

  void merge() {
    const bool uses_lists = size_ >= limit_ / kRanksPerToken;
    if (uses_lists) lists_.resize(limit_);
    next_list_ = uses_lists ? 0 : limit_;
    for (uint32_t place = 0; place < size_; ++place) offer(place);
    empty_heap();
    while (next_list_ < limit_) {
      const uint32_t rank = next_list_++;
      std::vector<uint32_t> places = std::move(lists_[rank]);
      if (!std::is_sorted(places.begin(), places.end())) std::sort(places.begin(), places.end());
      for (const uint32_t place : places) {
        merge_at(place, rank);
        empty_heap();
      }
    }
  }

 private:
  // With more ranks than this for each token, going through all the lists costs more than it saves.
  static constexpr uint32_t kRanksPerToken = 8;

  uint32_t rank_at(uint32_t left) const {
    const uint32_t right = links_[left].next;
    return right == size_ ? PairRanks::kNoRank : ranks_.find(tokens_[left], tokens_[right]);
  }

  void offer(uint32_t left) {
    const uint32_t rank = rank_at(left);
    if (rank >= limit_) return;
    if (rank >= next_list_) return lists_[rank].push_back(left);
    heap_.push_back(uint64_t{rank} << 32 | left);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
  }

  void empty_heap() {
    while (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
      const uint64_t first = heap_.back();
      heap_.pop_back();
      merge_at(static_cast<uint32_t>(first), static_cast<uint32_t>(first >> 32));
    }
  }

  void merge_at(uint32_t left, uint32_t rank) {
    if (tokens_[left] == kAbsent || rank_at(left) != rank) return;  // a part is merged already
    const uint32_t right = links_[left].next, after = links_[right].next;
    tokens_[left] = ranks_.merged(rank);
    tokens_[right] = kAbsent;
    links_[left].next = after;
    if (after < size_) links_[after].previous = left;
    if (left > 0) offer(links_[left].previous);
    offer(left);
  }

  uint32_t* tokens_;
  uint32_t size_;
  uint32_t limit_;
  const PairRanks& ranks_;
  Scratch::Link* links_;
  std::vector<uint64_t>& heap_;
  std::vector<std::vector<uint32_t>> lists_;  // by rank: the places of pairs
  uint32_t next_list_ = 0;
};

}  // namespace kotok
