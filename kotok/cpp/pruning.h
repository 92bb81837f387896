// Counts how many tokens each piece saves in the shortest encoding of some units. Twin of
// kotok/learners/pruning.py.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "piece_trie.h"

namespace kotok {

class PieceWorth {
 public:
  explicit PieceWorth(const Pieces& pieces)
      : uses(pieces.size()),
        savings(pieces.size()),
        vocabulary_(pieces, {0, 0}),
        trie_(vocabulary_) {}

  void add(Text unit, uint64_t count) {
    find_steps(unit);
    const auto size = static_cast<uint32_t>(unit.size());
    before_.assign(size + 1, kNever);
    after_.assign(size + 1, kNever);
    before_[0] = after_[size] = 0;
    for (const Step& step : steps_) {
      before_[step.end] = std::min(before_[step.end], before_[step.start] + 1);
    }
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
      after_[step->start] = std::min(after_[step->start], after_[step->end] + 1);
    }

    size_t first_covering = 0;
    for (uint32_t start = 0; start < size;) {
      // Every path has exactly one step that covers `start`. So the best path through any other
      // such step is the best path that avoids the chosen step.
      while (steps_[first_covering].start + longest_ <= start) ++first_covering;
      size_t taken = 0;
      size_t end = first_covering;
      for (; end < steps_.size() && steps_[end].start <= start; ++end) {
        if (steps_[end].start == start && after_[steps_[end].end] < after_[start]) taken = end;
      }
      uint32_t way_around = kNever;
      for (size_t i = first_covering; i < end; ++i) {
        if (i == taken || steps_[i].end <= start) continue;
        way_around = std::min(way_around, before_[steps_[i].start] + 1 + after_[steps_[i].end]);
      }
      const Step step = steps_[taken];
      if (step.piece != kAbsent) uses[step.piece] += count;
      if (step.end > start + 1) savings[step.piece] += count * (way_around - after_[0]);
      start = step.end;
    }
  }

  std::vector<uint64_t> uses;
  std::vector<uint64_t> savings;

 private:
  static constexpr uint32_t kNever = UINT32_MAX / 4;

  struct Step {
    uint32_t piece;
    uint32_t start;
    uint32_t end;
  };

  void find_steps(Text unit) {
    steps_.clear();
    longest_ = 1;
    for (uint32_t start = 0; start < unit.size(); ++start) {
      trie_.for_each_match(unit, start, [&](uint32_t piece, uint32_t end) {
        steps_.push_back({piece, start, end});
        longest_ = std::max(longest_, end - start);
      });
    }
  }

  Vocabulary vocabulary_;
  PieceTrie trie_;
  std::vector<Step> steps_;
  uint32_t longest_ = 1;
  // The fewest tokens for the text before and after each position.
  std::vector<uint32_t> before_;
  std::vector<uint32_t> after_;
};

}  // namespace kotok
