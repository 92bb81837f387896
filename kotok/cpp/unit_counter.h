// Counts units. Nine units in ten fit in 64 bits, and a flat table of those stays in the cache.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "pair_map.h"
#include "text.h"

namespace kotok {

class UnitCounter {
 public:
  void add(Text unit, uint64_t count) {
    const uint64_t key = pack(unit);
    if (key == kFree) {
      long_units_[spare_.assign(unit)] += count;
      return;
    }
    Slot& slot = slot_for(key);
    slot.count += count;
    if (slot.key == key) return;
    slot.key = key;
    if (++size_ * 2 > slots_.size()) grow();
  }

  // Calls `visit(unit, count)` for each unit, in no particular order.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    std::u32string unit;
    for (const Slot& slot : slots_) {
      unit.clear();
      for (uint64_t key = slot.key; key != kFree; key >>= 16) unit.push_back(key & 0xFFFF);
      if (!unit.empty()) visit(Text(unit), slot.count);
    }
    for (const auto& [text, count] : long_units_) visit(Text(text), count);
  }

 private:
  static constexpr uint64_t kFree = 0;

  struct Slot {
    uint64_t key = kFree;
    uint64_t count = 0;
  };

  // Packs up to four characters from U+0001 to U+FFFF, the first in the low bits. Returns kFree for
  // any other unit.
  static uint64_t pack(Text unit) {
    if (unit.size() > 4) return kFree;
    uint64_t key = 0;
    for (size_t i = 0; i < unit.size(); ++i) {
      if (unit[i] == 0 || unit[i] > 0xFFFF) return kFree;
      key |= uint64_t{unit[i]} << (16 * i);
    }
    return key;
  }

  Slot& slot_for(uint64_t key) {
    auto index = static_cast<size_t>((key ^ key >> 32) * kHashMultiplier >> shift_);
    while (slots_[index].key != key && slots_[index].key != kFree) {
      index = (index + 1) & (slots_.size() - 1);
    }
    return slots_[index];
  }

  void grow() {
    std::vector<Slot> old(slots_.size() * 2);
    old.swap(slots_);
    --shift_;
    for (const Slot& slot : old) {
      if (slot.key != kFree) slot_for(slot.key) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  int shift_ = 60;
  size_t size_ = 0;
  std::unordered_map<std::u32string, uint64_t> long_units_;
  std::u32string spare_;
};

}  // namespace kotok
