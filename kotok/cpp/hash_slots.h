// What the large hash tables of byte-level BPE have in common.
#pragma once

#include <cstddef>
#include <cstdint>

#include "large_array.h"
#include "pair_map.h"

namespace kotok {

// Returns zeroed slots.
template <typename Slot>
LargeArray<Slot> table_for(size_t slots) {
  constexpr size_t kMinBytesForHugePages = 1 << 20;
  return LargeArray<Slot>(slots, slots * sizeof(Slot) >= kMinBytesForHugePages);
}

// Chooses a slot by the high bits of `hash`.
inline size_t slot_of(uint64_t hash, size_t slots) {
  return static_cast<size_t>((hash >> 32) * slots >> 32);
}

inline size_t next_slot(size_t index, size_t slots) { return index + 1 == slots ? 0 : index + 1; }

}  // namespace kotok
