#include "piece_trie.h"

#include <numeric>
#include <stdexcept>

#include "pair_map.h"

namespace kotok {

namespace {

// A bit set with no size limit. All bits are clear at first.
class Bits {
 public:
  void set(size_t index) {
    if (index / 64 >= words_.size()) words_.resize(index / 32 + 1);
    words_[index / 64] |= uint64_t{1} << index % 64;
  }

  // The 64 bits from `index` on.
  uint64_t from(size_t index) const {
    return word(index / 64) >> index % 64 | word(index / 64 + 1) << 1 << (63 - index % 64);
  }

 private:
  uint64_t word(size_t index) const { return index < words_.size() ? words_[index] : 0; }

  std::vector<uint64_t> words_;
};

// A node of the trie before it is placed in the double array. Node 0 is the root.
struct Node {
  uint32_t code = 0;
  uint32_t piece = kAbsent;
  uint32_t child_count = 0;
  uint32_t first_child = kAbsent;
  uint32_t next_sibling = kAbsent;
};

// Returns the first base from `base` on that is unused, and has a free slot for each code.
uint32_t first_fit(uint32_t base, const std::vector<uint32_t>& codes, const Bits& used_bases,
                   const Bits& used_slots) {
  for (;; base += 64) {
    uint64_t unfit = used_bases.from(base);
    for (size_t i = 0; i < codes.size() && ~unfit != 0; ++i) {
      unfit |= used_slots.from(base + codes[i]);
    }
    if (~unfit == 0) continue;
    for (; unfit & 1; unfit >>= 1) ++base;
    return base;
  }
}

}  // namespace

PieceTrie::PieceTrie(const Vocabulary& vocabulary) {
  const uint32_t code_count = assign_codes(vocabulary.characters());
  std::vector<Node> nodes(1);
  PairMap children(vocabulary.size());
  for (uint32_t piece = 0; piece < vocabulary.size(); ++piece) {
    uint32_t node = 0;
    for (const char32_t c : vocabulary.piece(piece)) {
      uint32_t child = children.find(node, c);
      if (child == kAbsent) {
        child = static_cast<uint32_t>(nodes.size());
        children.insert(node, c, child);
        nodes.push_back({code_of(c), kAbsent, 0, kAbsent, nodes[node].first_child});
        nodes[node].first_child = child;
        ++nodes[node].child_count;
      }
      node = child;
    }
    if (nodes[node].piece != kAbsent) throw std::invalid_argument("a piece is repeated");
    nodes[node].piece = piece;
  }

  // Place the root first, and then the nodes with the most children. Nodes with few children fill
  // the gaps that remain.
  std::vector<uint32_t> parents{0};
  for (uint32_t node = 1; node < nodes.size(); ++node) {
    if (nodes[node].child_count > 0) parents.push_back(node);
  }
  std::stable_sort(parents.begin() + 1, parents.end(), [&](uint32_t a, uint32_t b) {
    return nodes[a].child_count > nodes[b].child_count;
  });

  Bits used_bases, used_slots;
  used_bases.set(kLeaf);
  std::vector<uint32_t> bases(nodes.size(), kLeaf), codes;
  uint32_t base = kRoot, last_base = kLeaf;
  for (const uint32_t parent : parents) {
    // The search resumes at the last fit, which keeps it quick. It starts over each time that the
    // number of children halves.
    const size_t last_size = codes.size();
    codes.clear();
    for (uint32_t at = nodes[parent].first_child; at != kAbsent; at = nodes[at].next_sibling) {
      codes.push_back(nodes[at].code);
    }
    if ((last_size ^ codes.size()) > codes.size()) base = kRoot;
    base = bases[parent] = first_fit(base, codes, used_bases, used_slots);
    last_base = std::max(last_base, base);
    used_bases.set(base);
    for (const uint32_t code : codes) used_slots.set(base + code);
    if (parent == 0) {  // a character that starts no piece must find an empty slot
      for (uint32_t code = 0; code < code_count; ++code) used_slots.set(kRoot + code);
    }
  }

  slots_.assign(last_base + code_count, {kAbsent, kLeaf, kAbsent});
  for (const uint32_t parent : parents) {
    for (uint32_t at = nodes[parent].first_child; at != kAbsent; at = nodes[at].next_sibling) {
      slots_[bases[parent] + nodes[at].code] = {nodes[at].code, bases[at], nodes[at].piece};
    }
  }
}

// Frequent characters get low codes, which keeps a node's children close together.
uint32_t PieceTrie::assign_codes(Text characters) {
  const char32_t last = std::accumulate(characters.begin(), characters.end(), U'\0',
                                        [](char32_t a, char32_t b) { return std::max(a, b); });
  codes_.assign(size_t{last} + 2, kNoCode);
  std::u32string alphabet;
  for (const char32_t c : characters) {
    if (codes_[c]++ == 0) alphabet.push_back(c);
  }
  std::stable_sort(alphabet.begin(), alphabet.end(),
                   [&](char32_t a, char32_t b) { return codes_[a] > codes_[b]; });
  uint32_t code = kNoCode;
  for (const char32_t c : alphabet) codes_[c] = ++code;
  return code + 1;
}

}  // namespace kotok
