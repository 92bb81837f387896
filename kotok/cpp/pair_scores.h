// Scores the pairs of neighbouring tokens in counted units, and keeps the scores right while pairs
// are merged. It is the inner loop of `morphbpe`. Twin of kotok/learners/pair_scores.py.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "merge_list.h"
#include "text.h"

namespace kotok {

class PairScores {
 public:
  // Two tokens and the token that they make. Tokens 0 to 255 are the bytes.
  using Merge = std::array<uint32_t, 3>;

  struct Best {
    uint32_t left;
    uint32_t right;
    int64_t score;
  };

  // An occurrence of a pair scores its unit's count, or `-penalty` times that across a mark.
  // Units start as the tokens that `base` gives. With `cuts_words`, they are first cut into words.
  PairScores(const std::vector<Merge>& base, uint32_t penalty, bool cuts_words);

  // All units must be added before the first call of another method.
  void add(Text unit, int64_t count);

  // Returns the pair with the highest score above 0, and in a tie the lowest tokens. No pair is
  // returned twice.
  std::optional<Best> take_best();

  // Merges a pair everywhere, from the left, into the next unused token.
  void merge(uint32_t left, uint32_t right);

 private:
  // The units lie end to end, with a cell for each token of the base, and an edge between units.
  // A merged token covers several cells: the first has the token, and the last has its width.
  struct Cell {
    enum Kind { kStart, kInside, kEdge };
    uint32_t value : 29;
    uint32_t kind : 2;
    uint32_t follows_mark : 1;
    uint32_t count_index;  // into counts_
  };

  // All occurrences of a pair arise at once, when the later of its two tokens is made. So its
  // positions are one stretch of that token's list. Some of them may be out of date.
  struct Pair {
    int64_t score;
    uint32_t left;
    uint32_t right : 30;
    uint32_t is_taken : 1;
    uint32_t has_risen : 1;
    uint32_t first_position;
    uint32_t position_count;
  };

  // A pair with a positive score has an entry in the heap with at least that score.
  struct Entry {
    int64_t score;
    uint32_t left;
    uint32_t right;
    bool operator<(const Entry& other) const;
  };

  void add_word(Text word, int64_t count);
  void add_row(const std::string& marked_bytes, int64_t count);
  void start();

  // `for_each_position(visit)` visits where each new pair starts, in rising order.
  template <typename ForEachPosition>
  void add_pairs(ForEachPosition&& for_each_position);
  void remove_occurrence(uint32_t position, std::vector<uint32_t>& risen);
  void push(const Pair& pair);

  uint32_t next(uint32_t position) const { return position + widths_[cells_[position].value]; }
  uint32_t previous(uint32_t position) const;
  bool starts(uint32_t position, uint32_t token) const;
  int64_t score_of_joining(uint32_t right_position) const;
  uint32_t& slot_of(uint32_t left, uint32_t right);
  uint32_t& slot_at(uint32_t position);
  void grow_slots();

  MergeList base_;
  uint32_t base_tokens_ = 256;
  int64_t score_at_mark_;
  bool cuts_words_;
  bool is_started_ = false;

  std::unordered_map<std::string, int64_t> words_;
  std::unordered_map<int64_t, uint32_t> count_indexes_;
  double total_count_ = 0;
  std::string bytes_;
  std::vector<uint32_t> row_;
  std::vector<uint8_t> row_marks_;
  MergeList::Scratch scratch_;

  std::vector<Cell> cells_;
  std::vector<int64_t> counts_;
  std::vector<uint32_t> widths_;  // by token, in cells
  std::deque<Pair> pairs_;
  std::vector<uint32_t> slots_;  // a hash table of indexes into pairs_
  int shift_ = 60;
  std::vector<std::vector<uint32_t>> positions_;  // for the base, and then for each new token
  std::vector<Entry> heap_;
};

}  // namespace kotok
