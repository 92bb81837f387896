// How MeCab-ko reads an eojeol on its own, in the terms that the rules for user words need.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analyzer.h"
#include "large_array.h"

namespace kotok {

// Facts about the morpheme that holds a character.
enum Trait : uint8_t {
  kStartsHere = 1,
  kUnknown = 2,
  kVerbSuffix = 4,
  kGrammatical = 8,    // a particle, an ending, the copula or a verb suffix
  kMayFollow = 16,     // one of those, a noun suffix, a bound noun or an auxiliary
  kOpensCompound = 32,  // a prefix, a determiner, or a noun of several syllables
  kHasSeveralChars = 64,
  kNoun = 128,
};

// Scratch space for one thread. Analyzing every eojeol twice would halve the speed of encoding, so
// it remembers recent eojeols. An entry holds its whole eojeol, so it never changes a result.
class EojeolReadings {
 public:
  // Returns the traits of each character. They are valid until the next call. Every call must pass
  // the same dictionary.
  const uint8_t* read(const Dictionary& dictionary, Text eojeol);

 private:
  static constexpr size_t kMaxKeptChars = 10;

  struct alignas(32) Entry {
    std::array<char16_t, kMaxKeptChars> eojeol;
    std::array<uint8_t, kMaxKeptChars> traits;
  };

  const uint8_t* analyze(const Dictionary& dictionary, Text eojeol);
  uint8_t traits_by_tag(size_t index, uint16_t pos_id);

  std::optional<LargeArray<Entry>> entries_;
  std::vector<std::optional<uint8_t>> traits_by_pos_id_;
  Analyzer analyzer_;
  // The text that was analyzed last, and its traits.
  std::u32string probe_;
  std::vector<uint8_t> traits_;
};

}  // namespace kotok
