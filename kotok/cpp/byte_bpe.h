// BPE over UTF-8 bytes. Twin of kotok/models/byte_bpe.py.
#pragma once

#include <vector>

#include "model.h"

namespace kotok {

// Its pieces have a character for each byte. The first 256 pieces are the single bytes.
class ByteBpe final : public Bpe {
 public:
  ByteBpe(const Pieces& pieces, IdScheme scheme);
  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const override;
  void sample(const Units& units, double dropout, Random& random, Scratch& scratch,
              std::vector<TokenId>& ids) const override;

 private:
  size_t merge_phrases(const Units& units, Scratch& scratch) const;

  MergeList merges_;       // the rank of a merge is the piece that it makes
  uint32_t first_phrase_;  // the first merge that joins several words, or else the number of pieces
  WordMerger word_merger_;
};

}  // namespace kotok
