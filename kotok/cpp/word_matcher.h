// Finds where user words stand alone, and puts a common word in the place of each. Twin of
// kotok/analyzers/user_word_matching.py, which explains the rules.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "eojeol_readings.h"
#include "piece_trie.h"

namespace kotok {

class WordMatcher {
 public:
  // The common words that end with no final consonant, with rieul, and with another consonant.
  using StandIns = std::array<std::u32string, 3>;
  static constexpr size_t kMaxStandInChars = 3;
  static constexpr size_t kMaxWordChars = 60;

  // The groups of Unicode's categories that matter to the rules.
  enum class CharKind : uint8_t { kOther, kMark, kCasedOrDigit, kOtherLetter };

  struct Match {
    size_t start;
    size_t end;
    // The span of its stand-in in `Scratch::masked`.
    size_t masked_start;
    size_t masked_end;
    uint32_t word;
  };

  struct Scratch {
    std::vector<Match> matches;
    std::u32string masked;
    EojeolReadings readings;
    std::u32string after_stand_in;
  };

  // `stand_ins[stand_in_of[i]]` are the stand-ins of `words[i]`. `char_kinds` has a CharKind for
  // each of the first code points. All matchers must use the same dictionary, because they share
  // the readings in a thread's scratch space.
  WordMatcher(std::shared_ptr<const Dictionary> dictionary, const Pieces& words,
              std::vector<uint8_t> stand_in_of, std::vector<StandIns> stand_ins,
              std::string char_kinds);

  size_t word_count() const { return stand_in_of_.size(); }

  // Fills `scratch.matches`. If there are any, `scratch.masked` is `text` with their stand-ins.
  void find(Text text, Scratch& scratch) const;

 private:
  // A word with the syllables that touch it.
  struct Context {
    Text eojeol;
    size_t start;
    size_t end;
    Text stand_in;
    uint32_t word;

    Text right() const { return eojeol.substr(end); }
    bool is_long() const;
  };

  void match_if_alone(Text text, size_t last_end, size_t start, size_t end, uint32_t word,
                      Scratch& scratch) const;
  bool joins(char32_t left, char32_t right) const;
  CharKind kind_of(char32_t c) const;
  bool stands_alone(const Context& context, Scratch& scratch) const;
  bool ends_word(const Context& context, const uint8_t* traits, Scratch& scratch) const;

  std::shared_ptr<const Dictionary> dictionary_;
  PieceTrie trie_;
  // By word: a bit for each start of a particle that makes it a prefix of a dictionary word.
  std::vector<uint32_t> goes_on_with_;
  std::vector<uint8_t> stand_in_of_;
  std::vector<StandIns> stand_ins_;
  std::string char_kinds_;
};

}  // namespace kotok
