// Everything that the lattice looks up: words, character classes, connections and space penalties.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "char_classes.h"
#include "connections.h"
#include "hints.h"
#include "lexicon.h"
#include "word_index.h"

namespace kotok {

class Dictionary {
 public:
  struct UnknownWord {
    EntryRange entries;
    CellRange candidates;
  };

  // The files must outlive the dictionary. `space_penalties` maps a POS id to a cost.
  Dictionary(Bytes sys_dic, Bytes unk_dic, Bytes matrix_bin, Bytes char_bin,
             const std::map<uint16_t, int16_t>& space_penalties);
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;

  const Lexicon& words() const { return words_; }
  const Lexicon& unknown_words() const { return unknown_words_; }
  const Connections& connections() const { return connections_; }
  WordIndex& index() const { return index_; }

  // The lattice finds the same paths with and without AVX2. Tests turn AVX2 off, before any other
  // use of the dictionary.
  bool uses_avx2() const { return uses_avx2_; }
  void avoid_avx2() { uses_avx2_ = false; }

  CharInfo char_info(char32_t c) const { return char_classes_.info(c); }

  const UnknownWord& unknown_word(CharInfo info) const { return unknown_[info.default_class()]; }

 private:
  Lexicon words_;
  Lexicon unknown_words_;
  CharClasses char_classes_;
  // These two are filled on demand. That is thread-safe, and changes no result.
  mutable Connections connections_;
  mutable WordIndex index_;
  std::vector<UnknownWord> unknown_;
  bool uses_avx2_ = has_avx2();
};

}  // namespace kotok
