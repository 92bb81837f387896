// sys.dic or unk.dic: a double-array trie over UTF-8 bytes, then the entries, then their features.
// It is read in place, so processes that map the same file share its memory.
#pragma once

#include <cstdint>

#include "dictionary_file.h"
#include "text.h"

namespace kotok {

struct Entry {
  uint16_t left_id;
  uint16_t right_id;
  uint16_t pos_id;
  int16_t cost;
  uint32_t feature_offset;
  uint32_t unused;
};
static_assert(sizeof(Entry) == 16);

// The entries of one surface.
struct EntryRange {
  const char* first = nullptr;
  uint32_t count = 0;

  Entry operator[](uint32_t index) const { return read_item<Entry>(first, index); }
};

class Lexicon {
 public:
  // The base of a trie node. A byte leads to the unit at state + byte + 1, if its check is `state`.
  using State = uint32_t;
  static constexpr State kDeadEnd = UINT32_MAX;

  struct Unit {
    int32_t base;
    State check;
  };

  explicit Lexicon(Bytes file) {
    require(file.size() >= kHeaderBytes, "a .dic file has no header");
    const auto trie_bytes = read_item<uint32_t>(file.data(), 6);
    const auto entry_bytes = read_item<uint32_t>(file.data(), 7);
    require(trie_bytes >= sizeof(Unit) &&
                uint64_t{trie_bytes} + entry_bytes <= file.size() - kHeaderBytes,
            "a .dic file is not as long as its header says");
    units_ = file.data() + kHeaderBytes;
    unit_count_ = trie_bytes / sizeof(Unit);
    entries_ = units_ + trie_bytes;
    entry_count_ = entry_bytes / sizeof(Entry);
    features_ = file.substr(kHeaderBytes + size_t{trie_bytes} + entry_bytes);
  }

  size_t unit_count() const { return unit_count_; }
  Unit unit(size_t index) const { return read_item<Unit>(units_, index); }
  EntryRange all_entries() const { return {entries_, static_cast<uint32_t>(entry_count_)}; }

  // Returns the state that a word, or a prefix of a word, leads to.
  State find(Text surface) const { return follow(static_cast<State>(unit(0).base), surface); }

  State follow(State state, Text more) const {
    for (const char32_t c : more) {
      for_each_utf8_byte(c, [&](uint32_t byte) { state = follow_byte(state, byte); });
    }
    return state;
  }

  // Returns the entries of the surface that leads to `state`. A mere prefix of a word has none.
  EntryRange entries_at(State state) const {
    if (state >= unit_count_ || unit(state).check != state || unit(state).base >= 0) return {};
    const uint32_t packed = ~static_cast<uint32_t>(unit(state).base);
    const size_t first = packed >> 8;
    const uint32_t count = packed & 0xFF;
    require(first + count <= entry_count_, "a word points past the entries");
    return {entries_ + first * sizeof(Entry), count};
  }

  // The entry's tag and other fields, separated by commas.
  Bytes features(const Entry& entry) const {
    const size_t end = features_.find('\0', entry.feature_offset);
    require(end != Bytes::npos, "an entry points past the features");
    return features_.substr(entry.feature_offset, end - entry.feature_offset);
  }

 private:
  static constexpr size_t kHeaderBytes = 10 * sizeof(uint32_t) + 32;

  State follow_byte(State state, uint32_t byte) const {
    const uint64_t index = uint64_t{state} + byte + 1;
    if (index >= unit_count_) return kDeadEnd;
    const Unit next = unit(static_cast<size_t>(index));
    return next.check == state ? static_cast<State>(next.base) : kDeadEnd;
  }

  const char* units_;
  size_t unit_count_;
  const char* entries_;
  size_t entry_count_;
  Bytes features_;
};

}  // namespace kotok
