// The cheapest path through the morphemes of a chunk, exactly as MeCab-ko picks it.
//
// The forward pass finds only costs, for all lanes at once, which vector instructions do well.
// Which predecessor gave a cost is worked out on the way back, for the few words of the best path.
// No candidate is left out.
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
  uint16_t rank;    // which of its word's entries that is
};

// Scratch space for one thread. It can serve any number of chunks and dictionaries in turn.
class Lattice {
 public:
  // Keeps positions within 16 bits and path costs within 32: a word adds three 16-bit costs.
  static constexpr size_t kMaxChars = 16384;

  // `chunk` has no white space but U+0020, and none at either end. The result is valid until the
  // next call.
  const std::vector<Morpheme>& analyze(const Dictionary& dictionary, Text chunk);

  // The dictionary's fields for a morpheme of the last `analyze`, whose arguments these repeat.
  Bytes features(const Dictionary& dictionary, Text chunk, Morpheme morpheme);

 private:
  // A candidate of a listed word, at one place.
  struct Node {
    int64_t key;  // the cost of the best path through it, then what breaks ties
    Column column;
    Lane lane;
    uint16_t pos_id;
  };

  // What the words that end at one place offer to those that follow.
  struct Junction {
    int16_t costs[kLanes];  // of the best path into each lane, less `base`
    int32_t base;
    uint32_t first_node;
    uint32_t last_node;
    uint32_t short_count;  // 0 if that word cannot be reached, or is among the nodes
  };

  template <typename Lanes>
  void find_costs(const Dictionary& dictionary, Text chunk);
  KOTOK_AVX2 void find_costs_with_avx2(const Dictionary& dictionary, Text chunk);
  int32_t add_nodes(const Dictionary& dictionary, Text chunk, size_t end);
  int32_t add_short_nodes(const Dictionary& dictionary, size_t end);
  template <typename Lanes>
  void connect(const Dictionary& dictionary, Text chunk, size_t position, int32_t base);
  Node best_predecessor(const Dictionary& dictionary, size_t end, Lane lane) const;
  template <typename Connect>
  Node best_predecessor(const Cell* cells, size_t end, Connect&& connect) const;

  WordFinder words_;
  std::vector<Node> nodes_;
  uint32_t node_count_ = 0;
  std::vector<Junction> junctions_;
  std::vector<Morpheme> path_;
};

}  // namespace kotok
