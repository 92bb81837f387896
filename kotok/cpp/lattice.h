// The cheapest path through the morphemes of a chunk, exactly as MeCab-ko picks it.
#pragma once

#include <cstdint>
#include <vector>

#include "dictionary.h"
#include "text.h"

namespace kotok {

struct Morpheme {
  uint16_t start;
  uint16_t end;
};

// Scratch space for one thread. It can serve any number of chunks and dictionaries in turn.
class Lattice {
 public:
  // Keeps positions within 16 bits and path costs within 32: a word adds three 16-bit costs.
  static constexpr size_t kMaxChars = 16384;

  // `chunk` has no white space but U+0020, and none at either end. The result is valid until the
  // next call.
  const std::vector<Morpheme>& analyze(const Dictionary& dictionary, Text chunk);

 private:
  // A path's cost in the high half and the complement of its last node's index in the low half.
  // The least key is the cheapest path, and among equals the one connected last: MeCab's tie rule.
  using PathKey = int64_t;

  struct Node {
    int32_t cost;  // of the best path that ends with this node
    uint32_t previous;
    uint32_t next_with_same_end;
    uint16_t right_id;
    Morpheme span;
  };

  struct Candidate {
    EntryRange entries;
    size_t end;
  };

  // A value that holds only while `step` is the lattice's current one, so it needs no clearing.
  template <typename T>
  struct PerStep {
    uint64_t step = 0;
    T value{};
  };

  void gather_predecessors(size_t position);
  void find_words(const Dictionary& dictionary, Text chunk, size_t start);
  void propose_unknown_words(const Dictionary& dictionary, Text chunk, size_t start);
  void connect_candidates(const Dictionary& dictionary, size_t start, bool after_space);
  PathKey best_path_into(const Dictionary& dictionary, uint16_t left_id);

  std::vector<Node> nodes_;
  std::vector<uint32_t> last_node_ending_at_;
  std::vector<Candidate> candidates_;
  std::vector<PathKey> predecessor_keys_;
  std::vector<uint16_t> predecessor_right_ids_;
  size_t predecessor_count_ = 0;
  std::vector<PerStep<size_t>> predecessor_by_right_id_;
  std::vector<PerStep<PathKey>> best_path_by_left_id_;
  uint64_t step_ = 0;
  std::vector<Morpheme> path_;
};

}  // namespace kotok
