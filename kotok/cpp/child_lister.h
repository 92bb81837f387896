// Lists the characters that can follow a node of a lexicon's trie.
//
// In a double array, the only direct way to find a node's children is to try every byte. Instead,
// one pass over a block of the array links the children of all nodes in that block. A subtree lies
// in only a few blocks. A "unit" here is an element of the array, as in Lexicon::Unit.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "hints.h"
#include "lexicon.h"

namespace kotok {

class ChildLister {
 public:
  struct Child {
    char32_t c;
    Lexicon::State state;
  };

  explicit ChildLister(const Lexicon& lexicon) : lexicon_(lexicon), blocks_(kBlockCount) {}

  void append_children(Lexicon::State state, std::vector<Child>& children) {
    for_each_byte(state, [&](uint32_t lead, Lexicon::State next) {
      if (lead < 0x80) return complete<0>({lead, next}, children);
      if (lead < 0xE0) return complete<1>({lead & 0x1F, next}, children);
      if (lead < 0xF0) return complete<2>({lead & 0x0F, next}, children);
      return complete<3>({lead & 0x07, next}, children);
    });
  }

 private:
  static constexpr uint32_t kBlockStates = 1024;
  static constexpr uint32_t kBlockCount = 64;

  // For each state, a linked list of the bytes that lead to its children. A 0 ends a list.
  struct Block {
    Lexicon::State start = Lexicon::kDeadEnd;
    std::array<uint8_t, kBlockStates + 1> first;   // by state; the last is for other blocks' units
    std::array<uint8_t, kBlockStates + 256> next;  // by unit
  };

  template <int kBytesLeft>
  void complete(Child part, std::vector<Child>& children) {
    if constexpr (kBytesLeft == 0) {
      children.push_back(part);
    } else {
      for_each_byte(part.state, [&](uint32_t byte, Lexicon::State next) {
        if (byte >> 6 == 2) complete<kBytesLeft - 1>({part.c << 6 | (byte & 0x3F), next}, children);
      });
    }
  }

  // `visit` may replace the cached block, so the block is looked up again for each byte.
  template <typename Visit>
  void for_each_byte(Lexicon::State state, Visit&& visit) {
    const uint32_t offset = state % kBlockStates;
    for (uint32_t byte = block_of(state).first[offset]; byte != 0;) {
      const uint32_t next_byte = block_of(state).next[offset + byte + 1];
      visit(byte, static_cast<Lexicon::State>(lexicon_.unit(state + byte + 1).base));
      byte = next_byte;
    }
  }

  const Block& block_of(Lexicon::State state) {
    Block& block = blocks_[state / kBlockStates % kBlockCount];
    const Lexicon::State start = state - state % kBlockStates;
    if (block.start != start) link(block, start);
    return block;
  }

  KOTOK_NO_INLINE void link(Block& block, Lexicon::State start) const {
    const size_t units_left =
        lexicon_.unit_count() - std::min<size_t>(start, lexicon_.unit_count());
    const auto count = static_cast<uint32_t>(std::min(block.next.size(), units_left));
    block.start = start;
    block.first.fill(0);
    // With a local copy, the compiler knows that the byte stores below do not change the lexicon.
    const Lexicon lexicon = lexicon_;
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t parent = lexicon.unit(size_t{start} + i).check - start;
      const uint32_t byte = i - parent - 1;
      const uint32_t list = std::min(parent | all_ones_if(byte - 1 >= 0xFF), kBlockStates);
      block.next[i] = block.first[list];
      block.first[list] = static_cast<uint8_t>(byte);
    }
  }

  const Lexicon& lexicon_;
  std::vector<Block> blocks_;
};

}  // namespace kotok
