// A hash table from two 32-bit numbers to a third, filled once and then only read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace kotok {

constexpr uint32_t kAbsent = UINT32_MAX;
constexpr uint64_t kHashMultiplier = 0x9E3779B97F4A7C15;

class PairMap {
 public:
  explicit PairMap(size_t expected_size) {
    while (slots_.size() < expected_size * 2) grow();
  }

  uint32_t find(uint32_t first, uint32_t second) const {
    return slots_[slot_index(first, second)].value;
  }

  // The pair must be new.
  void insert(uint32_t first, uint32_t second, uint32_t value) {
    if (++size_ * 2 > slots_.size()) grow();
    slots_[slot_index(first, second)] = {first, second, value};
  }

 private:
  struct Slot {
    uint32_t first = 0;
    uint32_t second = 0;
    uint32_t value = kAbsent;
  };

  // Returns the slot that holds the pair, or else the free slot where the pair belongs.
  size_t slot_index(uint32_t first, uint32_t second) const {
    const uint64_t hash = (uint64_t{first} << 32 | second) * kHashMultiplier;
    auto index = static_cast<size_t>(hash >> shift_);
    while (slots_[index].value != kAbsent &&
           (slots_[index].first != first || slots_[index].second != second)) {
      index = (index + 1) & (slots_.size() - 1);
    }
    return index;
  }

  void grow() {
    std::vector<Slot> old(slots_.size() * 2);
    old.swap(slots_);
    --shift_;
    for (const Slot& slot : old) {
      if (slot.value != kAbsent) slots_[slot_index(slot.first, slot.second)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  int shift_ = 60;
  size_t size_ = 0;
};

}  // namespace kotok
