// Applies a list of BPE merges to rows of tokens.
#pragma once

#include <vector>

#include "long_row.h"
#include "pair_ranks.h"
#include "short_row.h"

namespace kotok {

class MergeList {
 public:
  using Scratch = LongRow::Scratch;

  struct Merge {
    uint32_t rank;
    uint32_t left;
    uint32_t right;
  };

  struct Row {
    uint32_t* tokens;
    size_t size;

    // Copies the tokens that are not kAbsent, and returns their count. `to` has room for `size`.
    size_t copy_tokens(uint32_t* to) const {
      size_t count = 0;
      for (size_t i = 0; i < size; ++i) {
        const uint32_t token = tokens[i];
        to[count] = token;
        count += token != kAbsent;
      }
      return count;
    }
  };

  static constexpr uint32_t kMaxRank = PairRanks::kNoRank;

  // Ranks go from 0 up to `size`.
  explicit MergeList(size_t size) : ranks_(size) {}

  // A pair that has a merge already keeps it.
  void add(uint32_t rank, uint32_t left, uint32_t right, uint32_t merged) {
    if (ranks_.find(left, right) != PairRanks::kNoRank) return;
    ranks_.add(rank, left, right, merged);
    all_.push_back({rank, left, right});
  }

  // In the order in which they were added.
  const std::vector<Merge>& all() const { return all_; }

  // Merges the pair of the lowest rank, and in a tie the leftmost, until no pair has a rank below
  // `limit`. A merged token takes the place of its first part, and the other places become kAbsent.
  void apply(uint32_t* tokens, size_t size, uint32_t limit, Scratch& scratch) const {
    const Row row{tokens, size};
    apply_to_all(&row, 1, limit, scratch);
  }

  // Does the same for each row. This is quicker than one row at a time.
  void apply_to_all(const Row* rows, size_t count, uint32_t limit, Scratch& scratch) const {
    Row short_rows[kRowsAtOnce];
    size_t waiting = 0;
    for (const Row* row = rows; row < rows + count; ++row) {
      if (row->size > ShortRow::kMaxTokens) {
        LongRow(row->tokens, row->size, limit, ranks_, scratch).merge();
      } else if (row->size > 1) {
        short_rows[waiting++] = *row;
      }
      if (waiting == kRowsAtOnce || row + 1 == rows + count) {
        merge_in_turns(short_rows, waiting, limit);
        waiting = 0;
      }
    }
  }

 private:
  static constexpr size_t kRowsAtOnce = 32;

  void merge_in_turns(const Row* rows, size_t count, uint32_t limit) const {
    ShortRow states[kRowsAtOnce];
    ShortRow* unfinished[kRowsAtOnce];
    for (size_t i = 0; i < count; ++i) {
      states[i].start(rows[i].tokens, rows[i].size, ranks_);
      unfinished[i] = &states[i];
    }
    for (size_t active = count; active > 0;) {
      size_t kept = 0;
      for (size_t i = 0; i < active; ++i) {
        unfinished[i]->finish_lookups(ranks_);
        if (unfinished[i]->merge_next(limit, ranks_)) unfinished[kept++] = unfinished[i];
      }
      active = kept;
    }
    for (size_t i = 0; i < count; ++i) states[i].copy_to(rows[i].tokens);
  }

  PairRanks ranks_;
  std::vector<Merge> all_;
};

}  // namespace kotok
