// The 8-byte cells that the word index consists of.
#pragma once

#include <cstdint>

#include "connections.h"

namespace kotok {

// The parts of a dictionary entry that the lattice needs.
struct Candidate {
  int16_t cost;
  Column column;
  Lane lane;
  uint16_t pos_id;
};

// A candidate of a one-character ("short") word. Nine candidates in ten belong to such words, so
// the lattice has a quicker way for them: the candidate has a lane, and its cost fits 16-bit sums.
struct ShortCandidate {
  int16_t cost;  // with the space penalty, if one applies
  Column column;
  uint8_t lane;
  uint8_t rank;  // the index of its entry among the entries of the word
  uint16_t pos_id;
};

// A place in a node's hash table, and the child that it leads to. A slot of zeros is empty.
class Slot {
 public:
  // From the lowest bits to the highest, a slot has these fields.
  static constexpr int kCharBits = 18;  // enough for all planes that have letters
  static constexpr int kPassedBits = 4;
  static constexpr int kCountBits = 8;
  static constexpr int kTableSizeBits = 11;
  static constexpr int kCellBits = 23;

  char32_t c() const { return field(0, kCharBits); }
  // Where the child's candidates start. Its table follows them.
  uint32_t cell() const { return field(kCellShift, kCellBits); }
  uint32_t candidate_count() const { return field(kCountShift, kCountBits); }
  uint32_t table_size() const { return field(kTableSizeShift, kTableSizeBits); }

  // Whether the search for `wanted` must go on in the next slot. This is one comparison, because a
  // processor cannot predict its two parts.
  bool sends_on(char32_t wanted) const {
    return ((bits_ >> passed_bit(wanted)) & (c() != wanted)) != 0;
  }

  // Returns this slot if it holds `wanted`, and otherwise an empty slot.
  Slot if_it_holds(char32_t wanted) const {
    Slot slot = *this;
    slot.bits_ &= uint64_t{0} - (c() == wanted);
    return slot;
  }

  void take(char32_t c) { bits_ |= c; }
  // Records that `c` found this slot taken, and tried the next slot.
  void mark_passed(char32_t c) { bits_ |= uint64_t{1} << passed_bit(c); }
  void set_child(uint64_t cell, uint64_t candidate_count, uint64_t table_size) {
    bits_ |= cell << kCellShift | candidate_count << kCountShift | table_size << kTableSizeShift;
  }

 private:
  static constexpr int kCountShift = kCharBits + kPassedBits;
  static constexpr int kTableSizeShift = kCountShift + kCountBits;
  static constexpr int kCellShift = kTableSizeShift + kTableSizeBits;
  static_assert(kCellShift + kCellBits == 64);

  // With several bits to choose from, a search seldom goes on because of another character.
  static uint32_t passed_bit(char32_t c) { return kCharBits + c / 4 % kPassedBits; }

  uint32_t field(int shift, int size) const {
    return static_cast<uint32_t>(bits_ >> shift) & ((1u << size) - 1);
  }

  uint64_t bits_;
};

union Cell {
  Candidate candidate;
  ShortCandidate short_candidate;
  Slot slot;
};
static_assert(sizeof(Cell) == 8);

struct CellRange {
  uint32_t first;
  uint32_t count;
};

// Returns the slot of a table where the search for `c` starts.
inline uint32_t home_slot(char32_t c, uint32_t table_size) {
  return static_cast<uint32_t>(uint64_t{c * 0x9E3779B1u} * table_size >> 32);
}

}  // namespace kotok
