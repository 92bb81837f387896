// The dictionary's words in the form that the lattice reads: a trie of characters. Each node is a
// small hash table, which is stored next to the entries of the node's word.
//
// A step in this trie misses the cache about once, and a step in the file's trie of bytes five
// times. Building the whole trie would delay the first ids, so the words that start with a
// character are added when a text first contains that character. What has been added never changes.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "cells.h"
#include "char_classes.h"
#include "child_lister.h"
#include "connections.h"
#include "large_array.h"

namespace kotok {

// The root's child for one character. Its cells are its candidates, its short candidates, its short
// candidates for use after a space, and then its table.
struct Initial {
  enum Flag : uint8_t {
    kStartsLongerWord = 1,
    kPrecedesSpace = 2,  // some word starts with this character and a space
    kMayStartUnknownWord = 4,
    kIsIrregular = 8,  // a candidate cannot be a short candidate, so the character has none
    kIsReady = 16,
  };

  uint32_t table;
  uint16_t table_size;
  uint16_t tile;
  std::array<Column, 2> rare_columns;  // of its candidates, on different cache lines of a tile
  uint8_t candidate_count;
  uint8_t short_count;
  uint8_t spaced_count;
  std::atomic<uint8_t> flags;

  bool has(Flag flag) const { return flags.load(std::memory_order_acquire) & flag; }

  // Returns 1 if a word may go on with `next`, and otherwise 0.
  static uint32_t continues(uint32_t flags, char32_t next) {
    static_assert(kStartsLongerWord == 1 && kPrecedesSpace == 2);
    return flags >> (next == U' ') & 1;
  }

  CellRange candidates() const {
    return {table - spaced_count - short_count - candidate_count, candidate_count};
  }

  CellRange short_candidates(bool after_space) const {
    const uint32_t plain = short_count & all_ones_if(!after_space);
    return {table - spaced_count - plain, plain | (spaced_count & all_ones_if(after_space))};
  }
};

class WordIndex {
 public:
  // The cost of a short candidate is close to this value. So a lane's cost and a connection cost
  // can be added to it within 16 bits.
  static constexpr int32_t kUsualCost = 6000;

  WordIndex(const Lexicon& words, const Lexicon& unknown_words, const CharClasses& char_classes,
            Connections& connections, const std::map<uint16_t, int16_t>& space_penalties);

  // Adds the words that start with `c`, unless its initial is ready. Safe from many threads.
  void prepare(char32_t c);
  const Initial* initials() const { return initials_.data(); }
  const Cell* cells() const { return cells_.data(); }

  // What a word pays for its position, by POS id.
  const int16_t* penalties(bool after_space) const {
    return penalties_.data() + after_space * kPosIdCount;
  }

  // May be called only before other threads use the index.
  CellRange add_unknown_word(EntryRange entries);

 private:
  static constexpr size_t kPosIdCount = 1024;

  void add_initial(char32_t c, Lexicon::State state);
  uint8_t add_short_candidates(EntryRange entries, const Cell* candidates, bool after_space);
  void add_node(Lexicon::State state, uint16_t tile, size_t depth, Slot& slot);
  uint32_t add_table(Lexicon::State state, uint16_t tile, size_t depth);
  uint32_t take_slot(uint32_t home, char32_t c);
  void add_candidates(EntryRange entries, std::optional<uint16_t> tile);
  uint32_t share_cells(uint32_t first);
  Cell* take_cells(size_t count);

  const Lexicon& words_;
  const CharClasses& char_classes_;
  Connections& connections_;
  std::array<int16_t, 2 * kPosIdCount> penalties_{};
  LargeArray<Initial> initials_;
  LargeArray<Cell> cells_;

  // Only the one thread that is adding words uses these.
  uint32_t cell_count_ = 0;
  bool is_complete_ = false;
  ChildLister lister_;
  std::vector<ChildLister::Child> children_;
  std::vector<uint32_t> child_slots_;
  std::vector<CellRange> recent_nodes_;  // by the hash of their cells
};

}  // namespace kotok
