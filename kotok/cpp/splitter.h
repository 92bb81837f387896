// Text to units: white space, chunks and the analyzer's cuts. Twin of pre_tokenizers/units.py.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dictionary.h"
#include "lattice.h"
#include "text.h"

namespace kotok {

class Splitter {
 public:
  struct Scratch {
    Lattice lattice;
    std::u32string chunk;
    std::vector<uint8_t> cut_before;
    Units units;
  };

  // Without a dictionary, eojeols stay whole.
  Splitter(std::shared_ptr<const Dictionary> dictionary, size_t chunk_chars);

  // Calls `visit` with the units of each chunk. `text` already has the space before its first word.
  template <typename Visit>
  void for_each_chunk(Text text, Scratch& scratch, Visit&& visit) const {
    for (size_t position = 0; position < text.size();) {
      scratch.units.clear();
      position = split_next_chunk(text, position, scratch);
      visit(scratch.units);
    }
  }

 private:
  // Adds the units of the white space at `position` and of the chunk after it; returns their end.
  size_t split_next_chunk(Text text, size_t position, Scratch& scratch) const;
  size_t split_gap(Text text, size_t& position, Units& units) const;
  size_t chunk_end(Text text, size_t start) const;
  void mark_cuts(Text chunk, Scratch& scratch) const;

  std::shared_ptr<const Dictionary> dictionary_;
  size_t chunk_chars_;
};

}  // namespace kotok
