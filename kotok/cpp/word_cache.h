// Remembers the tokens of words. It has a fixed size, and a new word replaces an older one.
//
// All threads share it, and none ever waits. A slot's stamp changes with each write, so a reader
// can tell that it has read a half-written slot, and takes that as a miss. If a process forks
// during a write, that one slot stays unusable in the child.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <vector>

#include "buffers.h"
#include "hash_slots.h"
#include "text.h"

namespace kotok {

class WordCache {
 public:
  // A word with more tokens is not remembered.
  static constexpr size_t kMaxTokens = 6;

  struct Query {
    // The codes of the word's first 16 characters, with zeros after a shorter word.
    std::array<uint64_t, 4> key;
    size_t slot;
  };

  explicit WordCache(size_t wanted_slots)
      : slots_(table_for<Slot>(std::clamp<size_t>(wanted_slots, 1, kMaxSlots))) {}

  // Returns a code of 16 bits for each character of `text`. No code is 0.
  static const uint16_t* codes_of(Text text, std::vector<uint16_t>& buffer) {
    uint16_t* codes = room_for(buffer, text.size() + kKeyCodes);
    // The first loop compiles to quick vector instructions. The second loop is seldom needed.
    uint32_t all_bits = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      codes[i] = static_cast<uint16_t>(text[i] + 1);
      all_bits |= text[i] + 1;
    }
    for (size_t i = 0; all_bits > kSharedCode && i < text.size(); ++i) {
      if (text[i] >= kSharedCode) codes[i] = kSharedCode;
    }
    return codes;
  }

  // `codes` points into the result of `codes_of`. This starts to load the slot from memory, so it
  // is best to make many queries before the first `find`.
  Query query(const uint16_t* codes, size_t size) const {
    const uint16_t* mask = &kOnesThenZeros[kKeyCodes - std::min(size, kKeyCodes)];
    const auto four_at = [&](size_t i) { return load(codes + i) & load(mask + i); };
    const std::array<uint64_t, 4> key{four_at(0), four_at(4), four_at(8), four_at(12)};
    const uint64_t mixed = (key[0] + 3 * key[2]) * kHashMultiplier + key[1] + 5 * key[3];
    const size_t slot = slot_of((mixed ^ mixed >> 32) * kHashMultiplier, slots_.size());
    prefetch(&slots_[slot]);
    return {key, slot};
  }

  // Whether the word is too long for `query`, but not for `long_query`. Source code has many.
  static bool is_long(Text word) {
    return word.size() >= kKeyCodes && word.size() <= 2 * (kKeyCodes - 1) && highest(word) < 0x80;
  }

  // Puts two characters in each code. The first code is 0, unlike that of any other key.
  Query long_query(Text word) const {
    uint8_t bytes[2 * kKeyCodes] = {};
    for (size_t i = 0; i < word.size(); ++i) bytes[2 + i] = static_cast<uint8_t>(word[i] + 1);
    uint16_t codes[kKeyCodes];
    std::memcpy(codes, bytes, sizeof codes);
    return query(codes, kKeyCodes);
  }

  // Whether no other word has the same key. Only such words are added, so `find` need not check.
  static bool can_hold(Text word) {
    return word.size() < kKeyCodes ? highest(word) + 1 < kSharedCode : is_long(word);
  }

  // Returns how many tokens the word has, or 0 if it is not here. In both cases it overwrites
  // kMaxTokens items of `tokens`.
  size_t find(const Query& query, uint32_t* tokens) const {
    const Slot& slot = slots_[query.slot];
    const uint64_t stamp = read(slot.stamp);
    const auto differs = [&](size_t i) { return read(slot.key[i]) ^ query.key[i]; };
    const uint64_t other_key = differs(0) | differs(1) | differs(2) | differs(3);
    store(read(slot.tokens[0]), tokens);
    store(read(slot.tokens[1]), tokens + 2);
    store(read(slot.tokens[2]), tokens + 4);
    const uint64_t other_stamp = read(slot.stamp) ^ stamp;
    return (other_key | other_stamp) == 0 ? static_cast<size_t>(stamp & kCountMask) : 0;
  }

  // Reads kMaxTokens items of `tokens`. The first `count` are the word's. If the word `is_long`,
  // the query must come from `long_query`.
  void add(const Query& query, Text word, const uint32_t* tokens, size_t count) const {
    if (count > kMaxTokens || !can_hold(word)) return;
    Slot& slot = slots_[query.slot];
    uint64_t stamp = read(slot.stamp);
    const uint64_t version = (stamp & ~kCountMask) + kVersionStep;
    if ((stamp & kBusy) || !slot.stamp.compare_exchange_strong(stamp, version | kBusy)) return;
    for (size_t i = 0; i < query.key.size(); ++i) write(query.key[i], slot.key[i]);
    for (size_t i = 0; i < kMaxTokens / 2; ++i) write(load(tokens + 2 * i), slot.tokens[i]);
    write(version | count, slot.stamp);
  }

 private:
  using Shared = std::atomic<uint64_t>;

  // A slot fills one cache line of the processor.
  struct Slot {
    Shared stamp;  // a version, kBusy, and the count of tokens, which is 0 while it is busy
    Shared key[4];
    Shared tokens[kMaxTokens / 2];
  };
  static constexpr uint64_t kCountMask = 7, kBusy = 8, kVersionStep = 16;

  static constexpr size_t kMaxSlots = (1 << 18) - 1;  // 16 MB
  static constexpr size_t kKeyCodes = 16;
  static constexpr uint16_t kSharedCode = 0xFFFF;  // for all characters from U+FFFE on
  static constexpr auto kOnesThenZeros = [] {
    std::array<uint16_t, 2 * kKeyCodes> codes{};
    for (size_t i = 0; i < kKeyCodes; ++i) codes[i] = 0xFFFF;
    return codes;
  }();

  static char32_t highest(Text word) { return *std::max_element(word.begin(), word.end()); }

  // With these orders, a reader that sees any part of a write then sees a newer stamp too.
  static uint64_t read(const Shared& from) { return from.load(std::memory_order_acquire); }
  static void write(uint64_t bits, Shared& to) { to.store(bits, std::memory_order_release); }

  static uint64_t load(const void* from) {
    uint64_t bits;
    std::memcpy(&bits, from, sizeof bits);
    return bits;
  }
  static void store(uint64_t bits, void* to) { std::memcpy(to, &bits, sizeof bits); }

  LargeArray<Slot> slots_;
};

}  // namespace kotok
