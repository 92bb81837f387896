// Finds every dictionary word in a chunk.
//
// The trie is 30 MB, so nearly every step in it misses the cache. All start positions therefore
// advance together, one byte a round and without branching on what they read, so that the
// processor waits for many misses at once.
#pragma once

#include <cstdint>
#include <vector>

#include "dictionary.h"
#include "text.h"

namespace kotok {

class WordFinder {
 public:
  struct Word {
    EntryRange entries;
    uint32_t shorter;  // the next word with the same start, or kNoWord
    uint16_t end;
  };

  // `chunk` has fewer than 65,536 characters.
  void search(const Dictionary& dictionary, Text chunk);

  // The longest word that starts here, or null.
  const Word* longest_at(size_t start) const { return word(longest_[start]); }
  const Word* next_shorter(const Word& longer) const { return word(longer.shorter); }

 private:
  static constexpr uint32_t kNoWord = UINT32_MAX;

  struct Byte {
    uint8_t value;
    uint16_t ends_char_at;  // the position after the character that it completes, or 0
  };

  struct Cursor {
    Lexicon::State state;
    uint32_t next_byte;
    uint16_t start;
  };

  // A part of the chunk that is a path in the trie.
  struct Prefix {
    Lexicon::State state;
    uint16_t start;
    uint16_t end;
  };

  const Word* word(uint32_t index) const { return index == kNoWord ? nullptr : &words_[index]; }
  void take_first_characters(const Dictionary& dictionary, Text chunk);
  void advance_one_byte(const Lexicon& lexicon);
  void keep_whole_words(const Lexicon& lexicon, size_t chunk_size);

  // These only grow; the counts below say how much of each is in use.
  std::vector<Byte> bytes_;
  std::vector<Cursor> cursors_;
  std::vector<Prefix> prefixes_;
  std::vector<Word> words_;
  std::vector<uint32_t> longest_;
  size_t byte_count_ = 0;
  size_t cursor_count_ = 0;
  size_t prefix_count_ = 0;
};

}  // namespace kotok
