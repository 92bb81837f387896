// Finds pieces in text. It is a double-array trie over characters, so a step is one memory read.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "buffers.h"
#include "hints.h"
#include "units.h"
#include "vocabulary.h"

namespace kotok {

class PieceTrie {
 public:
  struct Scratch {
    struct Walk {
      uint32_t start;
      uint32_t slot;
    };
    std::vector<uint32_t> codes;
    std::vector<Walk> walks;
  };

  explicit PieceTrie(const Vocabulary& vocabulary);

  // Returns the index of the piece that equals `text`, or kAbsent.
  uint32_t find(Text text) const {
    Slot node{kAbsent, kRoot, kAbsent};
    for (const char32_t c : text) {
      if (!step(node, c)) return kAbsent;
    }
    return node.piece;
  }

  // Calls `visit(piece, end)` for each piece at `start`, the shortest first. The first call is
  // always for one character, with kAbsent if that character is not a piece.
  template <typename Visit>
  void for_each_match(Text unit, uint32_t start, Visit&& visit) const {
    Slot node = slots_[kRoot + code_of(unit[start])];
    visit(node.piece, start + 1);
    for (uint32_t end = start + 2; end <= unit.size() && step(node, unit[end - 1]); ++end) {
      if (node.piece != kAbsent) visit(node.piece, end);
    }
  }

  // Finds all pieces that lie inside a unit, between `from` and `to` of units.text(). For each
  // length, the shortest first, `visitor(length)` returns a function. That function is called with
  // (start - from, piece), where the piece may be kAbsent.
  //
  // A walk through the trie starts at each position, and all walks take their steps together. So no
  // branch depends on the text, and the memory reads overlap.
  template <typename Visitor>
  void match_all(const Units& units, size_t from, size_t to, size_t max_length, Scratch& scratch,
                 Visitor&& visitor) const {
    const char32_t* text = units.text().data() + from;
    const Slot* slots = slots_.data();
    const size_t size = to - from;
    Scratch::Walk* walks = room_for(scratch.walks, size);
    // The code that a walk sees at each position: kNoCode at a cut, or else the character's code.
    uint32_t* codes = room_for(scratch.codes, size + 1);
    std::fill_n(codes, size, ~kNoCode);
    units.for_each_cut(from, to, [&](size_t cut) { codes[cut - from] = kNoCode; });
    codes[size] = kNoCode;

    size_t count = 0;
    const auto go_on = [&](uint32_t start, uint32_t base, uint32_t code) {
      prefetch(slots + base + code);
      walks[count] = {start, base + code};
      count += (base != kLeaf) & (code != kNoCode);
    };
    const auto visit_character = visitor(1);
    for (auto start = static_cast<uint32_t>(size); start-- > 0;) {
      const uint32_t code = code_of(text[start]);
      const Slot slot = slots[kRoot + code];
      visit_character(start, slot.piece);
      go_on(start, slot.base, codes[start + 1]);
      codes[start] &= code;
    }
    for (size_t length = 2; length <= max_length && count > 0; ++length) {
      const auto visit = visitor(length);
      const Scratch::Walk* end = walks + std::exchange(count, 0);
      for (const Scratch::Walk* walk = walks; walk < end; ++walk) {
        const uint32_t start = walk->start;
        const Slot slot = slots[walk->slot];
        const uint32_t fits = all_ones_if(slot.code == codes[start + length - 1]);
        visit(start, slot.piece | ~fits);
        go_on(start, slot.base, codes[start + length] & fits);
      }
    }
  }

 private:
  // A node's child lies at the node's base plus the character's code. Only leaves share a base, so
  // the code in a slot shows whether the slot really holds that child.
  struct Slot {
    uint32_t code;
    uint32_t base;
    uint32_t piece;
  };

  static constexpr uint32_t kRoot = 0;
  static constexpr uint32_t kLeaf = 1;
  static constexpr uint32_t kNoCode = 0;

  uint32_t code_of(char32_t c) const { return codes_[std::min<size_t>(c, codes_.size() - 1)]; }

  bool step(Slot& node, char32_t c) const {
    const uint32_t code = code_of(c);
    node = slots_[node.base + code];
    return node.code == code;
  }

  // Returns how many codes there are, kNoCode included.
  uint32_t assign_codes(Text characters);

  std::vector<uint32_t> codes_;
  std::vector<Slot> slots_;
};

}  // namespace kotok
