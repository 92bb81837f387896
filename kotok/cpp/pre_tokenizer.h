// Text to units: white space, chunks and the analyzer's cuts. Twin of chunks.py and units.py.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dictionary.h"
#include "lattice.h"
#include "spellings.h"
#include "units.h"

namespace kotok {

class PreTokenizer {
 public:
  struct Scratch {
    Lattice lattice;
    std::u32string chunk;
    std::vector<uint16_t> positions;
    std::vector<uint32_t> particles;
    std::vector<uint8_t> cut_before;
    std::vector<size_t> bounds;
    RewrittenUnits spelled;
    std::vector<size_t> character_bounds;
  };

  // What the units are.
  enum class Kind { kMorphemes, kNounPhrases, kSentences, kEojeols, kCharacters, kWholeText };

  struct Rules {
    Kind kind;
    std::shared_ptr<const Dictionary> dictionary;  // only for the kinds that analyze
    std::shared_ptr<const Spellings> spellings;    // optional
    size_t chunk_chars;
    bool folds_spaces;
    bool spans_spaces;  // whether a single space cuts only before a cut
  };

  explicit PreTokenizer(Rules rules);

  bool folds_spaces() const { return rules_.folds_spaces; }
  bool keeps_text_whole() const { return rules_.kind == Kind::kWholeText; }

  // Calls `visit` with the units of each chunk. `text` already has any space before its first word.
  template <typename Visit>
  void for_each_chunk(Text text, Scratch& scratch, Visit&& visit) const {
    for (size_t position = 0; position < text.size();) {
      visit(finish_units(split_next_chunk(text, position, scratch), scratch));
    }
  }

  // The first end of a chunk from `size` on, or that of the text. The parts before and after it
  // have the same units alone as together.
  size_t part_end(RawText text, size_t size) const;

 private:
  // The units of the white space at `position` and of the chunk after it. Moves past them.
  Units split_next_chunk(Text text, size_t& position, Scratch& scratch) const;
  void mark_cuts(Text chunk, Scratch& scratch) const;
  Units finish_units(const Units& found, Scratch& scratch) const;

  Rules rules_;
};

}  // namespace kotok
