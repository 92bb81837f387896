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

#include "child_lister.h"
#include "connections.h"
#include "large_array.h"

namespace kotok {

// The parts of a dictionary entry that the lattice needs.
struct Candidate {
  int16_t cost;
  Column column;
  Lane lane;
  uint16_t pos_id;
};

// A place in a node's table, and the child that it leads to.
struct Slot {
  uint64_t c : 21;
  uint64_t is_passed : 1;  // whether a child found this slot taken, and tried the next slot
  uint64_t candidate_count : 8;
  uint64_t table_size : 11;
  uint64_t cell : 23;  // where the child's candidates start; its table follows them
};

union Cell {
  Candidate candidate;
  Slot slot;
};

// The root's child for one character.
struct Initial {
  enum Flag : uint8_t {
    kIsReady = 1,
    kPrecedesSpace = 2,  // some word starts with this character and a space
    kIsIrregular = 4,    // a candidate has no lane, or its cost is too extreme for 16-bit sums
  };

  // Where its cells start: its candidates, the same with their space penalties, and then its table.
  uint32_t cell;
  uint16_t table_size;
  uint16_t tile;
  std::array<Column, 3> rare_columns;  // of its candidates, on different cache lines of a tile
  uint8_t candidate_count;
  std::atomic<uint8_t> flags;

  bool has(Flag flag) const { return flags.load(std::memory_order_acquire) & flag; }
  uint32_t table() const { return cell + 2 * candidate_count; }
};

struct CellRange {
  uint32_t first;
  uint32_t count;
};

// Returns the slot of a table where the search for `c` starts.
inline uint32_t home_slot(char32_t c, uint32_t table_size) {
  return static_cast<uint32_t>(uint64_t{c * 0x9E3779B1u} * table_size >> 32);
}

class WordIndex {
 public:
  // The cost of a regular candidate is close to this value. So a lane's cost and a connection cost
  // can be added to it within 16 bits.
  static constexpr int32_t kUsualCost = 6000;

  WordIndex(const Lexicon& words, const Lexicon& unknown_words, Connections& connections,
            const std::map<uint16_t, int16_t>& space_penalties);

  // Safe from any number of threads.
  void prepare(char32_t c) {
    if (!initials_[c].has(Initial::kIsReady)) add_missing(c);
  }
  const Initial* initials() const { return initials_.data(); }
  const Cell* cells() const { return cells_.data(); }
  int32_t space_penalty(Candidate candidate) const { return space_penalties_[candidate.pos_id]; }

  // May be called only before other threads use the index.
  CellRange add_unknown_word(EntryRange entries);

 private:
  void add_missing(char32_t c);
  void add_initial(char32_t c, Lexicon::State state);
  Slot add_node(Lexicon::State state, uint16_t tile, size_t depth);
  size_t add_table(Lexicon::State state, uint16_t tile, size_t depth);
  void add_candidates(EntryRange entries, std::optional<uint16_t> tile);
  uint32_t share_cells(uint32_t first);
  Cell* take_cells(size_t count);

  const Lexicon& words_;
  Connections& connections_;
  std::vector<int16_t> space_penalties_;
  LargeArray<Initial> initials_;
  LargeArray<Cell> cells_;

  // Only the one thread that is adding words uses these.
  uint32_t cell_count_ = 0;
  bool is_complete_ = false;
  ChildLister lister_;
  std::vector<ChildLister::Child> children_;
  std::vector<CellRange> recent_nodes_;  // by the hash of their cells
};

}  // namespace kotok
