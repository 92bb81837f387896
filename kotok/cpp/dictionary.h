// Read-only views of a compiled MeCab dictionary. Nothing is copied, so processes that map the
// same files share their memory. Every index that comes from a file is checked before it is used.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "text.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The dictionary files are little-endian and are read in place."
#endif

namespace kotok {

using Bytes = std::string_view;

struct DamagedDictionary : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename T>
inline T read_item(const char* array, size_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof(T), sizeof(T));
  return value;
}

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

// sys.dic or unk.dic: a double-array trie over UTF-8 bytes, then the entries.
class Lexicon {
 public:
  // The base of a trie node.
  using State = uint32_t;
  static constexpr State kDeadEnd = UINT32_MAX;

  explicit Lexicon(Bytes file);

  State root() const { return static_cast<State>(read_item<Unit>(units_, 0).base); }

  State follow(State state, char32_t c) const {
    for_each_utf8_byte(c, [&](uint32_t byte) { state = follow_byte(state, byte); });
    return state;
  }

  // The entries of the surface that leads to `state`; none if it is only a prefix.
  EntryRange entries_at(State state) const {
    if (state >= unit_count_) return {};
    const Unit unit = read_item<Unit>(units_, state);
    if (unit.check != state || unit.base >= 0) return {};
    const auto packed = static_cast<uint32_t>(-(unit.base + 1));
    const size_t first = packed >> 8;
    const uint32_t count = packed & 0xFF;
    if (first + count > entry_count_) throw DamagedDictionary("a word points past the entries");
    return {entries_ + first * sizeof(Entry), count};
  }

 private:
  struct Unit {
    int32_t base;
    uint32_t check;
  };

  State follow_byte(State state, uint32_t byte) const {
    const uint64_t index = uint64_t{state} + byte + 1;
    if (index >= unit_count_) return kDeadEnd;
    const Unit unit = read_item<Unit>(units_, static_cast<size_t>(index));
    return unit.check == state ? static_cast<State>(unit.base) : kDeadEnd;
  }

  const char* units_;
  size_t unit_count_;
  const char* entries_;
  size_t entry_count_;
};

// One record of char.bin: the classes of a character, and how unknown words form from it.
class CharInfo {
 public:
  explicit CharInfo(uint32_t bits) : bits_(bits) {}

  bool shares_class_with(CharInfo other) const { return (bits_ & other.bits_ & 0x3FFFF) != 0; }
  uint32_t default_class() const { return (bits_ >> 18) & 0xFF; }
  uint32_t unknown_length() const { return (bits_ >> 26) & 0xF; }
  bool groups() const { return (bits_ >> 30) & 1; }
  bool always_proposes_unknown() const { return (bits_ >> 31) != 0; }

 private:
  uint32_t bits_;
};

class Dictionary {
 public:
  // The files must outlive the dictionary. `space_penalties` maps a POS id to a cost.
  Dictionary(Bytes sys_dic, Bytes unk_dic, Bytes matrix_bin, Bytes char_bin,
             const std::map<uint16_t, int16_t>& space_penalties);

  const Lexicon& words() const { return words_; }

  // words().follow(words().root(), c), in one step instead of three.
  Lexicon::State first_state(char32_t c) const {
    return c < first_states_.size() ? first_states_[c] : words_.follow(words_.root(), c);
  }

  CharInfo char_info(char32_t c) const {
    return CharInfo(read_item<uint32_t>(char_infos_, c < kCharInfoCount ? c : 0));
  }

  EntryRange unknown_entries(CharInfo info) const { return unknown_[info.default_class()]; }

  int32_t space_penalty(const Entry& entry) const { return space_penalties_[entry.pos_id]; }

  void check_ids(const Entry& entry) const {
    if (entry.left_id >= left_id_count_ || entry.right_id >= right_id_count_) {
      throw DamagedDictionary("an entry points past the connection matrix");
    }
  }

  // The i16 costs of entering a word with `left_id`, indexed by the previous word's right id.
  const char* connection_row(uint16_t left_id) const {
    return connections_ + sizeof(int16_t) * right_id_count_ * left_id;
  }

  size_t left_id_count() const { return left_id_count_; }
  size_t right_id_count() const { return right_id_count_; }

 private:
  static constexpr size_t kCharInfoCount = 0xFFFF;

  void read_matrix(Bytes matrix_bin);
  void read_char_classes(Bytes char_bin, const Lexicon& unknown_words);

  Lexicon words_;
  std::vector<Lexicon::State> first_states_;
  std::vector<EntryRange> unknown_;
  std::vector<int16_t> space_penalties_;
  const char* char_infos_ = nullptr;
  const char* connections_ = nullptr;
  size_t left_id_count_ = 0;
  size_t right_id_count_ = 0;
};

}  // namespace kotok
