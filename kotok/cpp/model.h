// The subword models: units in, ids out. Twins of models/bpe.py and models/unigram.py.
#pragma once

#include <string>
#include <vector>

#include "pair_map.h"
#include "text.h"
#include "vocabulary.h"

namespace kotok {

class Model {
 public:
  struct Scratch {
    // A piece in a linked list over the positions of a unit.
    struct Part {
      uint32_t piece;
      uint32_t previous;
      uint32_t next;
    };
    std::vector<Part> parts;
    std::vector<uint64_t> unit_hashes;
    std::vector<uint64_t> merge_queue;
    std::vector<double> scores;
  };

  Model(const std::vector<std::u32string>& pieces, TokenId first_byte_id)
      : vocabulary_(pieces, first_byte_id) {}
  virtual ~Model() = default;

  TokenId id_count() const { return vocabulary_.id_count(); }

  // Appends to `ids`. Safe from many threads if each brings its own `scratch`.
  virtual void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const = 0;

 protected:
  Vocabulary vocabulary_;
};

class Bpe final : public Model {
 public:
  Bpe(const std::vector<std::u32string>& pieces, TokenId first_byte_id);
  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const override;

 private:
  void merge(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const;

  PairMap merges_;
};

class Unigram final : public Model {
 public:
  Unigram(const std::vector<std::u32string>& pieces, std::vector<double> scores,
          double unknown_score, TokenId first_byte_id);
  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const override;

 private:
  void segment(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const;

  // A trie from (node, character) to node. A node below root_ spells the piece with that index.
  PairMap trie_;
  uint32_t root_;
  std::vector<double> scores_;
  double unknown_score_;
};

}  // namespace kotok
