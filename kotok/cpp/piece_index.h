// A hash table that finds a piece of a byte-level vocabulary by its bytes.
#pragma once

#include <algorithm>
#include <vector>

#include "hash_slots.h"
#include "vocabulary.h"

namespace kotok {

class PieceIndex {
 public:
  // Keeps a reference to `vocabulary`.
  explicit PieceIndex(const Vocabulary& vocabulary)
      : vocabulary_(vocabulary), slots_(2 * size_t{vocabulary.size()} + 1) {
    for (uint32_t piece = 0; piece < vocabulary.size(); ++piece) {
      const Text bytes = vocabulary.piece(piece);
      const uint64_t hash = hash_of(bytes.data(), bytes.size());
      size_t index = slot_of(hash, slots_.size());
      while (slots_[index].piece != kAbsent) index = next_slot(index, slots_.size());
      slots_[index] = {static_cast<uint32_t>(hash), piece};
    }
  }

  // Returns kAbsent if no piece has these bytes.
  uint32_t find(const uint32_t* bytes, size_t size) const {
    const uint64_t hash = hash_of(bytes, size);
    for (size_t index = slot_of(hash, slots_.size());; index = next_slot(index, slots_.size())) {
      const Slot slot = slots_[index];
      if (slot.piece == kAbsent) return kAbsent;
      if (slot.check != static_cast<uint32_t>(hash)) continue;
      const Text piece = vocabulary_.piece(slot.piece);
      if (std::equal(piece.begin(), piece.end(), bytes, bytes + size)) return slot.piece;
    }
  }

 private:
  struct Slot {
    uint32_t check = 0;  // the low bits of the hash
    uint32_t piece = kAbsent;
  };

  template <typename Char>
  static uint64_t hash_of(const Char* bytes, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i < size; ++i) hash = (hash << 7 | hash >> 57) + bytes[i];
    return (hash ^ hash >> 32) * kHashMultiplier;
  }

  const Vocabulary& vocabulary_;
  std::vector<Slot> slots_;
};

}  // namespace kotok
