// The cheapest path through the morphemes of a chunk, exactly as MeCab-ko picks it.
//
// The forward pass finds only costs, which vector instructions do well. Which predecessor gave a
// cost is worked out on the way back, for the few nodes of the best path.
#pragma once

#include <cstdint>
#include <vector>

#include "dictionary.h"
#include "text.h"
#include "word_finder.h"

namespace kotok {

struct Morpheme {
  uint16_t start;
  uint16_t end;
  uint16_t pos_id;  // of its dictionary entry
  uint32_t node;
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
  // One dictionary entry at one place.
  struct Node {
    int32_t cost;  // its own when added; that of the best path through it once connected
    uint16_t left_id;
    Connections::Column column;
    uint16_t position;  // where the word before it ends
    uint16_t end;
    uint16_t pos_id;
    uint32_t older_with_same_end;
  };

  // The nodes that end at one position.
  struct Ending {
    int64_t cheapest;  // the cost in the high bits, and the column in the low 16
    uint32_t newest;
  };

  struct Predecessor {
    Connections::Column column;
    int16_t extra_cost;  // over the cheapest one's
  };

  // Calls `visit(lexicon, entries, end)` for the words that may start at `start`.
  template <typename Visit>
  void for_each_candidate(const Dictionary& dictionary, Text chunk, size_t start, Visit&& visit);
  void propose_unknown_words(const Dictionary& dictionary, Text chunk, size_t start);
  void add_nodes(const Dictionary& dictionary, EntryRange entries, size_t position, size_t end,
                 bool after_space);
  size_t gather_predecessors(const Connections& connections, Ending ending);
  void connect_nodes_from(const Connections& connections, uint32_t first, Ending ending);
  const Node& best_predecessor(const Connections& connections, size_t position,
                               uint16_t left_id) const;

  WordFinder words_;
  std::vector<size_t> unknown_ends_;
  std::vector<Node> nodes_;
  uint32_t node_count_ = 0;
  std::vector<Ending> endings_;
  std::vector<Predecessor> predecessors_;
  std::vector<int16_t> best_costs_;
  std::vector<Morpheme> path_;
};

}  // namespace kotok
