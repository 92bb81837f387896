// The models, which turn units into ids. Twins of the classes in kotok/models/.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "grid_search.h"
#include "merge_list.h"
#include "piece_trie.h"
#include "random.h"
#include "text.h"
#include "units.h"
#include "vocabulary.h"
#include "word_merger.h"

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
    PieceTrie::Scratch trie;
    std::vector<uint32_t> matches;
    std::vector<uint64_t> merge_queue;
    std::vector<uint64_t> dropped_merges;
    std::vector<double> scores;
    GridSearch::Scratch grid_search;
    RewrittenUnits as_bytes;
    std::vector<size_t> word_bounds;
    WordMerger::Scratch words;
    std::vector<MergeList::Row> phrases;
  };

  Model(const Pieces& pieces, IdScheme scheme) : vocabulary_(pieces, scheme), trie_(vocabulary_) {}
  Model(const Model&) = delete;
  virtual ~Model() = default;

  TokenId id_count() const { return vocabulary_.id_count(); }

  // Appends to `ids`. Safe from many threads if each brings its own `scratch`.
  virtual void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const = 0;

  // Encodes with BPE dropout or Unigram sampling. `setting` is BPE's dropout or Unigram's alpha.
  virtual void sample(const Units&, double /*setting*/, Random&, Scratch&,
                      std::vector<TokenId>&) const {
    throw std::invalid_argument("this model cannot sample");
  }

  // Whether a unit keeps its ids if it is cut before this white space character, wherever the
  // previous character is not white space.
  virtual bool may_cut_before(char32_t /*white_space*/) const { return false; }

 protected:
  Vocabulary vocabulary_;
  PieceTrie trie_;
};

class Bpe : public Model {
 public:
  Bpe(const Pieces& pieces, IdScheme scheme);
  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const override;
  void sample(const Units& units, double dropout, Random& random, Scratch& scratch,
              std::vector<TokenId>& ids) const override;

 private:
  // Leaves the result in scratch.parts. `drop()` says whether to skip a merge in this step.
  template <typename Drop>
  void merge(Text unit, Scratch& scratch, Drop&& drop) const;
  void append_parts(Text unit, const Scratch& scratch, std::vector<TokenId>& ids) const;
  void encode_long(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const;
  template <uint32_t kMaxChars>
  void merge_short(Text unit, const uint32_t* matches, std::vector<TokenId>& ids) const;

  // Whether every character of every piece is a piece too. If so, any two parts that together form
  // a piece may merge.
  bool has_alphabet_;
};

class Unigram final : public Model {
 public:
  Unigram(const Pieces& pieces, std::vector<double> scores, double unknown_score, IdScheme scheme);
  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const override;
  void sample(const Units& units, double alpha, Random& random, Scratch& scratch,
              std::vector<TokenId>& ids) const override;
  bool may_cut_before(char32_t white_space) const override;

 private:
  // Calls `visit(piece, score, end)` for each possible step from `start`, the shortest first.
  template <typename Visit>
  void for_each_step(Text unit, uint32_t start, Visit&& visit) const;
  void segment(Text unit, Scratch& scratch, std::vector<TokenId>& ids) const;
  void sum_paths(Text unit, double alpha, std::vector<double>& totals) const;

  std::vector<double> scores_;
  double unknown_score_;
  std::optional<GridSearch> grid_search_;
  // The white space characters that some piece has right after a character that is not white space.
  std::u32string white_after_text_;
};

class WordPiece final : public Model {
 public:
  using Model::Model;
  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const override;
};

class WholeUnits final : public Model {
 public:
  using Model::Model;
  void encode(const Units& units, Scratch& scratch, std::vector<TokenId>& ids) const override;
};

}  // namespace kotok
