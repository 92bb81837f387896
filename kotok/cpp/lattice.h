// Finds the cheapest path through the morphemes of a chunk, exactly as MeCab-ko does.
//
// The forward pass finds only costs, for all lanes at once, which suits vector instructions. The
// backward pass finds which predecessor gave a cost, and only for the few words of the best path.
// No candidate that could win is left out.
#pragma once

#include <cstdint>
#include <vector>

#include "dictionary.h"
#include "hints.h"
#include "text.h"
#include "word_finder.h"

namespace kotok {

struct Morpheme {
  uint16_t start;
  uint16_t end;
  uint16_t pos_id;  // of its dictionary entry
  uint16_t rank;    // the index of that entry among the entries of the word

  static constexpr uint16_t kFirstUnknownRank = 256;
  bool is_unknown() const { return rank >= kFirstUnknownRank; }
};

// Returns the dictionary's fields for a morpheme that a lattice found in `chunk`.
Bytes features_of(const Dictionary& dictionary, Text chunk, Morpheme morpheme);

// Scratch space for one thread. It can be reused for any number of chunks and dictionaries.
class Lattice {
 public:
  // Keeps positions within 16 bits and path costs within 32: a word adds three 16-bit costs.
  static constexpr size_t kMaxChars = 16384;

  // The only white space in `chunk` must be U+0020, and not at either end. The result is valid
  // until the next call.
  const std::vector<Morpheme>& analyze(const Dictionary& dictionary, Text chunk);

 private:
  // One candidate of a word that WordFinder listed, at one place.
  struct Node {
    Candidate candidate;
    uint32_t tie_order;
    int32_t cost;  // of the best path through this node
  };

  // Connects the words that end at one place to the words that follow.
  struct alignas(32) Junction {
    int16_t costs[kLanes];  // of the best path into each lane, minus `base`
    int32_t base;
    uint32_t first_node;
    uint32_t last_node;
    // The same for the paths that end in the short word. They tell the backward pass where to look.
    int32_t short_base;
    int16_t short_costs[kLanes];
  };

  // A word of the best path.
  struct Step {
    size_t position;  // where the word before it ends
    Lane lane;
    uint16_t pos_id;
    uint16_t rank;
  };

  template <typename Lanes>
  void find_costs(const Dictionary& dictionary, Text chunk);
  KOTOK_AVX2 void find_costs_with_avx2(const Dictionary& dictionary, Text chunk);
  template <typename Lanes>
  int32_t connect_short_word(size_t end, Lanes& lanes);
  template <typename Lanes>
  void connect_nodes(const Dictionary& dictionary, Text chunk, size_t end, Lanes& lanes,
                     int32_t& base);
  template <typename Lanes>
  void store_costs(size_t end, Lanes& lanes, int32_t base);
  int32_t cost_by_short_word(size_t end, RowCosts costs) const;
  int32_t cost_by_nodes(size_t end, RowCosts costs) const;
  int32_t way_in(const Connections& connections, size_t end, Lane lane) const;

  Step step_back(const Connections& connections, size_t end, Lane lane) const;
  template <typename Costs>
  Step short_step(size_t end, Costs costs, int32_t cost) const;
  template <typename Costs>
  Step node_step(size_t end, Costs costs) const;

  const Cell* cells_ = nullptr;  // of the dictionary in use
  WordFinder words_;
  std::vector<Node> nodes_;
  uint32_t node_count_ = 0;
  std::vector<Junction> junctions_;
  std::vector<Morpheme> path_;
};

}  // namespace kotok
