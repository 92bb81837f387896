// Finds Unigram's best path when all scores are multiples of 1/128 ("on the grid"), as in every
// tokenizer that kotok trains. Sums of such scores are exact, so integers give the same path, and
// much faster.
#pragma once

#include <vector>

#include "piece_trie.h"
#include "units.h"
#include "vocabulary.h"

namespace kotok {

class GridSearch {
 public:
  struct Scratch {
    PieceTrie::Scratch trie;
    std::vector<uint32_t> matches;
    std::vector<int64_t> totals;
    std::vector<uint32_t> last_steps;
  };

  static bool fits(const Vocabulary& vocabulary, const std::vector<double>& scores,
                   double unknown_score);

  // Keeps references to `vocabulary` and `trie`.
  GridSearch(const Vocabulary& vocabulary, const PieceTrie& trie, const std::vector<double>& scores,
             double unknown_score);

  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const;

 private:
  void search_window(const Units& units, size_t from, size_t done, size_t to,
                     Scratch& scratch) const;

  const Vocabulary& vocabulary_;
  const PieceTrie& trie_;
  // The tables are indexed by piece + 1, which is 0 for kAbsent.
  //
  // From high bits to low, a step holds its score, its length - 1 and its piece + 1. So the
  // greatest sum is the best path, the longer piece wins a tie, and the low bits of the sum give
  // the last piece of the path.
  std::vector<int64_t> steps_;
  int64_t unknown_step_;
  // For each long piece, its longest suffix that is also a long piece.
  std::vector<uint32_t> long_suffixes_;
};

}  // namespace kotok
