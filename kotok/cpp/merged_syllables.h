// The tokens of each Hangul syllable, with and without a space before it, after the merges that its
// neighbours cannot disturb. Most syllables are then one token, so a word takes far fewer merges.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "hangul.h"
#include "merge_list.h"
#include "piece_index.h"

namespace kotok {

inline bool is_continuation_byte(char32_t byte) { return (byte & 0xC0) == 0x80; }

class MergedSyllables {
 public:
  // How many items `write` may overwrite after the tokens that it writes.
  static constexpr size_t kSpareTokens = 3;

  // Only the merges with a rank below `limit` are run.
  MergedSyllables(const Vocabulary& vocabulary, const PieceIndex& index, const MergeList& merges,
                  uint32_t limit) {
    // By piece: the lowest rank that joins it to the character before it, and to the one after it.
    std::vector<uint32_t> joins_before(vocabulary.size(), limit), joins_after = joins_before;
    for (const auto& [rank, left, right] : merges.all()) {
      if (is_continuation_byte(vocabulary.piece(right)[0])) continue;
      joins_after[left] = std::min(joins_after[left], rank);
      // A syllable after a space is never looked up without that space. Only the start of a word
      // is looked up with it, so nothing can join that space.
      if (left != ' ') joins_before[right] = std::min(joins_before[right], rank);
    }

    MergeList::Scratch scratch;
    for (char32_t syllable = kFirstSyllable; syllable <= kLastSyllable; ++syllable) {
      for (const bool has_space : {false, true}) {
        Tokens tokens{' ', kAbsent, kAbsent, kAbsent};
        size_t size = has_space;
        for_each_utf8_byte(syllable, [&](uint32_t byte) { tokens[size++] = byte; });
        // Up to this rank, no merge can join a part of the syllable to a neighbour.
        uint32_t safe_limit = limit;
        for (size_t part = 1; part <= size; ++part) {
          const uint32_t head = has_space ? kAbsent : index.find(tokens.data(), part);
          const uint32_t tail = index.find(tokens.data() + size - part, part);
          if (head != kAbsent) safe_limit = std::min(safe_limit, joins_before[head]);
          if (tail != kAbsent) safe_limit = std::min(safe_limit, joins_after[tail]);
        }
        merges.apply(tokens.data(), size, safe_limit, scratch);
        std::fill(std::remove(tokens.begin(), tokens.end(), kAbsent), tokens.end(), kAbsent);
        table_.push_back(tokens);
      }
    }
  }

  // Writes tokens that merge to the same result as the bytes of `word`. Returns their count.
  size_t write(Text word, uint32_t* const tokens) const {
    uint32_t* row = tokens;
    size_t i = 0;
    if (word.size() > 1 && word[0] == U' ' && is_syllable(word[1])) {
      row = write_syllable(word[1], true, row);
      i = 2;
    }
    for (; i < word.size(); ++i) {
      if (is_syllable(word[i]) && (i == 0 || word[i - 1] != U' ')) {
        row = write_syllable(word[i], false, row);
      } else {
        for_each_utf8_byte(word[i], [&](uint32_t byte) { *row++ = byte; });
      }
    }
    return static_cast<size_t>(row - tokens);
  }

 private:
  using Tokens = std::array<uint32_t, 4>;  // filled up with kAbsent

  uint32_t* write_syllable(char32_t syllable, bool has_space, uint32_t* row) const {
    const Tokens& tokens = table_[(syllable - kFirstSyllable) * 2 + has_space];
    std::copy(tokens.begin(), tokens.end(), row);
    return row + 1 + (tokens[1] != kAbsent) + (tokens[2] != kAbsent) + (tokens[3] != kAbsent);
  }

  std::vector<Tokens> table_;
};

}  // namespace kotok
