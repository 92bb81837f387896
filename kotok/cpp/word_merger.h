// Turns words into the tokens of a byte-level BPE. It looks them up in a cache, which starts with
// the pieces themselves, and then merges all the words that were not there.
#pragma once

#include <vector>

#include "merge_list.h"
#include "merged_syllables.h"
#include "piece_index.h"
#include "units.h"
#include "word_cache.h"

namespace kotok {

class WordMerger {
 public:
  struct Scratch {
    // The result:
    std::vector<uint32_t> tokens;
    std::vector<uint32_t> token_counts;  // by word

    // A word that is not in the cache.
    struct Miss {
      size_t word;
      size_t found_before;  // how many of `found_tokens` come before it
      WordCache::Query query;
      size_t row;  // equal words share one of `rows`
    };
    std::vector<uint16_t> codes;
    std::vector<uint32_t> found_tokens;
    std::vector<Miss> misses;
    std::vector<MergeList::Row> rows;
    std::vector<uint32_t> row_tokens;
    std::vector<uint32_t> bytes;
    MergeList::Scratch merge_list;
  };

  // Keeps references to `vocabulary` and `merges`, in which a merge's rank is the piece that it
  // makes. Only the merges before `limit` are run. If that is all of them, a word that is a piece
  // stays whole even if no merge makes it.
  WordMerger(const Vocabulary& vocabulary, const MergeList& merges, uint32_t limit);

  // Returns how many of `scratch.tokens` it has written.
  size_t merge(const Units& words, Scratch& scratch) const;

  // Whether there is a piece that no merge makes.
  bool has_unmade_pieces() const { return has_unmade_pieces_; }

  // Returns kAbsent if `text` is not a piece.
  uint32_t find_piece(Text text, Scratch& scratch) const;

 private:
  void cache_pieces();
  size_t find_in_cache(const Units& words, Scratch& scratch) const;
  void merge_misses(const Units& words, Scratch& scratch) const;
  size_t write_first_tokens(Text word, uint32_t* row, Scratch& scratch) const;

  const Vocabulary& vocabulary_;
  const MergeList& merges_;
  uint32_t limit_;
  bool has_unmade_pieces_;
  std::vector<bool> is_whole_word_;  // by piece: whether it is the result for its own text
  PieceIndex index_;
  MergedSyllables syllables_;
  WordCache cache_;
};

}  // namespace kotok
