// Finds every dictionary word in a chunk.
//
// Most steps in the index miss the cache. So the searches from all start positions advance
// together, one character in each round, with few branches on what they read. The processor then
// waits for many cache misses at once.
#pragma once

#include <cstdint>
#include <vector>

#include "dictionary.h"
#include "text.h"

namespace kotok {

class WordFinder {
 public:
  static constexpr uint32_t kNoWord = 0;

  struct Word {
    uint32_t cell;  // where its candidates start
    uint32_t next_with_same_end;
    uint16_t position;  // where the word before it ends
    uint8_t candidate_count;
    bool is_unknown;
  };

  // A position at which a word may end. Spaces belong to the word after them.
  struct Place {
    // The short candidates of the character before this place.
    uint32_t short_cell;
    uint16_t short_position;
    uint8_t short_count;
    // These describe the words that follow this place.
    bool may_need_unknown_words;
    uint16_t start;
    uint16_t tile;
    // The head of a linked list of the other words that end here.
    uint32_t first_word;
  };

  // `chunk` has from 1 to 65,535 characters, and does not end in a space.
  void search(const Dictionary& dictionary, Text chunk);

  // Adds MeCab's unknown words that follow a place. `search` leaves them out, because most places
  // in a run of letters or digits are never reached.
  void add_unknown_words(const Dictionary& dictionary, Text chunk, size_t position);

  // The positions of the places after the first, in order.
  const uint16_t* begin() const { return ends_.data(); }
  const uint16_t* end() const { return ends_.data() + end_count_; }

  // Of all words that are listed so far.
  size_t candidate_count() const { return candidate_count_; }

  const Place* places() const { return places_.data(); }
  const Word& word(uint32_t index) const { return words_[index]; }

 private:
  // A part of the chunk that is a prefix of a longer word.
  struct Cursor {
    uint32_t slot;  // the home slot of the next character
    uint16_t position;
    uint16_t end;
  };

  void find_places(WordIndex& index, Text chunk);
  void take_first_characters(const Dictionary& dictionary);
  void advance(const Cell* cells);
  void link_words(uint32_t first);
  void add(CellRange candidates, size_t position, size_t end, bool is_unknown);
  void add_place_after_space(const WordIndex& index, uint16_t position);

  // These only grow; the counts below say how much of each is in use.
  std::vector<char32_t> chars_;  // the chunk, and then a character that no word has
  std::vector<Place> places_;
  std::vector<uint8_t> has_follower_;  // by position: whether a dictionary word follows
  std::vector<uint16_t> ends_;
  std::vector<Cursor> cursors_;
  std::vector<Word> words_;
  size_t end_count_ = 0;
  size_t cursor_count_ = 0;
  uint32_t word_count_ = 0;
  size_t candidate_count_ = 0;
  std::vector<uint16_t> ends_after_spaces_;
};

}  // namespace kotok
