// Runs the lattice on a chunk, under kotok's rules for loose jamo. Twin of
// kotok/analyzers/loose_jamo.py.
#pragma once

#include <string>
#include <vector>

#include "lattice.h"
#include "pos_ids.h"

namespace kotok {

// The setting `rules` of the mecab pre-tokenizers.
enum class MecabRules { kPlain = 1, kLooseJamoApart = 2 };

// Scratch space for one thread.
class Analyzer {
 public:
  // A chunk may grow to twice its size, by the spaces that are put beside jamo.
  static constexpr size_t kMaxChars = Lattice::kMaxChars / 2;

  // `chunk` must meet the conditions of Lattice::analyze. It must stay as it is until the next
  // call, which also ends the life of the result.
  const std::vector<Morpheme>& analyze(const Dictionary& dictionary, Text chunk, MecabRules rules);

  // Returns the dictionary's fields for the morpheme at `index` in the last result.
  Bytes features(size_t index) const { return features_of(*dictionary_, text_, (*path_)[index]); }

  // Returns the first of those fields.
  Bytes tag(size_t index) const;

 private:
  const std::vector<Morpheme>& analyze_spaced();

  Lattice lattice_;
  const Dictionary* dictionary_ = nullptr;
  // What the lattice saw last, and what it found there.
  Text text_;
  const std::vector<Morpheme>* path_ = nullptr;

  std::u32string dotted_;
  std::u32string spaced_;
  std::vector<uint16_t> sources_;
  std::vector<Morpheme> unspaced_path_;
};

}  // namespace kotok
